use cubenet_packets::traffic::*;
use cubenet_packets::*;
use cubenet_routing::{ECube, Pair, Router, Shortest};
use cubenet_topology::*;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::{dsp, hhc, seeded};

fn cube(n: u32) -> Network {
    Network::new(Hypercube::new(n).unwrap())
}

fn config(change: impl FnOnce(&mut Config)) -> Config {
    let mut config = Config::default();
    change(&mut config);
    config
}

fn by_ports<'a>(network: &'a Network, router: &'a dyn Router) -> Routing<'a> {
    let discipline = Discipline::by_ports(network, router).unwrap();
    Routing::new(network, Some(router), Box::leak(Box::new(discipline)))
}

fn adaptive(network: &Network) -> Routing<'_> {
    Routing::new(network, None, Box::leak(Box::new(Discipline::adaptive(network).unwrap())))
}

fn uniform(routing: &Routing, network: &Network, config: Config, load: f64) -> PacketsReport {
    Simulation::new(routing, config)
        .unwrap()
        .run(Load::Steady { traffic: &Uniform::new(network), load })
        .unwrap()
}

/// n, pattern, flits in a packet, load, and BookSim 2's latency, accepted load and hops.
type Point = (u32, Option<BitRule>, u16, f64, [f64; 3]);

#[rustfmt::skip]
const BOOKSIM: &[Point] = &[
    (6, Some(BitRule::Complement), 1, 0.1, [37.07, 0.0995, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.2, [37.17, 0.1991, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.3, [37.30, 0.3006, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.4, [37.50, 0.4011, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.5, [37.80, 0.5004, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.55, [38.09, 0.5503, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.6, [38.42, 0.6002, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.65, [38.88, 0.6503, 6.000]),
    (6, Some(BitRule::Complement), 1, 0.7, [39.54, 0.7019, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.1, [40.18, 0.0991, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.2, [40.38, 0.1994, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.3, [40.72, 0.3000, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.4, [41.07, 0.3980, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.5, [41.65, 0.4965, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.55, [41.97, 0.5475, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.6, [42.40, 0.5979, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.65, [42.80, 0.6481, 6.000]),
    (6, Some(BitRule::Complement), 4, 0.7, [43.58, 0.7021, 6.000]),
    (6, Some(BitRule::Transpose), 1, 0.05, [22.28, 0.0500, 3.008]),
    (6, Some(BitRule::Transpose), 1, 0.1, [22.69, 0.1002, 3.003]),
    (6, Some(BitRule::Transpose), 1, 0.15, [23.71, 0.1502, 3.001]),
    (6, Some(BitRule::Transpose), 4, 0.05, [25.36, 0.0501, 2.987]),
    (6, Some(BitRule::Transpose), 4, 0.1, [26.49, 0.1001, 3.017]),
    (6, Some(BitRule::Transpose), 4, 0.15, [29.02, 0.1501, 3.004]),
    (6, None, 1, 0.1, [22.21, 0.0994, 3.010]),
    (6, None, 1, 0.2, [22.33, 0.1991, 2.993]),
    (6, None, 1, 0.3, [22.65, 0.3006, 3.000]),
    (6, None, 1, 0.4, [23.08, 0.4009, 3.015]),
    (6, None, 1, 0.5, [23.51, 0.5005, 2.999]),
    (6, None, 1, 0.55, [23.86, 0.5500, 2.999]),
    (6, None, 1, 0.6, [24.30, 0.6002, 3.001]),
    (6, None, 1, 0.65, [24.90, 0.6503, 3.001]),
    (6, None, 1, 0.7, [25.72, 0.7022, 3.005]),
    (6, None, 4, 0.1, [25.71, 0.0988, 3.017]),
    (6, None, 4, 0.2, [26.41, 0.1993, 2.993]),
    (6, None, 4, 0.3, [27.64, 0.2999, 2.990]),
    (6, None, 4, 0.4, [29.03, 0.3978, 2.998]),
    (6, None, 4, 0.5, [31.14, 0.4964, 3.000]),
    (6, None, 4, 0.55, [32.39, 0.5479, 3.007]),
    (6, None, 4, 0.6, [34.04, 0.5982, 3.003]),
    (6, None, 4, 0.65, [35.95, 0.6490, 3.014]),
    (6, None, 4, 0.7, [39.17, 0.7027, 3.000]),
    (10, Some(BitRule::Complement), 1, 0.1, [57.08, 0.0994, 10.000]),
    (10, Some(BitRule::Complement), 1, 0.3, [57.50, 0.3009, 10.000]),
    (10, Some(BitRule::Complement), 1, 0.5, [58.66, 0.4991, 10.000]),
    (10, Some(BitRule::Complement), 4, 0.1, [60.17, 0.0988, 10.000]),
    (10, Some(BitRule::Complement), 4, 0.3, [60.73, 0.2985, 10.000]),
    (10, Some(BitRule::Complement), 4, 0.5, [61.60, 0.4962, 10.000]),
    (10, Some(BitRule::Transpose), 1, 0.03, [33.26, 0.0301, 5.006]),
    (10, Some(BitRule::Transpose), 4, 0.03, [36.83, 0.0302, 4.998]),
    (10, None, 1, 0.1, [32.28, 0.0992, 5.007]),
    (10, None, 1, 0.3, [33.01, 0.3006, 5.002]),
    (10, None, 1, 0.5, [34.28, 0.4999, 4.999]),
    (10, None, 1, 0.7, [37.23, 0.7010, 5.001]),
    (10, None, 4, 0.1, [35.56, 0.0985, 4.967]),
    (10, None, 4, 0.3, [37.89, 0.2987, 5.004]),
    (10, None, 4, 0.5, [41.82, 0.4970, 5.011]),
    (10, None, 4, 0.7, [50.03, 0.6924, 4.995]),
];

#[test]
fn latencies_match_booksims() {
    BOOKSIM.par_iter().for_each(|point @ &(n, rule, flits, load, [latency, accepted, hops])| {
        let network = cube(n);
        let router = ECube::new(&network).unwrap();
        let pattern = rule.map(|rule| BitPattern::new(&network, rule).unwrap());
        let traffic: &dyn Traffic = match &pattern {
            Some(pattern) => pattern,
            None => &Uniform::new(&network),
        };
        let (warmup, measure) = match (n, rule) {
            (_, Some(BitRule::Transpose)) => (1000, 10_000),
            (10, _) => (300, 400),
            _ => (1000, 4000),
        };
        let config = config(|config| {
            (config.packet_flits, config.warmup_cycles, config.measure_cycles) =
                (flits, warmup, measure)
        });
        let routing = by_ports(&network, &router);
        let report =
            Simulation::new(&routing, config).unwrap().run(Load::Steady { traffic, load }).unwrap();
        let per_node = |flits: u64| flits as f64 / f64::from(measure << n);
        let found = [
            report.mean_latency().unwrap(),
            per_node(report.flits_accepted),
            report.hops as f64 / report.packets() as f64,
            per_node(report.flits_offered),
        ];
        let tolerance = if load <= 0.5 { 0.03 } else { 0.08 };
        let close = found
            .iter()
            .zip([latency, accepted, hops, load])
            .all(|(found, known)| (found / known - 1.0).abs() <= tolerance);
        assert!(close, "{point:?}: {found:?}");
    });
}

#[test]
fn saturation_throughput_matches_booksims() {
    let network = cube(6);
    let router = ECube::new(&network).unwrap();
    for (flits, expected) in [(1, 0.89), (4, 0.86)] {
        let report = uniform(
            &by_ports(&network, &router),
            &network,
            config(|config| config.packet_flits = flits),
            1.0,
        );
        let accepted = report.flits_accepted as f64 / (64.0 * 2000.0);
        assert!((accepted - expected).abs() <= 0.04, "{accepted}");
        assert_eq!((report.verdict, report.mean_latency()), (Verdict::Saturated, None));
    }
}

#[test]
fn a_network_whose_buffers_are_still_filling_is_not_stable() {
    let network = hhc(2);
    let router = dsp(&network);
    let routing = by_ports(&network, &router);
    // Its links allow 0.5, and these buffers keep the excess from the sources for the whole run.
    let deep = config(|config| config.buffer_flits = 4096);
    assert_eq!(uniform(&routing, &network, deep, 0.55).verdict, Verdict::Saturated);
    let cold = config(|config| (config.warmup_cycles, config.measure_cycles) = (0, 20));
    assert_eq!(uniform(&routing, &network, cold, 0.1).verdict, Verdict::Stable);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn a_lone_packet_takes_the_zero_load_latency(to in 0..2048u64, flits in 1..7u16, slow: bool, stages in prop::array::uniform5(1..4u32)) {
        let (network, [routing, channel, switch, crossbar, link]) = (hhc(3), if slow { stages } else { [1; 5] });
        let router = dsp(&network);
        let hops = cubenet_routing::path(&network, &router, Node(5), Node(to)).unwrap().len() as u32 - 1;
        let config = config(|config| (config.packet_flits, config.delays) = (flits, Delays { routing, channel, switch, crossbar, link }));
        let batch = [Pair { source: Node(5), destination: Node(to) }];
        let report = Simulation::new(&by_ports(&network, &router), config).unwrap().run(Load::Batch(&batch)).unwrap();
        let expected = (routing + channel + switch + crossbar + link) * (hops + 1) + 1 + link + u32::from(flits - 1);
        prop_assert_eq!((report.latencies, report.hops), ([(expected, 1)].into(), hops.into()));
    }

    #[test]
    fn every_discipline_is_acyclic_and_conserves_flits(kind in 0..5u32, mode in 0..3u32, flits in 1..6u16, buffer in 1..5u16, load in 0.05..1.0) {
        let network = match kind {
            0 => cube(4),
            1 => Network::new(DualCube::new(2).unwrap()),
            2 => hhc(2).with_faults(&[Node(9)], &[(Node(0), Node(4))]).unwrap(),
            _ => hhc(2),
        };
        let router: Box<dyn Router> = if kind == 4 { Box::new(dsp(&network)) } else { Box::new(Shortest::new(&network).unwrap()) };
        let oblivious = by_ports(&network, &*router);
        let routing = [oblivious, oblivious.valiant(), adaptive(&network)][mode as usize];
        prop_assert_eq!(routing.dependency_cycle(), Ok(None));
        let config = config(|config| {
            (config.packet_flits, config.buffer_flits, config.virtual_channels) = (flits, buffer, Some(routing.classes()));
            (config.warmup_cycles, config.measure_cycles, config.drain_cycles) = (50, 200, 200);
        });
        let report = uniform(&routing, &network, config, load);
        prop_assert!(report.verdict != Verdict::Deadlocked && report.flits_injected == report.flits_delivered);
        prop_assert_eq!(report.link_flits.iter().map(|link| link.2).sum::<u64>(), report.flit_hops);
        prop_assert!(report.link_flits.iter().all(|&(from, to, _)| network.port_to(from, to).is_some()));
    }
}

#[test]
fn a_route_too_long_for_a_flit_is_refilled() {
    let ring = Network::new(
        Tabulated::from_lists(
            &(0..300).map(|x| vec![(x + 1) % 300, (x + 299) % 300]).collect::<Vec<_>>(),
        )
        .unwrap(),
    );
    let router = Shortest::new(&ring).unwrap();
    let batch = [Pair { source: Node(0), destination: Node(140) }];
    let routing = by_ports(&ring, &router);
    assert!(Simulation::new(&routing, Config::default()).is_err());
    let report = Simulation::new(&routing.without_discipline(), Config::default())
        .unwrap()
        .run(Load::Batch(&batch))
        .unwrap();
    assert_eq!(report.mean_latency(), Some(5.0 * 141.0 + 2.0));
}

#[test]
fn an_overloaded_hhc_keeps_delivering_and_without_a_discipline_deadlocks() {
    let network = hhc(2);
    let router = dsp(&network);
    let routing = by_ports(&network, &router);
    for flits in [1, 4] {
        let config = config(|config| (config.packet_flits, config.warmup_cycles) = (flits, 30_000));
        let report = uniform(&routing, &network, config.clone(), 1.0);
        assert!(
            report.verdict == Verdict::Saturated
                && report.flits_accepted as f64 > 0.25 * 64.0 * 2000.0,
            "{}",
            report.flits_accepted
        );
        let stuck = uniform(&routing.without_discipline(), &network, config, 1.0);
        assert_eq!((stuck.verdict, stuck.mean_latency()), (Verdict::Deadlocked, None));
    }
    let cycle = routing.without_discipline().dependency_cycle().unwrap().unwrap();
    assert!(
        cycle
            .iter()
            .zip(cycle.iter().cycle().skip(1))
            .all(|(a, b)| network.neighbor(a.from, a.port) == Some(b.from))
    );
    let too_few = Simulation::new(&routing, config(|config| config.virtual_channels = Some(3)));
    assert_eq!(too_few.err(), Some(PacketsError::TooFewChannels { needed: 4, given: 3 }));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let network = hhc(3);
    let router = dsp(&network);
    for routing in [by_ports(&network, &router).valiant(), adaptive(&network)] {
        let config = config(|config| {
            (
                config.packet_flits,
                config.warmup_cycles,
                config.measure_cycles,
                config.drain_cycles,
                config.watch,
            ) = (2, 20, 60, 100, Some(Node(2)))
        });
        let [one, two, three] = [1, 2, 3].map(|threads| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .unwrap()
                .install(|| uniform(&routing, &network, config.clone(), 0.2))
        });
        assert!(one.trail.len() > 5 && one == two && one == three);
    }
}
