//! The fast searches for distances against one plain search for each node.

use std::collections::VecDeque;

use cubenet_topology::*;

fn plain(network: &Network, root: Node) -> Vec<Option<u32>> {
    let (mut found, mut pending) =
        (vec![None; network.nodes() as usize], VecDeque::from([(root, 0)]));
    while let Some((node, hops)) = pending.pop_front() {
        if found[node.index()].is_none() {
            found[node.index()] = Some(hops);
            pending.extend(network.neighbors(node).map(|(_, next)| (next, hops + 1)));
        }
    }
    found
}

#[test]
fn a_flood_from_many_roots_counts_every_pair() {
    let imperfect = Network::new(Hhc::with_address_bits(9).unwrap());
    let dead: Vec<Node> = (0..512).step_by(7).map(Node).collect();
    let network = imperfect.with_faults(&dead, &[]).unwrap();
    let mut expected = Vec::new();
    for hops in (0..512).flat_map(|root| plain(&network, Node(root))).flatten() {
        expected.resize(expected.len().max(hops as usize + 1), 0);
        expected[hops as usize] += 1;
    }
    assert_eq!(network.distance_profile().unwrap().pairs(), expected);
}

#[test]
fn single_distances_go_round_faults_in_a_large_network() {
    let links = |count| (0..count).map(|port| (Node(1), Node(1 ^ 1 << port))).collect::<Vec<_>>();
    let hhc = Network::new(Hhc::with_address_bits(16).unwrap());
    let cube = Network::new(Hypercube::new(16).unwrap());
    for (network, dead) in
        [(&hhc, links(1)), (&hhc, links(3)), (&cube, links(12)), (&cube, links(16))]
    {
        let network = network.with_faults(&[], &dead).unwrap();
        for to in [0, 1, 3].map(Node) {
            let expected = plain(&network, to);
            for from in (0..200).chain((200..1 << 16).step_by(331)).map(Node) {
                assert_eq!(network.metric().unwrap().distance(from, to), expected[from.index()]);
            }
        }
    }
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

#[test]
fn the_search_without_a_table_equals_breadth_first_search() {
    for bits in (2..=16).chain([20]) {
        let hhc = Hhc::with_address_bits(bits).unwrap();
        let (network, mut word) = (Network::new(hhc), Vec::new());
        // An imperfect HHC looks different from each beta.
        for from in (0..if hhc.is_perfect() { 1 } else { hhc.cluster_size() }).map(Node) {
            for (to, hops) in (0..).map(Node).zip(plain(&network, from)) {
                word.clear();
                hhc.searched_word(from, to, &mut word);
                assert_eq!(
                    [word.len() as u32, hhc.searched_distance(from, to)].map(Some),
                    [hops; 2]
                );
                assert_eq!(
                    word.iter().try_fold(from, |at, &port| network.neighbor(at, port)),
                    Some(to)
                );
            }
        }
    }
}

/// Held and Karp's tour through the betas whose external links must be crossed.
fn by_subsets(from: u64, to: u64) -> u32 {
    let members = Vec::from_iter((0..32).filter(|beta| (from ^ to) >> 5 >> beta & 1 == 1));
    let (hops, count) = (|a: u64, b: u64| ((a ^ b) & 31).count_ones(), members.len());
    let mut least = vec![vec![0; count]; 1 << count];
    for set in 1..1usize << count {
        for last in (0..count).filter(|last| set >> last & 1 == 1) {
            let rest = set ^ 1 << last;
            let before = (0..count).filter(|it| rest >> it & 1 == 1);
            let walks = before.map(|it| least[rest][it] + hops(members[it], members[last]));
            least[set][last] = walks.min().unwrap_or(hops(from, members[last]));
        }
    }
    let ends = (0..count).map(|last| least[(1 << count) - 1][last] + hops(members[last], to));
    count as u32 + ends.min().unwrap_or(hops(from, to))
}

#[test]
fn distances_of_the_largest_hhc_equal_those_by_subsets() {
    let network = Network::new(Hhc::perfect(5).unwrap());
    let pairs = (0..300).map(|draw| [2 * draw, 2 * draw + 1].map(|it| bits::mix(it + 1) >> 27));
    for [from, to] in pairs.filter(|[from, to]| ((from ^ to) >> 5).count_ones() <= 14) {
        let distance = network.metric().unwrap().distance(Node(from), Node(to));
        assert_eq!(distance, Some(by_subsets(from, to)));
    }
}
