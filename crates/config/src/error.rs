//! The error of one point. It can blame a key, so that the user is shown where that was written.

use thiserror::Error;

/// Why one point, or one plugin, has no result. The other points go on.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum PointError {
    /// The settings make no sense together, or are past a limit.
    #[error("{reason}")]
    Skipped {
        /// What is wrong, and what would work.
        reason: String,
        /// The setting to point at.
        key: Option<String>,
    },
    /// The question is valid and the answer is no: the allocator found nothing.
    #[error("{0}")]
    Refused(String),
    /// A plugin or the machine went wrong.
    #[error("{0}")]
    Failed(String),
}

impl PointError {
    /// Settings that make no sense together.
    pub fn skipped(reason: impl ToString) -> Self {
        Self::Skipped { reason: reason.to_string(), key: None }
    }

    /// Blames a setting, unless one is blamed already.
    pub fn about(mut self, setting: &str) -> Self {
        if let Self::Skipped { key: key @ None, .. } = &mut self {
            *key = Some(setting.to_owned());
        }
        self
    }

    /// The setting that is blamed, if one is.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Skipped { key, .. } => key.as_deref(),
            _ => None,
        }
    }
}
