//! What can go wrong with a request.

use cubenet_topology::{Node, TopologyError};
use thiserror::Error;

/// A request that makes no sense. A machine that is merely too busy is not an error.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum AllocationError {
    /// The allocator is defined for another kind or size of network.
    #[error("{allocator} allocates only on {needs}")]
    WrongNetwork {
        /// The allocator's name.
        allocator: &'static str,
        /// The networks that it works on.
        needs: String,
    },
    /// No group of this size could be served even on an empty machine.
    #[error("a group of {size} processors is not possible: {bound} allows 1 to {max}")]
    Size {
        /// The size asked for.
        size: u64,
        /// What sets the limit.
        bound: &'static str,
        /// The largest size.
        max: u64,
    },
    /// More processors would be drawn as busy than can be listed.
    #[error(
        "a busy fraction of {fraction} is more than {limit} processors, which is the limit: lower it"
    )]
    TooManyBusy {
        /// The share asked for.
        fraction: String,
        /// The most busy processors.
        limit: u64,
    },
    /// A generator of a span is zero, too wide, or the XOR of earlier ones.
    #[error("the generator {generator} {problem}")]
    Generator {
        /// The mask.
        generator: u64,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// A processor was given out while it was busy, or twice in one group.
    #[error("processor {0} is already busy")]
    Busy(Node),
    /// A processor was released while it was free.
    #[error("processor {0} is already free")]
    Free(Node),
    /// A plugin's own failure.
    #[error("{0}")]
    Other(String),
    /// An address is out of range.
    #[error(transparent)]
    Topology(#[from] TopologyError),
}

impl AllocationError {
    pub(crate) fn check_size(size: u64, bound: &'static str, max: u64) -> Result<(), Self> {
        if (1..=max).contains(&size) {
            return Ok(());
        }
        Err(Self::Size { size, bound, max })
    }
}
