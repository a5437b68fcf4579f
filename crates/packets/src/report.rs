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
    /// Some source created more than the network took, so there is no steady latency.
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
    /// The cycles that they waited in the queues of their sources.
    pub source_waits: u64,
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
    /// Packets of the whole run that were not sent, because faults leave them no path.
    pub undeliverable: u64,
    /// The life of the watched packet.
    pub trail: Vec<Step>,
}

impl PacketsReport {
    /// The measured packets that arrived.
    pub fn packets(&self) -> u64 {
        self.latencies.values().sum()
    }

    /// The mean over the measured packets of some total; `None` unless there were any, and all arrived in a
    /// stable run. Those that arrive in any other run are the lucky ones, with short paths.
    fn mean(&self, total: u128) -> Option<f64> {
        (self.is_complete() && self.packets() > 0).then(|| total as f64 / self.packets() as f64)
    }

    /// Whether the run was stable, and every packet had a path.
    pub fn is_complete(&self) -> bool {
        self.verdict == Verdict::Stable && self.undeliverable == 0
    }

    fn total_latency(&self) -> u128 {
        let cycles = |(&latency, &count): (&u32, &u64)| u128::from(latency) * u128::from(count);
        self.latencies.iter().map(cycles).sum()
    }

    /// The mean latency, if the run [is complete](Self::is_complete) and measured a packet.
    pub fn mean_latency(&self) -> Option<f64> {
        self.mean(self.total_latency())
    }

    /// The same without the wait at the source.
    pub fn mean_network_latency(&self) -> Option<f64> {
        self.mean(self.total_latency().saturating_sub(self.source_waits.into()))
    }

    /// Likewise the links between routers that a packet crossed.
    pub fn mean_hops(&self) -> Option<f64> {
        self.mean(self.hops.into())
    }

    /// The least latency that `percent` of the packets do not exceed; `None` as for the mean.
    pub fn percentile(&self, percent: u64) -> Option<u32> {
        let (wanted, mut seen) = (self.packets().saturating_mul(percent).div_ceil(100), 0);
        let reached = self.latencies.iter().find(|&(_, count)| {
            seen += count;
            seen >= wanted
        });
        reached.filter(|_| self.is_complete()).map(|(&latency, _)| latency)
    }
}
