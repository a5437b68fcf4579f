//! Physical time: links with a latency and a bandwidth, which flows share by max-min fairness.
//!
//! ```
//! use cubenet_simulation::timing::{Hardware, LinkSpeed};
//! use cubenet_verify::collective::{Transfer, TransferList};
//! use cubenet_topology::{Hypercube, Network, Node};
//!
//! let network = Network::new(Hypercube::new(2)?);
//! let mut list = TransferList::routed();
//! list.push(Transfer::new(0, Node(0), Node(3)), &[Node(1)], [0])?;
//! // Two links of 1 s each, and then 300 bytes at 100 bytes a second.
//! let hardware = Hardware::uniform(LinkSpeed::new(100.0, 1.0)?);
//! assert_eq!(hardware.seconds(&network, &list.finish(), &|_| 300.0, &|_, _| {}), 5.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod exchange;
mod flows;
mod hardware;
mod sharing;
mod steps;

pub use self::exchange::{ExchangeTransfers, Sides};
pub use self::hardware::{Hardware, HardwareError, LinkSpeed};
pub use self::sharing::{FlowId, LinkId, Sharing};
pub use self::steps::{Agenda, ChunkBytes, Course, Elapsed, Stage, rounded};
