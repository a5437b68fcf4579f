//! The tuned packet engine against the plain one, and the routings against closed forms.

use std::collections::BTreeMap;

use cubenet_packets::traffic::*;
use cubenet_packets::*;
use cubenet_routing::*;
use cubenet_topology::*;
use proptest::prelude::*;

use crate::{dsp, hhc, seeded};

pub const NETWORKS: u32 = 13;

/// A small network of each kind, with its usual router.
pub fn network(kind: u32) -> (Network, Box<dyn Router>) {
    let lists = |lists: &[&[u32]]| {
        Network::new(
            Tabulated::from_lists(&lists.iter().map(|list| list.to_vec()).collect::<Vec<_>>())
                .unwrap(),
        )
    };
    let network = match kind {
        0 => Network::new(Hypercube::new(3).unwrap()),
        1 => hhc(2),
        2 => Network::new(DualCube::new(2).unwrap()),
        3 => Network::new(Grid::mesh(&[3, 4]).unwrap()),
        4 => Network::new(Grid::torus(&[5, 4]).unwrap()),
        5 => Network::new(FatTree::new(2, 3).unwrap()),
        6 => Network::new(Dragonfly::new(2, 3, 1).unwrap()),
        7 => Network::new(Grid::torus(&[44]).unwrap()),
        8 => Network::new(Dragonfly::new(2, 2, 1).unwrap())
            .with_faults(&[Node(13)], &[(Node(0), Node(12))])
            .unwrap(),
        9 => hhc(2).with_faults(&[Node(9)], &[(Node(0), Node(4))]).unwrap(),
        11 => Network::new(FatTree::new(2, 3).unwrap())
            .with_faults(&[], &[(Node(8), Node(12))])
            .unwrap(),
        12 => Network::new(Grid::torus(&[5, 4]).unwrap())
            .with_faults(&[], &[(Node(0), Node(1))])
            .unwrap(),
        // Terminals, processors with routers and a bare switch in one ring, with links of their own speeds.
        _ => {
            let slow = [((2, 5), 3), ((5, 3), 7), ((0, 5), 2), ((5, 0), 2), ((4, 4), 4)];
            let ring = lists(&[&[5], &[5], &[5, 6], &[4, 5], &[3, 6], &[0, 1, 2, 3], &[2, 4]]);
            ring.with_switches(5, |_| true).unwrap().with_latencies(BTreeMap::from(
                slow.map(|((a, b), cycles)| ((Node(a), Node(b)), cycles)),
            ))
        }
    };
    let intact = network.intact();
    let mut router: Box<dyn Router> = match network.topology().usual_router() {
        "dsp" => Box::new(dsp(intact)),
        "dimension-order" => Box::new(DimensionOrder::new(intact).unwrap()),
        "nca" => Box::new(Nca::new(intact, Ascent::Hashed).unwrap()),
        "minimal" => Box::new(Minimal::new(intact).unwrap()),
        "shortest" => Box::new(Shortest::new(intact).unwrap()),
        _ => Box::new(Balanced::new(intact).unwrap()),
    };
    if network.faults().is_some() {
        router = Box::new(Detours::new(&network, router));
    }
    (network, router)
}

pub const ROUTINGS: u32 = 8;

pub fn with_routing<T>(
    network: &Network,
    router: &dyn Router,
    mode: u32,
    then: impl FnOnce(Routing) -> T,
) -> T {
    let up_down = UpDown::new(network).unwrap();
    let (router, discipline) = match mode {
        0 | 1 => (Some(router), Discipline::within(network, router, 1)),
        7 => (Some(router), Discipline::usual(network, router)),
        2 => (Some(router), Discipline::by_ports(network, router)),
        3 => (Some(&up_down as &dyn Router), Discipline::usual(network, &up_down)),
        4 | 5 => (None, Discipline::adaptive(network)),
        _ => (None, Discipline::escape(network)),
    };
    let discipline = discipline.unwrap();
    let routing = Routing::new(network, router, &discipline);
    then(if mode == 1 || mode == 5 { routing.valiant() } else { routing })
}

fn configs() -> impl Strategy<Value = Config> {
    let delays = prop::option::of(prop::array::uniform5(1..4u32));
    let rare = |chance| prop::bool::weighted(chance);
    (prop_oneof![Just(1), 1..6u16], 1..6u16, delays, rare(0.3), rare(0.2), rare(0.2), any::<u64>())
        .prop_map(|(flits, buffer, delays, booksim, slow, watch, seed)| {
            let (mut config, [routing, channel, switch, crossbar, link]) =
                (Config::default(), delays.unwrap_or([1; 5]));
            (config.packet_flits, config.buffer_flits, config.seed) = (flits, buffer, seed);
            config.delays = Delays { routing, channel, switch, crossbar, link };
            config.timing = if booksim { Timing::BookSim } else { Timing::Pipelined };
            (config.external_link_delay, config.watch) =
                (slow.then_some(6), watch.then_some(Node(1)));
            (config.warmup_cycles, config.measure_cycles, config.drain_cycles) = (20, 80, 100);
            config
        })
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_tuned_engine_equals_the_plain_one(kind in 0..NETWORKS, mode in 0..ROUTINGS, mut config in configs(), spare in 0..3u16, load in 0.02..1.0, unguarded in prop::bool::weighted(0.1), batch in prop::bool::weighted(0.1)) {
        let (network, router) = network(kind);
        let [tuned, plain] = with_routing(&network, &*router, mode, |routing| {
            prop_assert_eq!(routing.dependency_cycle(), Ok(None));
            let routing = if unguarded { routing.without_discipline() } else { routing };
            config.virtual_channels = Some(routing.classes() + spare);
            let (simulation, traffic) = (Simulation::new(&routing, config).unwrap(), Uniform::new(&network));
            let pairs: Vec<Pair> = (0..25).map(|index| Pair { source: Node(index / 5), destination: Node(index % 5) }).collect();
            let load = if batch { Load::Batch(&pairs) } else { Load::Steady { traffic: &traffic, load } };
            Ok([simulation.run(load).unwrap(), simulation.run_plain(load).unwrap()])
        })?;
        prop_assert!(unguarded || tuned.verdict != Verdict::Deadlocked && tuned.flits_injected == tuned.flits_delivered);
        prop_assert_eq!(tuned, plain);
    }
}

#[test]
fn regions_on_threads_equal_the_plain_engine() {
    let network = Network::new(Dragonfly::new(1, 4, 66).unwrap());
    let router = Minimal::new(&network).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let pairs: Vec<Pair> = (0..2000)
        .map(|index| Pair { source: Node(index % 1060), destination: Node(index * 7 % 53 * 20) })
        .collect();
    let (oblivious, escape) =
        (Discipline::by_ports(&network, &router).unwrap(), Discipline::escape(&network).unwrap());
    for routing in [
        Routing::new(&network, Some(&router), &oblivious).valiant(),
        Routing::new(&network, None, &escape),
    ] {
        for (delay, flits) in [(Some(3), 2), (None, 4)] {
            let mut config = Config::default();
            (config.external_link_delay, config.packet_flits, config.buffer_flits) =
                (delay, flits, 3);
            let (simulation, load) = (
                Simulation::new(&routing, config).unwrap(),
                Load::Batch(&pairs[..4000 / flits as usize]),
            );
            assert_eq!(pool.install(|| simulation.run(load)), simulation.run_plain(load));
        }
    }
}

#[test]
fn adaptive_and_valiant_paths_have_their_closed_forms() {
    // On the n-cube a random node is n/2 hops away, and an idle hop takes 5 cycles.
    let network = Network::new(Hypercube::new(6).unwrap());
    let (router, complement) =
        (ECube::new(&network).unwrap(), BitPattern::new(&network, BitRule::Complement).unwrap());
    let (uniform, transpose) =
        (Uniform::new(&network), BitPattern::new(&network, BitRule::Transpose).unwrap());
    let run = |mode, traffic: &dyn Traffic, load| {
        with_routing(&network, &router, mode, |routing| {
            Simulation::new(&routing, Config::default())
                .unwrap()
                .run(Load::Steady { traffic, load })
                .unwrap()
        })
    };
    let cases: [(u32, &dyn Traffic, f64); 5] = [
        (1, &uniform, 6.0),
        (1, &transpose, 6.0),
        (4, &uniform, 3.0),
        (4, &complement, 6.0),
        (6, &complement, 6.0),
    ];
    for (mode, traffic, hops) in cases {
        let report = run(mode, traffic, 0.03);
        let found = report.hops as f64 / report.packets() as f64;
        assert!((found - hops).abs() < 0.1, "{mode}: {found}");
        assert!(
            (0.0..0.6).contains(&(report.mean_latency().unwrap() - (5.0 * (found + 1.0) + 2.0))),
            "{mode}"
        );
    }
    // Under e-cube, 4 sources of a transpose share a link, so no load above 1/4 is stable.
    assert_eq!(
        [0, 1, 4, 6].map(|mode| run(mode, &transpose, 0.3).verdict),
        [Verdict::Saturated, Verdict::Stable, Verdict::Stable, Verdict::Stable]
    );
}

#[test]
fn a_lone_packet_pays_for_each_slow_link() {
    let latency = |kind, source, destination, config: Config| {
        let (network, router) = network(kind);
        let batch = [Pair { source: Node(source), destination: Node(destination) }];
        with_routing(&network, &*router, 0, |routing| {
            Simulation::new(&routing, config)
                .unwrap()
                .run(Load::Batch(&batch))
                .unwrap()
                .last_arrival
        })
    };
    // From terminal 0 over switch 5 to node 3: two routers, and links of 2, 7 and 1 cycles.
    assert_eq!(latency(10, 0, 3, Config::default()), 1 + 2 * 4 + (2 + 7 + 1));
    let mut config = Config::default();
    config.external_link_delay = Some(10);
    // In the HHC, 0 to 4 is one external link, and 0 to 1 an internal one.
    assert_eq!([4, 1].map(|to| latency(1, 0, to, config.clone())), [12 + 9, 12]);
}
