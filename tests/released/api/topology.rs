//! `cubenet::topology`, as released in 0.1.0.

use std::any::Any;
use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::BitXor;

use cubenet::topology::bits::{
    LOWER_HALVES, Subspace, binomial, combine, deposit, extract, gray, gray_rank, low, ones,
    xor_positions,
};
use cubenet::topology::{
    Cayley, Descent, DistanceProfile, DualCube, Faults, Hhc, Hypercube, Layout, MAX_TABLE_NODES,
    Metric, Network, Node, Port, Tabulated, Topology, TopologyError,
};
use petgraph::graph::UnGraph;

fn the_descent<'a>() {
    implements! { Descent<'static>: Debug, Send, Sync }
    let _: fn(&Descent<'a>) -> Node = Descent::start;
    let _: fn(&Descent<'a>, Node) -> Option<u32> = Descent::height;
    fn steps<'s, 'a>(this: &'s Descent<'a>, at: Node) -> impl Iterator<Item = (Port, Node)> + 's {
        Descent::steps(this, at)
    }
}

fn the_distance_profile() {
    implements! { DistanceProfile: Clone, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(&DistanceProfile) -> &[u128] = DistanceProfile::pairs;
    let _: fn(&DistanceProfile, u64) -> bool = DistanceProfile::connects;
    let _: fn(&DistanceProfile) -> u32 = DistanceProfile::diameter;
    let _: fn(&DistanceProfile) -> Option<f64> = DistanceProfile::mean_distance;
}

fn the_dual_cube() {
    implements! { DualCube: Cayley, Clone, Copy, Debug, Eq, PartialEq, Send, Sync, Topology }
    let _: u32 = DualCube::MAX_M;
    let _: fn(u32) -> Result<DualCube, TopologyError> = DualCube::new;
    let _: fn(DualCube) -> u32 = DualCube::m;
    let _: fn(DualCube, Node) -> u32 = DualCube::class;
    let _: fn(DualCube, Node) -> u64 = DualCube::cluster_mask;
}

fn the_faults() {
    implements! { Faults: Debug, Send, Sync, Topology }
    let _: fn(&Faults) -> &Network = Faults::intact;
    let _: fn(&Faults) -> &BTreeSet<Node> = Faults::nodes;
    let _: fn(&Faults) -> u64 = Faults::links_lost;
}

fn the_hhc() {
    implements! { Hhc: Cayley, Clone, Copy, Debug, Eq, PartialEq, Send, Sync, Topology }
    let _: u32 = Hhc::MAX_M;
    let _: u32 = Hhc::MAX_N;
    let _: fn(u32) -> Result<Hhc, TopologyError> = Hhc::perfect;
    let _: fn(u32) -> Result<Hhc, TopologyError> = Hhc::with_address_bits;
    let _: fn(Hhc) -> u32 = Hhc::m;
    let _: fn(Hhc) -> u32 = Hhc::alpha_bits;
    let _: fn(Hhc) -> bool = Hhc::is_perfect;
    let _: fn(Hhc) -> u64 = Hhc::cluster_size;
    let _: fn(Hhc, Node) -> u64 = Hhc::alpha;
    let _: fn(Hhc, Node) -> u64 = Hhc::beta;
    let _: fn(Hhc, u64, u64) -> Node = Hhc::node;
    let _: fn(Hhc) -> Port = Hhc::external_port;
}

fn the_hypercube() {
    implements! { Hypercube: Cayley, Clone, Copy, Debug, Eq, PartialEq, Send, Sync, Topology }
    let _: u32 = Hypercube::MAX_N;
    let _: fn(u32) -> Result<Hypercube, TopologyError> = Hypercube::new;
    let _: fn(Hypercube) -> u32 = Hypercube::n;
}

fn the_layout() {
    variants! { Layout: Other }
    let _: fn(Hypercube) -> Layout = Layout::Hypercube;
    let _: fn(Hhc) -> Layout = Layout::Hhc;
    let _: fn(DualCube) -> Layout = Layout::DualCube;
    implements! { Layout: Clone, Copy, Debug, Eq, PartialEq, Send, Sync }
    let _: fn(Layout) -> Option<Hhc> = Layout::hhc;
    let _: fn(Layout, Node) -> Option<u64> = Layout::cluster_mask;
}

fn the_metric() {
    implements! { Metric: Debug, Send, Sync }
    let _: fn(&Metric, Node, Node) -> Option<u32> = Metric::distance;
    let _: fn(&Metric, u64) -> Result<(), TopologyError> = Metric::check_destinations;
    let _: fn(&Metric, Node, Node) -> Descent<'_> = Metric::descent;
}

fn the_network() {
    implements! { Network: Clone, Debug, Send, Sync }
    let _: fn(&Network, &[Node], &[(Node, Node)]) -> Result<Network, TopologyError> =
        Network::with_faults;
    let _: fn(&Network) -> &Network = Network::intact;
    let _: fn(&Network) -> u64 = Network::living_nodes;
    let _: fn(&Network, Node) -> bool = Network::is_alive;
    let _: fn(&Network) -> Result<UnGraph<Node, Port>, TopologyError> = Network::graph;
    let _: fn(Network, Vec<String>) -> Network = Network::with_notes;
    let _: fn(&Network) -> &[String] = Network::notes;
    let _: fn(&Network) -> Option<&Faults> = Network::faults;
    let _: fn(&Network) -> &dyn Topology = Network::topology;
    let _: fn(&Network) -> u64 = Network::nodes;
    let _: fn(&Network) -> u16 = Network::ports;
    let _: fn(&Network) -> u32 = Network::address_bits;
    let _: fn(&Network) -> Layout = Network::layout;
    let _: fn(&Network, Node, Port) -> Option<Node> = Network::neighbor;
    let _: fn(&Network, Node, Node) -> Option<Port> = Network::port_to;
    let _: fn(&Network, Node, &[Port]) -> Option<Vec<Node>> = Network::follow;
    let _: fn(&Network, u64) -> Result<Node, TopologyError> = Network::node;
    let _: fn(&Network) -> Result<&Metric, TopologyError> = Network::metric;
    let _: fn(&Network, &str) -> Result<Node, TopologyError> = Network::parse_node;
    let _: fn(&Network, Node) -> String = Network::fields;
    let _: fn(&Network) -> Result<DistanceProfile, TopologyError> = Network::distance_profile;
    fn links(this: &Network) -> impl Iterator<Item = (Node, Port, Node)> + '_ {
        Network::links(this)
    }
    fn new(topology: impl Topology) -> Network {
        Network::new(topology)
    }
    fn downcast<T: Topology>(this: &Network) -> Option<&T> {
        Network::downcast::<T>(this)
    }
    fn neighbors(this: &Network, node: Node) -> impl Iterator<Item = (Port, Node)> + '_ {
        Network::neighbors(this, node)
    }
}

fn the_node() {
    let _: fn(u64) -> Node = Node;
    implements! {
        Node: BitXor<u64, Output = Node>, Clone, Copy, Debug, Default, Display, Eq, Hash, Ord,
            PartialEq, PartialOrd, Send, Sync
    }
    let _: fn(Node) -> usize = Node::index;
}

fn the_port() {
    let _: fn(u16) -> Port = Port;
    implements! {
        Port: Clone, Copy, Debug, Default, Display, Eq, Hash, Ord, PartialEq, PartialOrd, Send, Sync
    }
    let _: fn(Port) -> usize = Port::index;
}

fn the_tabulated() {
    implements! { Tabulated: Debug, Send, Sync, Topology }
    let _: u64 = Tabulated::MAX_PORTS;
    let _: u64 = Tabulated::MAX_ENTRIES;
    let _: fn(&[Vec<u32>]) -> Result<Tabulated, TopologyError> = Tabulated::from_lists;
    let _: fn(u64, u64) -> Result<(), TopologyError> = Tabulated::check_size;
    fn new<E: From<TopologyError> + Send>(
        nodes: u64,
        ports: u64,
        fill: impl Fn(Node, &mut [Option<i64>]) -> Result<(), E> + Sync,
    ) -> Result<Tabulated, E> {
        Tabulated::new::<E>(nodes, ports, fill)
    }
}

fn the_topology_error() {
    let _ = |kind: &'static str, parameter: &'static str, value: u32, min: u32, max: u32| {
        TopologyError::Parameter { kind, parameter, value, min, max }
    };
    let _ = |address: u64, nodes: u64| TopologyError::NoSuchNode { address, nodes };
    let _ = |text: String, forms: String| TopologyError::Notation { text, forms };
    let _: fn(String) -> TopologyError = TopologyError::Malformed;
    let _ =
        |what: &'static str, size: u64, limit: u64| TopologyError::TooLarge { what, size, limit };
    implements! { TopologyError: Clone, Debug, Display, Eq, Error, PartialEq, Send, Sync }
}

fn the_subspace() {
    implements! { Subspace: Clone, Debug, Default, Eq, PartialEq, Send, Sync }
    let _: fn(&mut Subspace, u64) -> bool = Subspace::insert;
    let _: fn(&Subspace, u64) -> u64 = Subspace::reduce;
    let _: fn(&Subspace) -> u64 = Subspace::pivots;
    let _: fn(&Subspace) -> &[u64] = Subspace::basis;
    let _: fn(&Subspace) -> u64 = Subspace::size;
    fn span(vectors: impl IntoIterator<Item = u64>) -> Subspace {
        Subspace::span(vectors)
    }
    fn members(this: &Subspace) -> impl Iterator<Item = u64> + '_ {
        Subspace::members(this)
    }
}

fn the_cayley() {
    implements! { dyn Cayley: Cayley, Send, Sync }
    struct Least;
    impl Cayley for Least {
        fn relative(&self, _: Node, _: Node) -> Node {
            unimplemented!()
        }
        fn compose(&self, _: Node, _: Node) -> Node {
            unimplemented!()
        }
    }
}

fn the_topology() {
    implements! { dyn Topology: Topology, Any, Debug, Send, Sync }
    #[derive(Debug)]
    struct Least;
    impl Topology for Least {
        fn nodes(&self) -> u64 {
            unimplemented!()
        }
        fn ports(&self) -> u16 {
            unimplemented!()
        }
        fn neighbor(&self, _: Node, _: Port) -> Option<Node> {
            unimplemented!()
        }
    }
    #[derive(Debug)]
    struct Most;
    impl Topology for Most {
        fn nodes(&self) -> u64 {
            unimplemented!()
        }
        fn ports(&self) -> u16 {
            unimplemented!()
        }
        fn neighbor(&self, _: Node, _: Port) -> Option<Node> {
            unimplemented!()
        }
        fn layout(&self) -> Layout {
            unimplemented!()
        }
        fn xor_symmetries(&self) -> u64 {
            unimplemented!()
        }
        fn cayley(&self) -> Option<&dyn Cayley> {
            unimplemented!()
        }
        fn distance(&self, _: Node, _: Node) -> Option<u32> {
            unimplemented!()
        }
        fn nodes_by_distance(&self) -> Option<Vec<u64>> {
            unimplemented!()
        }
        fn links(&self) -> u64 {
            unimplemented!()
        }
        fn links_across(&self, _: u32) -> u64 {
            unimplemented!()
        }
    }
}

fn functions_and_constants() {
    let _: u64 = MAX_TABLE_NODES;
    let _: [u64; 6] = LOWER_HALVES;
    let _: fn(u32, u32) -> u64 = binomial;
    let _: fn(&[u64], u64) -> u64 = combine;
    let _: fn(u64, u64) -> u64 = deposit;
    let _: fn(u64, u64) -> u64 = extract;
    let _: fn(u64) -> u64 = gray;
    let _: fn(u64) -> u64 = gray_rank;
    let _: fn(u32) -> u64 = low;
    let _: fn(u64, u64) -> u64 = xor_positions;
    fn call_ones(mask: u64) -> impl Iterator<Item = u32> + Clone {
        ones(mask)
    }
}
