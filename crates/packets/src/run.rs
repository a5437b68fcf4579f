//! One run of the packet engine: it warms up, measures, and drains, and then gives a verdict.

use cubenet_routing::RouteError;

use super::discipline::MAX_PORTS;
use super::engine::{Engine, Tally};
use super::overload;
use super::plain::Plain;
use super::shared::{Shared, hop_cycles, slowest_link};
use super::tuned::Tuned;
use super::{Config, Load, MAX_CHANNELS, PacketsError, PacketsReport, Routing, Verdict, ensure};
use crate::traffic::Traffic;
use cubenet_topology::Progress;

/// The most virtual channels of a whole network.
const MAX_VCS: u64 = 1 << 28;
/// The most nodes times cycles.
const MAX_NODE_CYCLES: u64 = 1 << 36;
const MAX_CYCLES: u64 = 1 << 30;

/// A routing and a configuration that suit each other.
pub struct Simulation<'a> {
    routing: &'a Routing<'a>,
    config: Config,
    vcs: u16,
    /// Told how many cycles are done.
    pub progress: Progress<'a>,
}

impl<'a> Simulation<'a> {
    /// Fails if the routing needs more channels, a setting is out of range, or the run is too large.
    pub fn new(routing: &'a Routing<'a>, config: Config) -> Result<Self, PacketsError> {
        let (network, needed) = (routing.paths.network, routing.classes());
        let vcs = config.virtual_channels.unwrap_or(needed.max(4));
        ensure(needed.max(vcs) <= MAX_CHANNELS, || {
            format!(
                "this needs {} virtual channels, and the limit is {MAX_CHANNELS}",
                needed.max(vcs)
            )
        })?;
        if vcs < needed {
            return Err(PacketsError::TooFewChannels { needed, given: vcs });
        }
        ensure(network.ports() <= MAX_PORTS, || {
            format!("a router may have at most {MAX_PORTS} links")
        })?;
        ensure(
            !routing.has_escape() || !routing.valiant && routing.paths.router.is_none(),
            || "an escape channel is only for minimal adaptive routing".to_owned(),
        )?;
        ensure(config.external_link_delay.is_none_or(|delay| (1..=1000).contains(&delay)), || {
            "the delay of an external link must be from 1 to 1000".to_owned()
        })?;
        ensure(
            config.buffer_flits > 0 && config.packet_flits > 0 && config.measure_cycles > 0,
            || "buffers, packets and the measurement cannot be empty".to_owned(),
        )?;
        ensure(config.delays.all().iter().all(|delay| (1..=100).contains(delay)), || {
            "each delay must be from 1 to 100".to_owned()
        })?;
        let total =
            network.nodes().saturating_mul((u64::from(network.ports()) + 1) * u64::from(vcs));
        ensure(total <= MAX_VCS, || {
            format!(
                "the network has {total} virtual channels, and the limit is {MAX_VCS}: use a smaller one"
            )
        })?;
        let cycles = [config.warmup_cycles, config.measure_cycles, config.drain_cycles]
            .map(u64::from)
            .iter()
            .sum::<u64>();
        ensure(cycles <= MAX_CYCLES && cycles * network.nodes() <= MAX_NODE_CYCLES, || {
            format!(
                "{cycles} cycles are past the limit of {MAX_CYCLES}, or of {MAX_NODE_CYCLES} nodes times cycles: shorten the run"
            )
        })?;
        config.watch.map(|node| network.processor(node.0)).transpose().map_err(RouteError::from)?;
        Ok(Self { routing, config, vcs, progress: &|_, _| {} })
    }

    /// The virtual channels of each link.
    pub fn virtual_channels(&self) -> u16 {
        self.vcs
    }

    /// If some links are slower than the rest, at least the cycles that any packet takes when it meets no
    /// other. A verdict is sound only if the warm-up and the drain are that long.
    pub fn slow_flight(&self) -> Option<u64> {
        let (network, config) = (self.routing.paths.network, &self.config);
        (slowest_link(network, config) > config.delays.link)
            .then(|| u64::from(self.routing.longest() + 2) * u64::from(hop_cycles(network, config)))
    }

    /// The highest load that is stable, by bisection: to within 1/128 or, below that load, to within
    /// a sixteenth of itself. A run that deadlocks or lacks a path ends the search, with its report.
    pub fn saturation_load(
        &self,
        traffic: &dyn Traffic,
    ) -> Result<Result<f64, PacketsReport>, PacketsError> {
        let (mut stable, mut saturated, mut load) = (0.0, 1.0, 1.0);
        let precision = |stable: f64| {
            if stable < 1.0 / 128.0 { (stable / 16.0).max(1e-7) } else { 1.0 / 128.0 }
        };
        while saturated - stable > precision(stable) {
            let report = self.run(Load::Steady { traffic, load })?;
            match report.verdict {
                _ if report.undeliverable > 0 => return Ok(Err(report)),
                Verdict::Deadlocked => return Ok(Err(report)),
                Verdict::Stable => stable = load,
                Verdict::Saturated => saturated = load,
            }
            load = (stable + saturated) / 2.0;
        }
        Ok(Ok(stable))
    }

    /// Runs on the current rayon pool, to the same result on any number of threads.
    ///
    /// At the end the sources stop and the network empties, so even a deadlock that holds only a few
    /// packets is found.
    pub fn run(&self, load: Load) -> Result<PacketsReport, PacketsError> {
        let shared = Shared::new(self.routing, &self.config, self.vcs.into(), load)?;
        match self.vcs {
            ..=4 => self.drive(&shared, Tuned::<4>::new(&shared)),
            5..=8 => self.drive(&shared, Tuned::<8>::new(&shared)),
            9..=16 => self.drive(&shared, Tuned::<16>::new(&shared)),
            17..=32 => self.drive(&shared, Tuned::<32>::new(&shared)),
            _ => self.drive(&shared, Tuned::<64>::new(&shared)),
        }
    }

    /// As [`run`](Self::run), and to the same report, but by the slow engine that is written for reading.
    pub fn run_plain(&self, load: Load) -> Result<PacketsReport, PacketsError> {
        let shared = Shared::new(self.routing, &self.config, self.vcs.into(), load)?;
        self.drive(&shared, Plain::new(&shared))
    }

    fn drive(
        &self,
        shared: &Shared,
        mut engine: impl Engine,
    ) -> Result<PacketsReport, PacketsError> {
        let (steady, window) = (matches!(shared.load, Load::Steady { .. }), &shared.window);
        let deadline =
            if steady { window.end + self.config.drain_cycles } else { MAX_CYCLES as u32 };
        // Where a stage takes no work while it is busy, a flit can wait for each stage as long again.
        let patience =
            (2 + 2 * u32::from(shared.is_booksim)) * hop_cycles(shared.network, shared.config) + 10;
        let (mut offered, mut verdict, mut injecting, mut now) = (0, Verdict::Stable, true, 0);
        loop {
            let sum = |count: fn(&Tally) -> u64| engine.tallies().map(count).sum::<u64>();
            if steady && (now == window.start || now == window.end) {
                // The packets created so far, and then those since.
                offered =
                    engine.sources().map(|source| source.created_before(shared, now)).sum::<u64>()
                        - offered;
            }
            let is_backed_up = |source| overload::is_backed_up(shared, source, now);
            if steady
                && now == window.end
                && (self.falls_behind(shared, offered, sum(|tally| tally.report.flits_accepted))
                    || engine.sources().any(is_backed_up))
            {
                (verdict, injecting) = (Verdict::Saturated, false);
            }
            if injecting && now >= if steady { window.end } else { 1 } {
                let all_arrived =
                    sum(|tally| tally.measured_sent) == sum(|tally| tally.measured_arrived);
                if all_arrived && engine.sources().all(|source| source.created >= window.end) {
                    injecting = false;
                } else if now >= deadline {
                    (verdict, injecting) = (Verdict::Saturated, false);
                }
            }
            let inside = sum(|tally| tally.report.flits_injected)
                - sum(|tally| tally.report.flits_delivered);
            if inside > 0 && engine.tallies().all(|tally| now - tally.last_move > patience) {
                verdict = Verdict::Deadlocked;
                break;
            }
            if !injecting && inside == 0 && engine.sources().all(|source| source.left == 0) {
                break;
            }
            engine.step(now, injecting)?;
            now += 1;
            if steady && (shared.processors > 4096 || now % 1024 == 0) {
                (self.progress)(now.min(window.end).into(), window.end.into());
            }
        }

        if let (Verdict::Stable, Load::Steady { traffic, load }) = (verdict, shared.load)
            && load * overload::busiest(self.routing, traffic)? > 1.0 + 1e-9
        {
            verdict = Verdict::Saturated;
        }
        let flits_offered = offered * u64::from(self.config.packet_flits);
        let mut report =
            PacketsReport { verdict, cycles: now, flits_offered, ..PacketsReport::default() };
        engine.tallies().for_each(|tally| tally.add_to(&mut report));
        report.trail.sort_by_key(|step| step.cycle);
        report.link_flits = engine.link_flits();
        report.link_flits.sort_unstable();
        report.flit_hops = report.link_flits.iter().map(|link| link.2).sum();
        Ok(report)
    }

    /// Whether fewer flits arrived while measuring than chance and a short warm-up can explain.
    fn falls_behind(&self, shared: &Shared, packets: u64, flits_accepted: u64) -> bool {
        let (config, packets) = (&self.config, packets as f64);
        let hops = f64::from(self.routing.longest() + 2);
        let longest_flight = hops * f64::from(hop_cycles(shared.network, shared.config))
            + f64::from(config.packet_flits);
        let rate = packets / f64::from(config.measure_cycles);
        let filling = rate * (longest_flight - f64::from(config.warmup_cycles)).max(0.0);
        let chance = 5.0 * (rate * longest_flight + 1.0).sqrt();
        0.995 * packets - flits_accepted as f64 / f64::from(config.packet_flits) > filling + chance
    }
}
