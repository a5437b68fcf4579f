//! Why a checked setting still cannot be read.

use thiserror::Error;

/// A setting that a plugin asked for, and cannot have.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum SettingError {
    /// It is missing or of another type, or its file holds something else.
    #[error("{reason}")]
    Unfit {
        /// What is wrong.
        reason: String,
        /// The setting to point at.
        key: Option<String>,
    },
    /// The plugin or the machine went wrong.
    #[error("{0}")]
    Failed(String),
}
