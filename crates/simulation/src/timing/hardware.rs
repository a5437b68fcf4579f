//! How fast the links of a network are.

use cubenet_topology::{Network, Node};
use thiserror::Error;

/// A speed or a delay that no hardware has.
#[derive(Clone, Copy, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum HardwareError {
    /// It is out of range.
    #[error("a bandwidth must be from 0.001 to 1e18 bytes a second, and not {0}")]
    Bandwidth(f64),
    /// It is out of range.
    #[error("a latency or an overhead must be from 0 to 1e9 seconds, and not {0}")]
    Delay(f64),
}

fn delay(seconds: f64) -> Result<f64, HardwareError> {
    if (0.0..=1e9).contains(&seconds) { Ok(seconds) } else { Err(HardwareError::Delay(seconds)) }
}

/// The speed of a link in each of its directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LinkSpeed {
    bandwidth: f64,
    latency: f64,
}

impl LinkSpeed {
    /// From bytes a second, and seconds.
    pub fn new(bandwidth: f64, latency: f64) -> Result<Self, HardwareError> {
        if !(1e-3..=1e18).contains(&bandwidth) {
            return Err(HardwareError::Bandwidth(bandwidth));
        }
        Ok(Self { bandwidth, latency: delay(latency)? })
    }

    /// Bytes a second.
    pub fn bandwidth(self) -> f64 {
        self.bandwidth
    }

    /// The seconds that it adds before a transfer flows.
    pub fn latency(self) -> f64 {
        self.latency
    }
}

/// The speeds of internal and external links, and what a sender spends on each transfer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hardware {
    internal: LinkSpeed,
    external: LinkSpeed,
    overhead: f64,
    injection: Option<f64>,
}

impl Hardware {
    /// `external` is for the links between clusters or groups, and `overhead` is in seconds.
    pub fn new(
        internal: LinkSpeed,
        external: LinkSpeed,
        overhead: f64,
    ) -> Result<Self, HardwareError> {
        Ok(Self { internal, external, overhead: delay(overhead)?, injection: None })
    }

    /// Limits the bytes a second that a processor sends over all its links, and those that it receives.
    pub fn with_injection(self, bandwidth: f64) -> Result<Self, HardwareError> {
        Ok(Self { injection: Some(LinkSpeed::new(bandwidth, 0.0)?.bandwidth), ..self })
    }

    /// That limit at a node. A switch has none.
    pub fn injection(&self, network: &Network, node: Node) -> Option<f64> {
        self.injection.filter(|_| node.0 < network.processors())
    }

    /// All links alike, and no overhead.
    pub fn uniform(speed: LinkSpeed) -> Self {
        Self { internal: speed, external: speed, overhead: 0.0, injection: None }
    }

    /// The speed of an external link, or of any other.
    pub fn speed(&self, is_external: bool) -> LinkSpeed {
        if is_external { self.external } else { self.internal }
    }

    /// The speed of the link between two neighbours.
    pub fn link(&self, network: &Network, (from, to): (Node, Node)) -> LinkSpeed {
        self.speed(network.topology().is_external(from, to))
    }

    /// The seconds that a sender is busy with each transfer.
    pub fn overhead(&self) -> f64 {
        self.overhead
    }

    /// The seconds that a transfer takes over one link that it has to itself.
    pub fn hop_seconds(&self, is_external: bool, bytes: f64) -> f64 {
        let speed = self.speed(is_external);
        self.overhead + speed.latency + bytes / speed.bandwidth
    }
}
