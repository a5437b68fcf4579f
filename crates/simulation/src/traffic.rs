//! Traffic patterns: where each node sends.

use cubenet_topology::bits::low;
use cubenet_topology::{Network, Node};
use thiserror::Error;

/// A pattern that does not suit the network, or a script that went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct TrafficError(pub String);

/// Chooses the destination of a message.
pub trait Traffic: Send + Sync {
    /// Where `source` sends. `draw` is 64 random bits if [`is_random`](Self::is_random), otherwise 0.
    fn destination(&self, source: Node, draw: u64) -> Result<Node, TrafficError>;

    /// Whether it looks at `draw`.
    fn is_random(&self) -> bool {
        false
    }
}

/// Any node, the sender included, with equal chance.
#[derive(Clone, Copy, Debug)]
pub struct Uniform(u64);

impl Uniform {
    /// Over the nodes of a network.
    pub fn new(network: &Network) -> Self {
        Self(network.nodes())
    }
}

impl Traffic for Uniform {
    fn destination(&self, _: Node, draw: u64) -> Result<Node, TrafficError> {
        Ok(Node(((u128::from(draw) * u128::from(self.0)) >> 64) as u64))
    }

    fn is_random(&self) -> bool {
        true
    }
}

/// A rearrangement of the address bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BitRule {
    /// Flips them all.
    Complement,
    /// Reads them backward.
    Reverse,
    /// Swaps the two halves.
    Transpose,
    /// Rotates them left by one.
    Shuffle,
}

/// A [`BitRule`] on a network of 2^n nodes.
#[derive(Clone, Copy, Debug)]
pub struct BitPattern {
    rule: BitRule,
    n: u32,
}

impl BitPattern {
    /// Fails unless the network has 2^n nodes, with n even for a transpose.
    pub fn new(network: &Network, rule: BitRule) -> Result<Self, TrafficError> {
        let n = network.address_bits();
        if n == 0 || !network.nodes().is_power_of_two() || rule == BitRule::Transpose && n % 2 == 1
        {
            return Err(TrafficError(
                "this pattern needs a network of 2^n nodes, with n even for transpose".to_owned(),
            ));
        }
        Ok(Self { rule, n })
    }
}

impl Traffic for BitPattern {
    fn destination(&self, Node(source): Node, _: u64) -> Result<Node, TrafficError> {
        let rotated = |by: u32| source << by | source >> (self.n - by);
        let address = match self.rule {
            BitRule::Complement => !source,
            BitRule::Reverse => source.reverse_bits() >> (64 - self.n),
            BitRule::Transpose => rotated(self.n / 2),
            BitRule::Shuffle => rotated(1),
        };
        Ok(Node(address & low(self.n)))
    }
}
