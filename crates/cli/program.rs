//! The command line as one function, so that a program with its own plugins can offer it too.

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::experiment::Registry;
use clap::Parser;

use crate::arguments::Arguments;
use crate::failure::Failure;

/// Runs the command line. The status is 0 for success, 1 for the answer no, and 2 for bad input.
pub fn main(registry: Registry) -> ExitCode {
    let done = run(&registry, Arguments::parse(), &mut io::BufWriter::new(io::stdout()));
    done.map_or_else(Failure::report, |()| 0).into()
}

/// Runs one command, given the words after the program's name. Its notes go to standard error.
pub fn execute(
    registry: &Registry,
    words: Vec<OsString>,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    match Arguments::try_parse_from(["cubenet".into()].into_iter().chain(words)) {
        Ok(arguments) => run(registry, arguments, out),
        Err(usage) if usage.use_stderr() => {
            Err(Failure::bad(usage.to_string().trim_start_matches("error: ").trim_end()))
        }
        Err(help) => Ok(write!(out, "{help}").and_then(|()| out.flush())?),
    }
}

fn run(registry: &Registry, arguments: Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let result =
        registry.check().map_err(Failure::from).and_then(|()| arguments.command.run(registry, out));
    let flushed = out.flush().map_err(Failure::from);
    result.and(flushed)
}
