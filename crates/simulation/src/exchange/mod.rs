//! All-to-all personalized exchange (ATAPE): tasks, schedules, and the collisions that they cause.
//!
//! ```
//! use cubenet_routing::{Direction, Dsp};
//! use cubenet_simulation::exchange::{Exchange, Schedule, Task, Xor};
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let network = Network::new(Hhc::perfect(2)?);
//! let router = Dsp::new(&network, Direction::BySource)?;
//! let tasks = [Task::among((0..64).map(Node).collect())?];
//! let exchange = Exchange::new(&network, &router, &tasks)?;
//! let measures = exchange.measure(&Xor.timetable(&exchange)?)?;
//! assert_eq!((measures.collisions, measures.clocks), (896, 350));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bound;
mod count;
mod demand;
mod error;
mod flow;
mod measures;
mod numbering;
pub mod plain;
mod proof;
mod schedules;
mod setup;
mod symmetry;
mod task;
mod timetable;
mod trace;

pub use cubenet_verify::CollisionModel;
pub use error::ExchangeError;
pub use measures::{Collisions, Measures, Resource, RoundMeasures};
pub use schedules::{
    Matched, Optimized, Planned, Recorded, RoundTable, Shift, Translate, Xor, XorShared,
};
pub use setup::Exchange;
pub use task::{Sender, Task};
pub use timetable::{Flight, Plan, Proof, Rounds, Schedule, Timetable};
