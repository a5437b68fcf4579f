//! What can go wrong with a file.

use thiserror::Error;

/// A file that cannot be read or written. The caller knows its name, and adds it.
#[derive(Debug, Error)]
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
}

impl FormatError {
    /// A problem on one line. Line 0 stands for a place that has none.
    pub fn at(line: u64, problem: impl ToString) -> Self {
        if line == 0 {
            return Self::invalid(problem);
        }
        Self::Line { line, problem: problem.to_string() }
    }

    /// A problem with the input as a whole.
    pub fn invalid(problem: impl ToString) -> Self {
        Self::Invalid(problem.to_string())
    }

    /// A file of more than `limit` bytes.
    pub fn too_large(limit: u64) -> Self {
        Self::Invalid(format!("it is larger than the limit of {} MiB", limit >> 20))
    }
}
