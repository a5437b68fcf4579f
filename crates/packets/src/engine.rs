//! What a run asks of an engine, and the counts that every engine keeps.

use cubenet_topology::Node;

use super::shared::Shared;
use super::source::Source;
use super::{PacketsError, PacketsReport, Step};

// The flags of a flit.
pub(super) const HEAD: u8 = 1;
pub(super) const TAIL: u8 = 2;
pub(super) const MEASURED: u8 = 4;
pub(super) const WATCHED: u8 = 8;

/// Moves flits through routers.
pub(super) trait Engine {
    /// One cycle. New packets start only while `injecting`.
    fn step(&mut self, now: u32, injecting: bool) -> Result<(), PacketsError>;

    fn sources(&self) -> impl Iterator<Item = &Source>;

    /// One for each part of the network that counts by itself.
    fn tallies(&self) -> impl Iterator<Item = &Tally>;

    /// The flits that have crossed each directed link between routers, if any have.
    fn link_flits(&self) -> Vec<(Node, Node, u64)>;
}

/// The counts of a run so far.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) report: PacketsReport,
    /// The last cycle in which a flit moved.
    pub(super) last_move: u32,
    pub(super) measured_sent: u64,
    pub(super) measured_arrived: u64,
    /// The measured packets by their latency. Only long latencies go straight into the report's map.
    short_latencies: Vec<u64>,
    has_watched: bool,
}

impl Tally {
    pub(super) fn new() -> Self {
        Self { short_latencies: vec![0; 1024], ..Self::default() }
    }

    /// Counts a packet that leaves its source, and gives the flags that all its flits have.
    #[inline]
    pub(super) fn begin(
        &mut self,
        shared: &Shared,
        source: Node,
        created: u32,
        measured: bool,
        now: u32,
    ) -> u8 {
        self.measured_sent += u64::from(measured);
        self.report.source_waits += u64::from(measured) * u64::from(now - created);
        if shared.config.watch == Some(source)
            && measured
            && !std::mem::replace(&mut self.has_watched, true)
        {
            self.watch(created, source, "created");
            self.watch(now, source, "injected");
            return MEASURED | WATCHED;
        }
        MEASURED * u8::from(measured)
    }

    #[cold]
    pub(super) fn watch(&mut self, cycle: u32, node: Node, event: &'static str) {
        self.report.trail.push(Step { cycle, node, event });
    }

    /// Counts flits that are neither heads nor tails, and will reach their sinks in the cycle `arrival`.
    #[inline(always)]
    pub(super) fn deliver_flits(&mut self, shared: &Shared, flits: u64, arrival: u32) {
        let report = &mut self.report;
        report.flits_delivered += flits;
        report.flits_accepted += flits * u64::from(shared.window.contains(&arrival));
        report.last_arrival = report.last_arrival.max(if flits > 0 { arrival } else { 0 });
    }

    /// Counts a flit that will reach its sink in the cycle `arrival`.
    #[inline(always)]
    pub(super) fn deliver(
        &mut self,
        shared: &Shared,
        flags: u8,
        created: u32,
        hops: u16,
        arrival: u32,
    ) {
        self.deliver_flits(shared, 1, arrival);
        let report = &mut self.report;
        if flags & (TAIL | MEASURED) == TAIL | MEASURED {
            let latency = arrival - created;
            *self
                .short_latencies
                .get_mut(latency as usize)
                .unwrap_or_else(|| report.latencies.entry(latency).or_default()) += 1;
            self.measured_arrived += 1;
        }
        if flags & (HEAD | MEASURED) == HEAD | MEASURED {
            report.hops += u64::from(hops);
        }
    }

    pub(super) fn add_to(&self, all: &mut PacketsReport) {
        let own = &self.report;
        let short = (0..).zip(&self.short_latencies).filter(|&(_, &count)| count > 0);
        for (latency, count) in
            short.chain(own.latencies.iter().map(|(&latency, count)| (latency, count)))
        {
            *all.latencies.entry(latency).or_default() += count;
        }
        all.last_arrival = all.last_arrival.max(own.last_arrival);
        all.hops += own.hops;
        all.source_waits += own.source_waits;
        all.flits_accepted += own.flits_accepted;
        all.flits_injected += own.flits_injected;
        all.flits_delivered += own.flits_delivered;
        all.undeliverable += own.undeliverable;
        all.trail.extend(&own.trail);
    }
}
