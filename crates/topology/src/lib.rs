//! Interconnection networks: addresses, ports, symmetry and exact distances.
//!
//! Links are computed from addresses, so a network costs no memory until something needs a table.
//!
//! ```
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let network = Network::new(Hhc::perfect(3)?);
//! assert_eq!(network.nodes(), 2048);
//! assert_eq!(network.metric()?.distance(Node(4), Node(122)), Some(8));
//! # Ok::<(), cubenet_topology::TopologyError>(())
//! ```

mod address;
mod arcs;
mod bisection;
pub mod bits;
mod error;
mod field;
mod flood;
mod graph;
mod network;
mod profile;
mod tabulated;
mod throughput;
mod topology;
mod visit;

pub use address::{Node, Port};
pub use bisection::{Bisection, cheapest_halves};
pub use error::TopologyError;
pub use network::{Descent, Faults, LinkKind, Metric, Network, OwnSpeed};
pub use profile::DistanceProfile;
pub use tabulated::Tabulated;
pub use throughput::{Capacities, Throughput};
pub use topology::{Cayley, Dragonfly, DualCube, FatTree, Grid, Hhc, Hypercube, Layout, Topology};
pub use visit::Link;

/// The most nodes that are ever visited one by one, for a distance table or a graph view.
pub const MAX_TABLE_NODES: u64 = 1 << 24;
/// The most nodes times ports of a table with an entry for each.
const MAX_TABLE_PORTS: u64 = 1 << 26;

/// Receives the work done and the work in all, from any thread, while something long runs.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);
