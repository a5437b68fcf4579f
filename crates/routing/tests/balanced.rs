//! Balanced paths and detours, against distances and the least loads that are possible.

use std::collections::HashMap;

use cubenet_routing::*;
use cubenet_topology::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn pairs(network: &Network) -> impl Iterator<Item = (Node, Node)> {
    let processors = network.processors();
    (0..processors * processors).map(move |pair| (Node(pair / processors), Node(pair % processors)))
}

fn busiest_link(network: &Network, router: &dyn Router) -> u32 {
    let mut loads: HashMap<[Node; 2], u32> = HashMap::new();
    for (from, to) in pairs(network) {
        for link in path(network, router, from, to).unwrap().windows(2) {
            *loads.entry([link[0], link[1]]).or_default() += 1;
        }
    }
    loads.into_values().max().unwrap()
}

fn with_usual_router(kind: u32) -> (Network, Box<dyn Router>) {
    let network = match kind {
        0 => Network::new(Hhc::perfect(2).unwrap()),
        1 => Network::new(Grid::mesh(&[5, 4]).unwrap()),
        2 => Network::new(FatTree::new(2, 3).unwrap()),
        3 => Network::new(Dragonfly::new(2, 3, 1).unwrap()),
        _ => Network::new(Hhc::with_address_bits(5).unwrap()),
    };
    let router: Box<dyn Router> = match kind {
        0 => Box::new(Dsp::new(&network, Direction::BySource).unwrap()),
        1 => Box::new(DimensionOrder::new(&network).unwrap()),
        2 => Box::new(Nca::new(&network, Ascent::Hashed).unwrap()),
        3 => Box::new(Minimal::new(&network).unwrap()),
        _ => Box::new(Balanced::new(&network).unwrap()),
    };
    (network, router)
}

#[test]
fn the_busiest_link_is_near_the_bound_of_a_bisection() {
    // 32 times 32 messages cross a bisection of 32, 8, 16 and 8 links.
    for (network, least) in [
        (Network::new(Hypercube::new(6).unwrap()), 32),
        (Network::new(Hhc::perfect(2).unwrap()), 128),
        (Network::new(Grid::torus(&[8, 8]).unwrap()), 64),
        (Network::new(Grid::mesh(&[8, 8]).unwrap()), 128),
    ] {
        let load = busiest_link(&network, &Balanced::new(&network).unwrap());
        assert!((least..=least * 5 / 4).contains(&load), "{load} against {least}");
    }
}

#[test]
fn past_the_tables_a_hash_still_gives_shortest_paths_that_differ() {
    let network = Network::new(Hypercube::new(20).unwrap());
    let router = Balanced::new(&network).unwrap();
    let first_bits = (0..200).map(|from: u64| {
        let nodes = path(&network, &router, Node(from), Node(from ^ 0xf0f00)).unwrap();
        assert_eq!(nodes.len(), 9);
        nodes[1].0 ^ from
    });
    assert_eq!(first_bits.fold(0, |bits, bit| bits | bit), 0xf0f00);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn removing_links_never_loses_a_connected_pair(kind in 0..5u32, dead in prop::collection::vec(any::<prop::sample::Index>(), 1..12)) {
        let (intact, usual) = with_usual_router(kind);
        let links: Vec<(Node, Node)> = intact.links().map(|(from, _, to)| (from, to)).collect();
        let dead: Vec<_> = dead.iter().map(|index| *index.get(&links)).collect();
        let network = intact.with_faults(&[], &dead).unwrap();
        let (router, balanced) = (Detours::new(&network, with_usual_router(kind).1), Balanced::new(&network).unwrap());
        for (from, to) in pairs(&network) {
            let distance = network.metric().unwrap().distance(from, to);
            let hops = |router: &dyn Router| Some(path(&network, router, from, to).ok()?.len() as u32 - 1);
            prop_assert_eq!(hops(&balanced), distance);
            match path(&network, &*usual, from, to) {
                Ok(working) => prop_assert_eq!(path(&network, &router, from, to), Ok(working)),
                Err(_) => prop_assert_eq!(hops(&router), distance),
            }
        }
    }
}
