//! Processor allocation: which free nodes serve a request.
//!
//! An [`Allocator`] only searches. A [`Machine`] keeps track of what is busy, and checks every
//! answer. A [`placement`] gets the sources and the destinations of one task from a machine.
//!
//! ```
//! use cubenet_allocation::{Aligned, Machine};
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let network = Network::new(Hhc::perfect(2)?);
//! let mut machine = Machine::new(&network, Box::new(Aligned::gcs(&network)?));
//! let group = machine.allocate(8)?.expect("the machine is empty");
//! assert_eq!(group.nodes().collect::<Vec<_>>(), [0, 1, 2, 3, 12, 13, 14, 15].map(Node));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aligned;
mod allocator;
mod busy;
mod cross;
pub mod cube;
mod error;
mod extra_gcs;
mod faults;
mod group;
mod least_load;
mod machine;
mod occupancy;
pub mod parallel;
pub mod placement;
mod random;
mod recognition;
mod subcube;

pub use aligned::Aligned;
pub use allocator::{Allocator, SearchCost};
pub use busy::{BusyUnit, draw_busy};
pub use cross::{cross_basis, cross_masks};
pub use error::AllocationError;
pub use extra_gcs::{ExtraGcs, Stage};
pub use faults::{with_random_faulty_links, with_random_faulty_nodes};
pub use group::{Group, GroupKind};
pub use least_load::LeastLoad;
pub use machine::Machine;
pub use occupancy::Occupancy;
pub use random::{RandomGroups, random_words};
pub use recognition::{recognized, subcube_count};
pub use subcube::Subcube;

/// The most processors in one group.
pub const MAX_GROUP: u64 = 1 << 24;
