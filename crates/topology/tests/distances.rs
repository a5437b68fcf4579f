//! The fast searches for distances against one plain search for each node.

use std::collections::VecDeque;

use cubenet_topology::{Hhc, Hypercube, Network, Node};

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
