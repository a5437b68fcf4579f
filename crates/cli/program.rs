//! The command line as one function, so that a program with its own plugins can offer it too.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use cubenet_experiment::Registry;

use crate::arguments;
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
