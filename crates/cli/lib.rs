//! Exact simulation of hypercube, hierarchical hypercube and dual-cube networks.
//!
//! This crate gathers the libraries under one name, and holds the command line. A program that adds
//! its own plugins to a [`Registry`] and calls [`main`] gets every command with them.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let registry = cubenet::Registry::builtin();
//!     cubenet::main(registry)
//! }
//! ```

mod arguments;
mod commands;
mod failure;
mod interruption;
mod job_scripts;
mod outcome;
mod progress;
mod table;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
pub use cubenet_allocation as allocation;
pub use cubenet_experiment as experiment;
pub use cubenet_experiment::Registry;
pub use cubenet_formats as formats;
pub use cubenet_plot as plot;
pub use cubenet_report as report;
pub use cubenet_routing as routing;
pub use cubenet_simulation as simulation;
pub use cubenet_topology as topology;

use crate::failure::Failure;

/// Runs the command line. The status is 0 for success, 1 for the answer no, and 2 for bad input.
pub fn main(registry: Registry) -> ExitCode {
    let command = arguments::Arguments::parse().command;
    let mut out = io::BufWriter::new(io::stdout());
    let result =
        registry.check().map_err(Failure::from).and_then(|()| command.run(&registry, &mut out));
    let flushed = out.flush().map_err(Failure::from);
    result.and(flushed).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
