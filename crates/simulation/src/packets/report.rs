//! What a run of the packet engine reports: its verdict, the latencies, and the flits on each link.

use std::collections::BTreeMap;

use cubenet_topology::Node;

/// How a run ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The network took what was offered.
    #[default]
    Stable,
    /// Fewer flits arrived than were created, so there is no steady latency.
    Saturated,
    /// Flits were left in the network, and none could move.
    Deadlocked,
}

impl Verdict {
    /// The name in results.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Saturated => "saturated",
            Self::Deadlocked => "deadlocked",
        }
    }
}

/// One event in the life of the watched packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Step {
    /// When.
    pub cycle: u32,
    /// Where.
    pub node: Node,
    /// What happened to its head or, for `delivered`, to its tail.
    pub event: &'static str,
}

/// Counts of a run. All are whole numbers, so they do not depend on the number of threads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PacketsReport {
    /// How it ended.
    pub verdict: Verdict,
    /// The cycles simulated, until the network was empty or stuck.
    pub cycles: u32,
    /// When the last flit arrived.
    pub last_arrival: u32,
    /// The measured packets that arrived, by their latency, source queueing included.
    pub latencies: BTreeMap<u32, u64>,
    /// The links that those packets crossed.
    pub hops: u64,
    /// Flits created while measuring.
    pub flits_offered: u64,
    /// Flits that arrived while measuring.
    pub flits_accepted: u64,
    /// Flits that entered the network in the whole run.
    pub flits_injected: u64,
    /// Flits that left it in the whole run.
    pub flits_delivered: u64,
    /// Crossings of a link by a flit in the whole run.
    pub flit_hops: u64,
    /// The same for each directed link between routers that has any, ascending.
    pub link_flits: Vec<(Node, Node, u64)>,
    /// Measured packets that were not sent, because faults leave them no path.
    pub undeliverable: u64,
    /// The life of the watched packet.
    pub trail: Vec<Step>,
}

impl PacketsReport {
    /// The measured packets that arrived.
    pub fn packets(&self) -> u64 {
        self.latencies.values().sum()
    }

    /// The mean latency; `None` unless the run was stable and measured a packet.
    pub fn mean_latency(&self) -> Option<f64> {
        let total: u128 = self
            .latencies
            .iter()
            .map(|(&latency, &count)| u128::from(latency) * u128::from(count))
            .sum();
        (self.verdict == Verdict::Stable && self.packets() > 0)
            .then(|| total as f64 / self.packets() as f64)
    }

    /// The least latency that `percent` of the packets do not exceed; `None` as for the mean.
    pub fn percentile(&self, percent: u64) -> Option<u32> {
        let (wanted, mut seen) = (self.packets().saturating_mul(percent).div_ceil(100), 0);
        let reached = self.latencies.iter().find(|&(_, count)| {
            seen += count;
            seen >= wanted
        });
        reached.filter(|_| self.verdict == Verdict::Stable).map(|(&latency, _)| latency)
    }
}
