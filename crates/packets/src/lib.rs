//! Flit-level simulation of input-queued wormhole routers with virtual channels and credits.
//!
//! There are two engines that give the same report. `plain.rs` is written for reading, so start there.
//! The one under `tuned/` is what [`Simulation::run`] uses.
//!
//! ```
//! use cubenet_routing::ECube;
//! use cubenet_packets::{Config, Discipline, Load, Routing, Simulation, Verdict};
//! use cubenet_packets::traffic::Uniform;
//! use cubenet_topology::{Hypercube, Network};
//!
//! let network = Network::new(Hypercube::new(4)?);
//! let router = ECube::new(&network)?;
//! let discipline = Discipline::usual(&network, &router)?;
//! let routing = Routing::new(&network, Some(&router), &discipline);
//! let simulation = Simulation::new(&routing, Config::default())?;
//! let report = simulation.run(Load::Steady { traffic: &Uniform::new(&network), load: 0.1 })?;
//! assert_eq!(report.verdict, Verdict::Stable);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census;
mod choice;
mod config;
mod deadlock;
mod dependencies;
mod discipline;
mod engine;
mod levels;
mod overload;
mod paths;
mod plain;
mod report;
mod routing;
mod rule;
mod run;
mod search;
mod shared;
mod shares;
mod source;
pub mod traffic;
mod tuned;

pub use choice::{Fit, Guard, Method, Mode, Request};
pub use config::{Config, Delays, Load, Timing};
use cubenet_routing::RouteError;
pub use deadlock::Channel;
pub use discipline::Discipline;
pub use report::{PacketsReport, Step, Verdict};
pub use routing::Routing;
pub use run::Simulation;
use thiserror::Error;

use crate::traffic::TrafficError;

/// The most virtual channels of a link.
pub const MAX_CHANNELS: u16 = 64;

/// A simulation that cannot start, or that a plugin broke.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum PacketsError {
    /// The routing has more classes than there are channels.
    #[error("this routing needs {needed} virtual channels to be free of deadlock, and has {given}")]
    TooFewChannels {
        /// The classes of the routing.
        needed: u16,
        /// The channels of the configuration.
        given: u16,
    },
    /// A setting is out of range, or the run is past a limit.
    #[error("{0}")]
    Invalid(String),
    /// A packet could not be routed.
    #[error(transparent)]
    Route(#[from] RouteError),
    /// The traffic pattern failed.
    #[error(transparent)]
    Traffic(#[from] TrafficError),
}

fn ensure(holds: bool, problem: impl FnOnce() -> String) -> Result<(), PacketsError> {
    if holds { Ok(()) } else { Err(PacketsError::Invalid(problem())) }
}
