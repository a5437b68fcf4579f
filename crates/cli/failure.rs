//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use cubenet_experiment::{Error, InputError, PointError};
use cubenet_formats::FormatError;
use cubenet_topology::TopologyError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    /// A valid question whose answer is no.
    #[error("{0}")]
    No(String),
    #[error("error: {0}")]
    Bad(String),
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub(crate) fn bad(error: impl Display) -> Self {
        Self::Bad(error.to_string())
    }

    pub(crate) fn report(self) -> ExitCode {
        let status = match &self {
            // Whoever closed the pipe has seen all that they wanted.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::No(_) => 1,
            Self::Bad(_) | Self::Output(_) => 2,
        };
        diagnose(self);
        ExitCode::from(status)
    }
}

/// A line on standard error. `eprintln!` would panic if that is closed.
pub(crate) fn diagnose(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

macro_rules! bad_input {
    ($($type:ty),*) => {$(
        impl From<$type> for Failure {
            fn from(error: $type) -> Self {
                Self::bad(error)
            }
        }
    )*};
}

bad_input!(Error, InputError, PointError, TopologyError, FormatError);
