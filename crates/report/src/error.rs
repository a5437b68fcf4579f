//! Why a picture could not be drawn.

use cubenet_plot::PlotError;

/// Why a picture or a player could not be made. Each message says what to change.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ReportError {
    /// The network has more nodes or links than can be shown.
    #[error("the network has {count} {what}, and the limit for showing it is {limit}")]
    TooLarge {
        /// `nodes` or `links`.
        what: &'static str,
        /// How many it has.
        count: u64,
        /// The most.
        limit: u64,
    },
    /// The picture asks for what the scene or the trace does not have.
    #[error("{0}")]
    Invalid(String),
    /// The figure would not be legible.
    #[error(transparent)]
    Plot(#[from] PlotError),
}

impl ReportError {
    pub(crate) fn limit(what: &'static str, count: u64, limit: u64) -> Result<(), Self> {
        if count > limit { Err(Self::TooLarge { what, count, limit }) } else { Ok(()) }
    }
}
