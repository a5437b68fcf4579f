//! The steps of a schedule over single links.

/// A schedule in which a link carries one chunk at a time.
#[derive(Clone, Copy, Debug)]
pub(super) struct Steps {
    pub(super) count: u64,
    /// A lower bound on them that was proved on the way.
    pub(super) proved: u64,
    /// The steps that it allows for each hop.
    pub(super) spans: Spans,
}

/// A rule that rounds the time of each hop to whole steps.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spans {
    /// The seconds of a step.
    pub(super) step: f64,
    pub(super) rounds_up: bool,
    /// The steps of the slowest hop.
    pub(super) longest: u16,
}

impl Spans {
    /// Every hop takes one step.
    pub(super) const EVEN: Self = Self { step: f64::INFINITY, rounds_up: false, longest: 1 };
}
