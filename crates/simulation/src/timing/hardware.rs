//! How fast the links of a network are.

use cubenet_topology::{LinkKind, Network, Node};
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

    /// The speed of an external link, or of any other, unless it has one of its own.
    pub fn speed(&self, is_external: bool) -> LinkSpeed {
        if is_external { self.external } else { self.internal }
    }

    /// The speed of the link between two neighbours.
    pub fn link(&self, network: &Network, (from, to): (Node, Node)) -> LinkSpeed {
        self.of_kind(network.link_kind(from, to))
    }

    /// The speeds that the links of a network have. One may be listed twice.
    pub fn speeds(&self, network: &Network) -> Vec<LinkSpeed> {
        network.link_kinds().into_iter().map(|kind| self.of_kind(kind)).collect()
    }

    fn of_kind(&self, LinkKind { is_external, speed: own }: LinkKind) -> LinkSpeed {
        let usual = self.speed(is_external);
        LinkSpeed {
            bandwidth: own.bandwidth_or(usual.bandwidth),
            latency: own.latency.unwrap_or(usual.latency),
        }
    }

    /// The highest bandwidth and the least latency of any link.
    pub fn fastest(&self, network: &Network) -> LinkSpeed {
        let better = |a: LinkSpeed, b: LinkSpeed| LinkSpeed {
            bandwidth: a.bandwidth.max(b.bandwidth),
            latency: a.latency.min(b.latency),
        };
        self.speeds(network).into_iter().reduce(better).unwrap_or(self.internal)
    }

    /// The seconds that a sender is busy with each transfer.
    pub fn overhead(&self) -> f64 {
        self.overhead
    }

    /// The seconds that a transfer takes over one link that it has to itself.
    pub fn hop_seconds(&self, speed: LinkSpeed, bytes: f64) -> f64 {
        self.overhead + speed.latency + bytes / speed.bandwidth
    }
}
