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
pub mod bits;
mod detour;
mod dual_cube;
mod error;
mod faults;
mod field;
mod flood;
mod graph;
mod hhc;
mod hypercube;
mod metric;
mod network;
mod notation;
mod profile;
mod tabulated;
mod topology;

pub use address::{Node, Port};
pub use dual_cube::DualCube;
pub use error::TopologyError;
pub use faults::Faults;
pub use hhc::Hhc;
pub use hypercube::Hypercube;
pub use metric::{Descent, Metric};
pub use network::Network;
pub use profile::DistanceProfile;
pub use tabulated::Tabulated;
pub use topology::{Cayley, Layout, Topology};

/// The most nodes that are ever visited one by one, for a distance table or a graph view.
pub const MAX_TABLE_NODES: u64 = 1 << 24;
