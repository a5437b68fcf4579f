//! How a command ends when it does not succeed.

use std::fmt::Display;
use std::io::{self, Write};

use crate::experiment::{Error, InputError, PointError};
use cubenet_formats::FormatError;
use cubenet_topology::TopologyError;

/// Why a command did not succeed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// A valid question whose answer is no.
    #[error("{0}")]
    No(String),
    /// The input is bad.
    #[error("error: {0}")]
    Bad(String),
    /// The output is closed or full.
    #[error("error: cannot write the output: {0}")]
    Output(#[from] io::Error),
}

impl Failure {
    pub(crate) fn bad(error: impl Display) -> Self {
        Self::Bad(error.to_string())
    }

    /// Prints it on standard error, and gives the exit status.
    pub fn report(self) -> u8 {
        let status = match &self {
            // Whoever closed the pipe has seen all that they wanted.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return 0;
            }
            Self::No(_) => 1,
            Self::Bad(_) | Self::Output(_) => 2,
        };
        diagnose(self);
        status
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
