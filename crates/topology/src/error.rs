//! What can go wrong with a network.

use thiserror::Error;

/// An invalid network, address or request.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum TopologyError {
    /// A size parameter is outside its range.
    #[error("{parameter} = {value} is out of range for {kind}: use {min} to {max}")]
    Parameter {
        /// The kind of network.
        kind: &'static str,
        /// The parameter's name.
        parameter: &'static str,
        /// What was given.
        value: u32,
        /// The least valid value.
        min: u32,
        /// The greatest valid value.
        max: u32,
    },
    /// An address is past the last node.
    #[error("there is no node {address}: addresses run from 0 to {}", nodes.saturating_sub(1))]
    NoSuchNode {
        /// The address.
        address: u64,
        /// The size of the network.
        nodes: u64,
    },
    /// A switch stands where only a processor can.
    #[error("node {address} is a switch: the processors are 0 to {}", processors.saturating_sub(1))]
    Switch {
        /// The address.
        address: u64,
        /// The number of processors.
        processors: u64,
    },
    /// Text is not an address.
    #[error("`{text}` is not a node: write {forms}")]
    Notation {
        /// What was given.
        text: String,
        /// The notations that the network takes.
        forms: String,
    },
    /// Links that do not make a network.
    #[error("{0}")]
    Malformed(String),
    /// The answer needs a table that would be too large.
    #[error(
        "{what} needs a table of {size} entries, and the limit is {limit}: use a smaller network"
    )]
    TooLarge {
        /// What was asked for.
        what: &'static str,
        /// The entries needed.
        size: u64,
        /// The most entries allowed.
        limit: u64,
    },
}

impl TopologyError {
    pub(crate) fn check_parameter(
        kind: &'static str,
        parameter: &'static str,
        value: u32,
        (min, max): (u32, u32),
    ) -> Result<(), Self> {
        if (min..=max).contains(&value) {
            return Ok(());
        }
        Err(Self::Parameter { kind, parameter, value, min, max })
    }

    pub(crate) fn check_nodes(kind: &str, nodes: u64, limit: u64) -> Result<(), Self> {
        let problem = || {
            Self::Malformed(format!("a {kind} may have at most {limit} nodes: use a smaller one"))
        };
        if nodes <= limit { Ok(()) } else { Err(problem()) }
    }

    pub(crate) fn check_size(what: &'static str, size: u64, limit: u64) -> Result<(), Self> {
        if size <= limit {
            return Ok(());
        }
        Err(Self::TooLarge { what, size, limit })
    }
}
