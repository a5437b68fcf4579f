//! The mesh, torus, fat tree and dragonfly: their shapes, their channels, and BookSim 2's numbers.

use cubenet_packets::traffic::*;
use cubenet_packets::*;
use cubenet_routing::*;
use cubenet_simulation::conformance::*;
use cubenet_topology::{Bisection, *};
use rayon::prelude::*;

use crate::engines::{NETWORKS, ROUTINGS, network, with_routing};

fn run(
    network: &Network,
    router: &dyn Router,
    traffic: &dyn Traffic,
    load: f64,
    change: impl FnOnce(&mut Config),
) -> (Option<f64>, f64) {
    let mut config = Config::default();
    config.measure_cycles = 4000;
    change(&mut config);
    let cycles = f64::from(config.measure_cycles);
    let report = with_routing(network, router, 0, |routing| {
        Simulation::new(&routing, config).unwrap().run(Load::Steady { traffic, load }).unwrap()
    });
    (report.mean_latency(), report.flits_accepted as f64 / cycles / network.processors() as f64)
}

#[test]
fn networks_and_routers_conform() {
    for kind in (0..NETWORKS).filter(|kind| ![8, 9, 11, 12].contains(kind)) {
        let (network, router) = network(kind);
        check_topology(&network).unwrap();
        check_router(&network, &*router).unwrap();
        check_router(&network, &UpDown::new(&network).unwrap()).unwrap();
    }
    for sides in [&[2, 3, 2][..], &[6], &[3, 3]] {
        for grid in [Grid::mesh(sides), Grid::torus(sides)] {
            let network = Network::new(grid.unwrap());
            check_topology(&network).unwrap();
            check_router(&network, &DimensionOrder::new(&network).unwrap()).unwrap();
        }
    }
    let tree = Network::new(FatTree::new(3, 3).unwrap());
    for ascent in [Ascent::Hashed, Ascent::ByDestination] {
        assert_eq!(
            Stretch::measure(&tree, &Nca::new(&tree, ascent).unwrap(), &|_, _| {})
                .unwrap()
                .by_extra_hops(),
            [(0, 27 * 26)].into()
        );
    }
}

#[test]
fn sizes_have_their_closed_forms() {
    let facts = |network: Network| {
        (
            network.processors(),
            network.router_links(),
            network.distance_profile().unwrap().diameter().unwrap(),
            Bisection::of(&network).unwrap().upper,
        )
    };
    assert_eq!(facts(Network::new(Grid::mesh(&[8, 8]).unwrap())), (64, 112, 14, 8));
    assert_eq!(facts(Network::new(Grid::torus(&[10, 3]).unwrap())), (30, 60, 6, 6));
    assert_eq!(facts(Network::new(FatTree::new(4, 3).unwrap())), (64, 128, 6, 32));
    assert_eq!(facts(Network::new(FatTree::new(2, 2).unwrap())), (4, 4, 4, 2));
    // 9 groups of 4 switches: 6 links in each, and one between any two.
    let (processors, links, diameter, _) = facts(Network::new(Dragonfly::new(2, 4, 2).unwrap()));
    assert_eq!((processors, links, diameter), (72, 9 * 6 + 36, 5));
}

#[test]
fn routings_take_their_textbook_classes() {
    let classes = |kind, mode| {
        let (network, router) = network(kind);
        with_routing(&network, &*router, mode, |routing| routing.classes())
    };
    // A mesh, a torus, a fat tree, a dragonfly and a ring.
    assert_eq!([3, 4, 5, 6, 7].map(|kind| classes(kind, 0)), [1, 2, 1, 2, 2]);
    assert!((0..NETWORKS).all(|kind| (classes(kind, 3), classes(kind, 6)) == (1, 2)));
    let torus = Network::new(Grid::torus(&[5, 6, 7]).unwrap());
    assert_eq!(
        Discipline::usual(&torus, &DimensionOrder::new(&torus).unwrap()).unwrap().classes(),
        2
    );
}

#[test]
fn an_overloaded_network_still_delivers_on_its_least_channels() {
    let cases: Vec<_> =
        (0..NETWORKS).flat_map(|kind| (0..ROUTINGS).map(move |mode| (kind, mode))).collect();
    cases.into_par_iter().for_each(|(kind, mode)| {
        let (network, router) = network(kind);
        let report = with_routing(&network, &*router, mode, |routing| {
            let mut config = Config::default();
            (config.virtual_channels, config.packet_flits, config.buffer_flits) =
                (Some(routing.classes()), 3, 2 + mode as u16 % 3);
            (config.warmup_cycles, config.measure_cycles) = (2000, 500);
            Simulation::new(&routing, config)
                .unwrap()
                .run(Load::Steady { traffic: &Uniform::new(&network), load: 1.0 })
                .unwrap()
        });
        assert!(
            report.flits_accepted > 0 && report.flits_injected == report.flits_delivered,
            "{kind} {mode}"
        );
    });
}

#[test]
fn the_baselines_match_booksim() {
    let [mesh, torus] =
        [Grid::mesh(&[8, 8]), Grid::torus(&[8, 8])].map(|grid| Network::new(grid.unwrap()));
    let tree = Network::new(FatTree::new(4, 3).unwrap());
    let order = |grid| -> Box<dyn Router> { Box::new(DimensionOrder::new(grid).unwrap()) };
    // Loads with BookSim's latency, and what it accepts of a load of 1.
    for (network, router, latencies, accepted) in [
        (&mesh, order(&mesh), [(0.05, 33.38), (0.15, 34.31), (0.25, 36.18)], 0.384),
        (&torus, order(&torus), [(0.05, 27.19), (0.15, 27.59), (0.25, 28.49)], 0.419),
        (
            &tree,
            Box::new(Nca::new(&tree, Ascent::Hashed).unwrap()),
            [(0.1, 24.24), (0.3, 25.77), (0.5, 31.07)],
            0.671,
        ),
    ] {
        let run = |load| run(network, &*router, &Uniform::new(network), load, |_| {});
        for (load, theirs) in latencies {
            let ours = run(load).0.unwrap();
            assert!((ours / theirs - 1.0).abs() < 0.05, "{ours} against {theirs}");
        }
        assert!((run(1.0).1 - accepted).abs() < 0.05, "{} against {accepted}", run(1.0).1);
    }
}

#[test]
fn booksims_timing_gives_its_numbers() {
    let cube = Network::new(Hypercube::new(4).unwrap());
    let (router, uniform) = (ECube::new(&cube).unwrap(), Uniform::new(&cube));
    let slow = |load, change: fn(&mut Delays)| {
        run(&cube, &router, &uniform, load, |config| {
            (config.timing, config.measure_cycles) = (Timing::BookSim, 10_000);
            change(&mut config.delays);
        })
    };
    let hot =
        run(&cube, &router, &Hotspot::new(&cube, vec![Node(0)], 1.0).unwrap(), 1.0, |config| {
            (config.timing, config.virtual_channels) = (Timing::BookSim, Some(2));
            (config.buffer_flits, config.packet_flits) = (2, 4);
        });
    let found = [
        (slow(0.3, |delays| delays.routing = 2).0.unwrap(), 22.8),
        (slow(0.4, |delays| delays.routing = 3).0.unwrap(), 31.3),
        (slow(1.0, |delays| delays.routing = 3).1, 0.625),
        (slow(0.5, |delays| delays.crossbar = 4).0.unwrap(), 33.1),
        (slow(0.1, |delays| delays.link = 4).0.unwrap(), 23.3),
        (16.0 * hot.1, 0.8),
    ];
    assert!(found.iter().all(|(ours, theirs)| (ours / theirs - 1.0).abs() < 0.03), "{found:?}");
}
