//! What can go wrong with a file.

use cubenet_simulation::exchange::ExchangeError;
use cubenet_topology::TopologyError;
use thiserror::Error;

/// A file that cannot be read or written. The caller knows its name, and adds it.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// Something on one line is wrong.
    #[error("line {line}: {problem}")]
    Line {
        /// The line, from 1.
        line: u64,
        /// What is wrong, and what would work.
        problem: String,
    },
    /// The input as a whole is wrong.
    #[error("{0}")]
    Invalid(String),
    /// An address is not one of the network.
    #[error(transparent)]
    Topology(#[from] TopologyError),
    /// The exchange to be written cannot be worked out.
    #[error(transparent)]
    Exchange(#[from] ExchangeError),
}

impl FormatError {
    /// A problem on one line.
    pub fn at(line: u64, problem: impl ToString) -> Self {
        Self::Line { line, problem: problem.to_string() }
    }

    /// A file of more than `limit` bytes.
    pub fn too_large(limit: u64) -> Self {
        Self::Invalid(format!("it is larger than the limit of {} MB", limit >> 20))
    }
}
