//! The built-in networks against known figures and against petgraph.

use cubenet_topology::bits::{self, Subspace};
use cubenet_topology::*;
use petgraph::algo::dijkstra;
use petgraph::graph::NodeIndex;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn hhc(m: u32) -> Network {
    Network::new(Hhc::perfect(m).unwrap())
}

fn hhc_bits(n: u32) -> Network {
    Network::new(Hhc::with_address_bits(n).unwrap())
}

fn dual(m: u32) -> Network {
    Network::new(DualCube::new(m).unwrap())
}

/// Has no symmetry to declare, and is longer than a byte can count.
#[derive(Debug)]
struct Line(u64);

impl Topology for Line {
    fn nodes(&self) -> u64 {
        self.0
    }
    fn ports(&self) -> u16 {
        2
    }
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let next = [node.0.wrapping_sub(1), node.0 + 1][port.index()];
        (next < self.0).then_some(Node(next))
    }
}

fn small_networks() -> Vec<Network> {
    let mut all: Vec<_> = (2..=8).map(hhc_bits).chain((1..=3).map(dual)).collect();
    all.extend([1, 5].map(|n| Network::new(Hypercube::new(n).unwrap())));
    all.push(Network::new(Line(300)));
    all
}

#[test]
fn symmetric_networks_have_the_known_figures() {
    for (network, nodes, links, diameter, sum) in [
        (hhc(1), 8, 8, 4, 16),
        (hhc(2), 64, 96, 8, 296),
        (hhc(3), 2_048, 4_096, 16, 19_108),
        (hhc(4), 1_048_576, 2_621_440, 32, 19_036_716),
        (dual(3), 128, 256, 8, 560),
        (dual(5), 2_048, 6_144, 12, 13_248),
    ] {
        let profile = network.distance_profile().unwrap();
        assert_eq!((network.nodes(), network.topology().links()), (nodes, links));
        assert_eq!(profile.diameter(), Some(diameter));
        assert_eq!(profile.mean_distance(), Some(sum as f64 / (nodes - 1) as f64));
        let metric = network.metric().unwrap();
        let from_one = (0..nodes).map(|to| metric.distance(Node(5), Node(to)).unwrap());
        assert_eq!(from_one.sum::<u32>(), sum);
    }
    let by_distance = [1, 3, 5, 8, 11, 13, 13, 8, 2].map(|nodes| nodes * 64);
    assert_eq!(hhc(2).distance_profile().unwrap().pairs(), by_distance);
}

#[test]
fn imperfect_hhcs_have_the_known_figures() {
    for (n, links, diameter, mean) in [(5, 44, 7, 3.935484), (8, 464, 13, 6.709804)] {
        let network = hhc_bits(n);
        let profile = network.distance_profile().unwrap();
        assert_eq!((network.topology().links(), profile.diameter()), (links, Some(diameter)));
        assert!((profile.mean_distance().unwrap() - mean).abs() < 5e-7);
        assert!(network.topology().cayley().is_none());
    }
    assert_eq!(Hhc::with_address_bits(11), Hhc::perfect(3));
}

#[test]
fn distances_and_profiles_equal_petgraphs() {
    for network in small_networks() {
        let (graph, metric) = (network.graph().unwrap(), network.metric().unwrap());
        let mut pairs = Vec::new();
        for from in 0..network.nodes() {
            for (to, distance) in dijkstra(&graph, NodeIndex::new(from as usize), None, |_| 1u32) {
                assert_eq!(metric.distance(Node(from), graph[to]), Some(distance), "{network:?}");
                pairs.resize(pairs.len().max(distance as usize + 1), 0);
                pairs[distance as usize] += 1;
            }
        }
        assert_eq!(network.distance_profile().unwrap().pairs(), pairs, "{network:?}");
    }
}

#[test]
fn a_large_network_without_symmetry_searches_on_demand() {
    let network = Network::new(Line(100_000));
    let metric = network.metric().unwrap();
    assert_eq!(metric.distance(Node(99_000), Node(7)), Some(98_993));
    assert!(metric.check_destinations(100).is_ok());
    assert!(metric.check_destinations(50_000).is_err());
}

#[test]
fn declared_structure_is_real() {
    for network in small_networks() {
        let topology = network.topology();
        assert_eq!(topology.links(), network.links().count() as u64);
        for bit in 0..12 {
            let across = network.links().filter(|(a, _, b)| (a.0 ^ b.0) >> bit & 1 == 1);
            assert_eq!(topology.links_across(bit), across.count() as u64);
        }
        for (a, port, b) in network.links() {
            assert!(network.port_to(b, a).is_some());
            for v in bits::ones(topology.xor_symmetries()).map(|bit| 1 << bit) {
                assert_eq!(network.neighbor(a ^ v, port), Some(b ^ v));
            }
            let Some(group) = topology.cayley() else { continue };
            for g in (0..network.nodes()).map(Node) {
                assert_eq!(network.neighbor(group.compose(g, a), port), Some(group.compose(g, b)));
                assert_eq!(group.relative(g, group.compose(g, a)), a);
            }
        }
    }
}

#[test]
fn the_largest_hhc_has_links_but_no_table() {
    let network = hhc(5);
    assert_eq!((network.nodes(), network.topology().links()), (1 << 37, 3 << 37));
    assert_eq!(network.neighbor(Node(31), Port(5)), Some(Node(1 << 36 | 31)));
    assert_eq!(network.metric().unwrap().distance(Node(0), Node(32)), Some(1));
    assert!(network.graph().is_err() && network.distance_profile().is_err());
    assert!(Hhc::perfect(6).is_err() && Hhc::perfect(0).is_err() && Hypercube::new(64).is_err());
}

#[test]
fn addresses_are_read_in_every_notation() {
    let network = hhc(2);
    for text in ["61", " 0b11_1101", "0x3D", "1111.01"] {
        assert_eq!(network.parse_node(text), Ok(Node(61)));
    }
    assert_eq!(network.fields(Node(61)), "1111.01");
    for text in ["64", "-1", "", "1.0", "2.01", "11111.00", "é", "0x", "99999999999999999999"] {
        assert!(network.parse_node(text).is_err(), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_subspace_reduces_to_the_least_of_a_coset(vectors in prop::collection::vec(0..256u64, 0..6), x in 0..256u64) {
        let space = Subspace::span(vectors.clone());
        let mut members: Vec<_> = (0..1 << vectors.len()).map(|c| bits::combine(&vectors, c)).collect();
        members.sort();
        members.dedup();
        prop_assert_eq!(space.reduce(x), members.iter().map(|v| v ^ x).min().unwrap());
        prop_assert_eq!(space.reduce(x) & space.pivots(), 0);
        prop_assert_eq!(space.members().collect::<Vec<_>>(), members);
    }

    #[test]
    fn bit_operations_invert_each_other(x: u64, mask: u64) {
        prop_assert_eq!(bits::gray_rank(bits::gray(x)), x);
        prop_assert_eq!(bits::deposit(bits::extract(x, mask), mask), x & mask);
    }
}
