//! The parts that plugins play. A name is unique only within its role.

use std::fmt;

/// The part that a plugin plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A kind of network.
    Topology,
    /// A way to choose paths.
    Router,
    /// A way to choose processors.
    Allocator,
    /// A way to time the messages of an exchange.
    Schedule,
    /// A traffic pattern.
    Traffic,
    /// A job scheduler.
    Scheduler,
    /// A stream of jobs.
    Workload,
    /// A kind of experiment.
    Experiment,
    /// A way to do a collective.
    Algorithm,
    /// A way to give ranks to the processors of a group.
    Mapping,
}

impl Role {
    /// Every role.
    pub const ALL: &[Self] = &[
        Self::Topology,
        Self::Router,
        Self::Allocator,
        Self::Schedule,
        Self::Algorithm,
        Self::Mapping,
        Self::Traffic,
        Self::Scheduler,
        Self::Workload,
        Self::Experiment,
    ];

    /// The role as a noun.
    pub fn name(self) -> &'static str {
        match self {
            Self::Topology => "topology",
            Self::Router => "router",
            Self::Allocator => "allocator",
            Self::Schedule => "schedule",
            Self::Algorithm => "algorithm",
            Self::Mapping => "mapping",
            Self::Traffic => "traffic",
            Self::Scheduler => "scheduler",
            Self::Workload => "workload",
            Self::Experiment => "experiment",
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
