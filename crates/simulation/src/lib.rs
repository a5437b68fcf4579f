//! The simulations: exchanges in lock step, collectives in seconds, and streams of jobs.
//! Nothing here reads or writes a file. Each module opens with an example; this one
//! counts an exchange.
//!
//! ```
//! use cubenet_routing::ECube;
//! use cubenet_simulation::exchange::{Exchange, Schedule, Task, Xor};
//! use cubenet_topology::{Hypercube, Network, Node};
//!
//! let network = Network::new(Hypercube::new(3)?);
//! let (router, tasks) = (ECube::new(&network)?, [Task::among((0..8).map(Node).collect())?]);
//! let exchange = Exchange::new(&network, &router, &tasks)?;
//! assert_eq!(exchange.measure(&Xor.timetable(&exchange)?)?.collisions, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod collective;
pub mod conformance;
pub mod exchange;
pub mod jobs;
pub mod mapping;
pub mod program;
pub mod timing;

pub use cubenet_topology::Progress;
