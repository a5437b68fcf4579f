//! Exact simulation of hypercube, hierarchical hypercube and dual-cube networks.
//!
//! This crate is the one boundary of the library. The crates behind it change freely.
//!
//! The example takes 8 processors of a hierarchical
//! hypercube in two ways, lets each send a message to all, and counts the collisions.
//!
//! ```
//! use cubenet::allocation::{Aligned, Machine};
//! use cubenet::routing::{Direction, Dsp};
//! use cubenet::simulation::exchange::{Exchange, Schedule, Task, Xor};
//! use cubenet::topology::{Hhc, Network, Node};
//!
//! let network = Network::new(Hhc::perfect(2)?);
//! let router = Dsp::new(&network, Direction::BySource)?;
//! let collisions = |allocator: Aligned| -> Result<u64, Box<dyn std::error::Error>> {
//!     let group = Machine::new(&network, Box::new(allocator)).find(8)?.ok_or("no room")?;
//!     let nodes: Vec<Node> = group.nodes().collect();
//!     let tasks = [Task::new(nodes.clone(), nodes)?];
//!     let exchange = Exchange::new(&network, &router, &tasks)?;
//!     Ok(exchange.measure(&Xor.timetable(&exchange)?)?.collisions)
//! };
//! assert_eq!(collisions(Aligned::gcs(&network)?)?, 0);
//! println!("a block has {} collisions", collisions(Aligned::block(&network))?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`experiment::Study`] runs a whole sweep. A program that adds its own plugins to a [`Registry`] and
//! calls `cubenet::main` with it gets every command with them.
//!
//! The features `cli`, `draw` and `script` are on by default. Without them the crate has no command
//! line, draws no figures and runs no scripts, and builds much faster.

#[cfg(feature = "cli")]
mod arguments;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod failure;
#[cfg(feature = "cli")]
mod interruption;
#[cfg(feature = "cli")]
mod job_scripts;
#[cfg(feature = "cli")]
mod outcome;
#[cfg(feature = "cli")]
mod program;
#[cfg(feature = "cli")]
mod progress;
#[cfg(feature = "cli")]
mod terminal;

pub mod experiment;

pub use cubenet_allocation as allocation;
pub use cubenet_packets as packets;
pub use cubenet_routing as routing;
pub use cubenet_study::Registry;
pub use cubenet_topology as topology;

/// Exchanges, collectives, job streams, and the traffic that packets follow.
pub mod simulation {
    pub use cubenet_packets::traffic;
    pub use cubenet_simulation::*;
}

#[cfg(feature = "cli")]
pub use {
    failure::Failure,
    program::{execute, main},
};

/// The Rust of the manual is what plugins may rely on, so it is compiled and run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/plugins.md")]
struct Manual;
