//! Disjoint paths, cuts and the two diameters, against brute force and known values.

use std::collections::BTreeSet;

use cubenet_routing::*;
use cubenet_topology::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The ends of each path, with the destinations in any order for set-to-set.
fn pairs(ends: &Ends, count: usize) -> Vec<(Node, Node)> {
    match ends {
        &Ends::NodeToNode(from, to, _) => vec![(from, to); count],
        Ends::NodeToSet(from, to) => to.iter().map(|&to| (*from, to)).collect(),
        Ends::SetToSet(from, to) | Ends::Pairwise(from, to) => {
            from.iter().copied().zip(to.iter().copied()).collect()
        }
    }
}

/// Walks each path hop by hop.
fn checked(network: &Network, ends: &Ends, minimize: Minimize) -> DisjointPaths {
    let found = disjoint_paths(network, ends, minimize).unwrap();
    let pairs = pairs(ends, found.paths.len());
    let common = match *ends {
        Ends::NodeToNode(from, to, _) => vec![from, to],
        Ends::NodeToSet(from, _) => vec![from],
        _ => Vec::new(),
    };
    let mut used = BTreeSet::new();
    assert_eq!(BTreeSet::from_iter(&found.paths).len(), found.paths.len());
    for path in &found.paths {
        let (from, to) = (path[0], path[path.len() - 1]);
        match ends {
            Ends::SetToSet(sources, destinations) => {
                assert!(sources.contains(&from) && destinations.contains(&to))
            }
            _ => assert!(pairs.contains(&(from, to))),
        }
        assert!(
            path.windows(2).all(|link| network.neighbors(link[0]).any(|(_, next)| next == link[1]))
        );
        assert!(path.iter().all(|node| common.contains(node) || used.insert(*node)));
    }
    assert!(found.longest_bound <= found.longest());
    found
}

/// The least total and the least longest of all ways to join the pairs, or to join them in any order.
fn brute_force(network: &Network, pairs: &[(Node, Node)], is_free: bool) -> Option<(usize, u32)> {
    fn grow(
        network: &Network,
        pairs: &mut [(Node, Node)],
        is_free: bool,
        at: Node,
        used: u64,
        hops: &mut Vec<u32>,
        best: &mut Option<(usize, u32)>,
    ) {
        let path = hops.len() - 1;
        hops[path] += 1;
        for (_, next) in network.neighbors(at) {
            let goal = (path..if is_free { pairs.len() } else { path + 1 })
                .find(|&it| pairs[it].1 == next);
            let is_repeat =
                hops[path] == 1 && (0..path).any(|it| hops[it] == 1 && pairs[it] == (at, next));
            match goal.filter(|_| !is_repeat) {
                Some(_) if path + 1 == pairs.len() => {
                    let own = (hops.iter().sum::<u32>() as usize, *hops.iter().max().unwrap());
                    *best =
                        Some(best.map_or(own, |(total, longest)| {
                            (total.min(own.0), longest.min(own.1))
                        }));
                }
                Some(goal) => {
                    let mut pairs = pairs.to_vec();
                    (pairs[goal].1, pairs[path].1) = (pairs[path].1, next);
                    let source = pairs[path + 1].0;
                    grow(
                        network,
                        &mut pairs,
                        is_free,
                        source,
                        used,
                        &mut [&hops[..], &[0]].concat(),
                        best,
                    );
                }
                None if used >> next.0 & 1 == 0 => {
                    grow(network, pairs, is_free, next, used | 1 << next.0, hops, best)
                }
                None => {}
            }
        }
        hops[path] -= 1;
    }
    let (used, mut best) = (pairs.iter().fold(0, |used, (a, b)| used | 1 << a.0 | 1 << b.0), None);
    grow(network, &mut pairs.to_vec(), is_free, pairs[0].0, used, &mut vec![0], &mut best);
    best
}

fn damaged_cube(dead: &[(u64, u32)]) -> Network {
    let links = Vec::from_iter(dead.iter().map(|&(node, bit)| (Node(node), Node(node ^ 1 << bit))));
    Network::new(Hypercube::new(4).unwrap()).with_faults(&[], &links).unwrap()
}

fn problem(kind: usize, paths: usize, nodes: &[Node]) -> Ends {
    let (first, second) = (nodes[..paths].to_vec(), nodes[paths..2 * paths].to_vec());
    match kind {
        0 => Ends::NodeToNode(first[0], second[0], Some(paths)),
        1 => Ends::NodeToSet(first[0], second),
        2 => Ends::SetToSet(first, second),
        _ => Ends::Pairwise(first, second),
    }
}

fn is_split(network: &Network) -> bool {
    let living =
        Vec::from_iter((0..network.nodes()).map(Node).filter(|&node| network.is_alive(node)));
    let metric = network.metric().unwrap();
    living.iter().any(|&node| metric.distance(node, living[0]).is_none())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn all_four_problems_equal_brute_force(
        dead in prop::collection::vec((0..16u64, 0..4u32), 5..14),
        nodes in Just(Vec::from_iter((0..16).map(Node))).prop_shuffle(),
        kind in 0..4usize,
        paths in 2..4usize,
    ) {
        let (network, ends) = (damaged_cube(&dead), problem(kind, paths, &nodes));
        let [by_total, by_longest] = [Minimize::Total, Minimize::Longest].map(|it| checked(&network, &ends, it));
        let best = brute_force(&network, &pairs(&ends, paths), kind == 2);
        prop_assert_eq!([&by_total, &by_longest].map(|found| found.paths.len() == paths), [best.is_some(); 2]);
        if let Some((total, longest)) = best {
            prop_assert!(kind == 3 || by_total.hops() == total);
            prop_assert_eq!(by_longest.longest(), Some(longest));
        } else if kind != 3 {
            // Menger: the cut is no larger than the paths, and nothing but a direct link gets past it.
            let cut = by_total.cut.unwrap();
            prop_assert!(cut.len() <= by_total.paths.len());
            let pairs = pairs(&ends, paths);
            let direct = Vec::from_iter(pairs.iter().copied().filter(|&(a, b)| kind == 0 && network.port_to(a, b).is_some()));
            let rest = network.with_faults(&cut, &direct).unwrap();
            let joined = |a: Node, b: Node| rest.is_alive(a) && rest.is_alive(b) && rest.metric().unwrap().distance(a, b).is_some();
            prop_assert!(!pairs.iter().any(|a| pairs.iter().any(|b| joined(a.0, b.1))));
        }
    }

    #[test]
    fn cuts_are_the_least_of_all_sets(dead in prop::collection::vec((0..16u64, 0..4u32), 0..12)) {
        let network = damaged_cube(&dead);
        let (by_nodes, by_links) = (node_connectivity(&network).unwrap(), link_connectivity(&network).unwrap());
        prop_assert!(is_split(&network.with_faults(&by_nodes.nodes, &[]).unwrap()));
        prop_assert!(is_split(&network.with_faults(&[], &by_links.links).unwrap()));
        let links = Vec::from_iter(network.links().map(|(a, _, b)| (a.0, b.0)));
        let crossing = |side: u64| links.iter().filter(|(a, b)| a < b && (side >> a ^ side >> b) & 1 == 1).count();
        prop_assert_eq!(by_links.size(), (1..1 << 15).map(crossing).min().unwrap());
        for set in (0..1u64 << 16).filter(|set| set.count_ones() as usize + 1 == by_nodes.size()) {
            let nodes = Vec::from_iter((0..16).filter(|node| set >> node & 1 == 1).map(Node));
            prop_assert!(!is_split(&network.with_faults(&nodes, &[]).unwrap()));
        }
    }
}

#[test]
fn a_perfect_hhc_has_m_plus_one_disjoint_paths() {
    for m in 1..=5 {
        let network = Network::new(Hhc::perfect(m).unwrap());
        for draw in 1..12 {
            let ends =
                Ends::NodeToNode(Node(0), Node(1 + bits::mix(draw) % (network.nodes() - 1)), None);
            assert_eq!(checked(&network, &ends, Minimize::Longest).paths.len(), m as usize + 1);
        }
    }
    // On the n-cube: d paths of length d, and n - d of length d + 2.
    let ends = Ends::NodeToNode(Node(0), Node(0b10101), None);
    assert_eq!(
        checked(&Network::new(Hypercube::new(8).unwrap()), &ends, Minimize::Total).hops(),
        3 * 3 + 5 * 5
    );
}

#[test]
fn the_fault_and_wide_diameters_are_exact_and_have_witnesses() {
    for (network, expected) in [
        (Network::new(Hhc::perfect(2).unwrap()), [10, 11]),
        (Network::new(Hhc::perfect(3).unwrap()), [18, 18]),
        (Network::new(DualCube::new(2).unwrap()), [8, 8]),
        (Network::new(DualCube::new(3).unwrap()), [9, 9]),
        (Network::new(Hypercube::new(4).unwrap()), [5, 5]),
    ] {
        let Diameters { fault, wide, .. } = Diameters::of(&network, &|_, _| ()).unwrap();
        assert_eq!([[fault.lower, wide.lower], [fault.upper, wide.upper]], [expected; 2]);
        let (damaged, path) = (network.with_faults(&fault.faults, &[]).unwrap(), &fault.paths[0]);
        assert_eq!(
            damaged.metric().unwrap().distance(path[0], path[path.len() - 1]),
            Some(fault.lower)
        );
    }
}
