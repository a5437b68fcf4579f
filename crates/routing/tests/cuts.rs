//! Disjoint paths and bisections against brute force and known values.

use std::collections::BTreeSet;

use cubenet_routing::disjoint_paths;
use cubenet_topology::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn checked(network: &Network, from: u64, to: u64) -> (usize, usize) {
    let (paths, mut inner) =
        (disjoint_paths(network, Node(from), Node(to)).unwrap(), BTreeSet::new());
    for path in &paths {
        assert_eq!((path[0], path[path.len() - 1]), (Node(from), Node(to)));
        assert!(path.windows(2).all(|link| network.port_to(link[0], link[1]).is_some()));
        assert!(path[1..path.len() - 1].iter().all(|node| inner.insert(*node)));
    }
    (paths.len(), paths.iter().map(|path| path.len() - 1).sum())
}

/// The most paths and their least length, growing one path at a time in every way.
fn brute_force(
    network: &Network,
    (from, to): (Node, Node),
    at: Node,
    used: u64,
    first_port: u16,
) -> Option<(usize, isize)> {
    let steps = network
        .neighbors(at)
        .filter(|(port, next)| used >> next.0 & 1 == 0 && (at != from || port.0 >= first_port));
    let onward = steps.filter_map(|(port, next)| {
        let first_port = if at == from { port.0 + 1 } else { first_port };
        let (paths, length) = match next == to {
            true => brute_force(network, (from, to), from, used, first_port)
                .map(|(paths, length)| (paths + 1, length))?,
            false => brute_force(network, (from, to), next, used | 1 << next.0, first_port)?,
        };
        Some((paths, length - 1))
    });
    onward.chain((at == from).then_some((0, 0))).max()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn disjoint_paths_are_the_most_and_the_shortest(dead in prop::collection::vec((0..16u64, 0..4u32), 4..14), from in 0..16u64, offset in 1..16u64) {
        let links: Vec<_> = dead.iter().map(|&(node, bit)| (Node(node), Node(node ^ 1 << bit))).collect();
        let (network, to) = (Network::new(Hypercube::new(4).unwrap()).with_faults(&[], &links).unwrap(), from ^ offset);
        let (paths, length) = brute_force(&network, (Node(from), Node(to)), Node(from), 1 << from, 0).unwrap();
        prop_assert_eq!(checked(&network, from, to), (paths, length.unsigned_abs()));
    }
}

#[test]
fn a_perfect_hhc_has_m_plus_one_disjoint_paths() {
    for (m, step) in [(1, 1), (2, 1), (3, 97), (4, 1 << 20)] {
        let network = Network::new(Hhc::perfect(m).unwrap());
        assert!(
            (1..network.nodes())
                .rev()
                .step_by(step)
                .all(|to| checked(&network, 0, to).0 == m as usize + 1)
        );
    }
    // On the n-cube: d paths of length d, and n - d of length d + 2.
    assert_eq!(checked(&Network::new(Hypercube::new(8).unwrap()), 0, 0b10101), (8, 3 * 3 + 5 * 5));
}

#[test]
fn bisections_are_exact_only_where_the_bounds_meet() {
    let of =
        |network: Network| Bisection::of(&network).map(|found| (found.upper, found.is_exact()));
    assert_eq!(
        [3, 6, 40].map(|n| of(Network::new(Hypercube::new(n).unwrap()))),
        [4, 32, 1 << 39].map(|width| Some((width, true)))
    );
    assert_eq!(
        [1, 2, 3].map(|m| of(Network::new(Hhc::perfect(m).unwrap()))),
        [2, 8, 128].map(|width| Some((width, true)))
    );
    let square =
        Network::new(Hypercube::new(3).unwrap()).with_faults(&[4, 5, 6, 7].map(Node), &[]).unwrap();
    assert_eq!(of(square), Some((2, true)));
    assert_eq!(of(Network::new(DualCube::new(3).unwrap())), Some((32, false)));
}
