//! One run of the packet engine: it warms up, measures, and drains, and then gives a verdict.

use cubenet_routing::RouteError;
use cubenet_topology::bits::low;
use cubenet_topology::{Node, Port};
use rayon::prelude::*;

use super::region::Region;
use super::shared::{Shared, mix};
use super::state::NO_PORT;
use super::{Config, Load, PacketsError, PacketsReport, Routing, Verdict, ensure};
use crate::Progress;
use crate::traffic::Traffic;

/// The most virtual channels of a whole network, at 16 bytes each.
const MAX_VCS: u64 = 1 << 28;
/// The most nodes times cycles.
const MAX_NODE_CYCLES: u64 = 1 << 36;
const MAX_CYCLES: u64 = 1 << 30;
/// Fewer routers than this are not worth a thread.
const ROUTERS_PER_REGION: u64 = 512;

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
        let (network, needed) = (routing.network, routing.classes());
        let vcs = config.virtual_channels.unwrap_or(needed.max(4));
        ensure(needed.max(vcs) <= 64, || {
            format!("this needs {} virtual channels, and the limit is 64", needed.max(vcs))
        })?;
        if vcs < needed {
            return Err(PacketsError::TooFewChannels { needed, given: vcs });
        }
        ensure(network.ports() < 127, || "a router may have at most 126 links".to_owned())?;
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
        config.watch.map(|node| network.node(node.0)).transpose().map_err(RouteError::from)?;
        Ok(Self { routing, config, vcs, progress: &|_, _| {} })
    }

    /// The virtual channels of each link.
    pub fn virtual_channels(&self) -> u16 {
        self.vcs
    }

    /// The highest load that is stable, by bisection: to within 1/128 or, below that load, to within
    /// a sixteenth of itself. `None` if a run deadlocks.
    pub fn saturation_load(&self, traffic: &dyn Traffic) -> Result<Option<f64>, PacketsError> {
        let (mut stable, mut saturated, mut load) = (0.0, 1.0, 1.0);
        let precision = |stable: f64| {
            if stable < 1.0 / 128.0 { (stable / 16.0).max(1e-7) } else { 1.0 / 128.0 }
        };
        while saturated - stable > precision(stable) {
            match self.run(Load::Steady { traffic, load })?.verdict {
                Verdict::Stable => stable = load,
                Verdict::Saturated => saturated = load,
                Verdict::Deadlocked => return Ok(None),
            }
            load = (stable + saturated) / 2.0;
        }
        Ok(Some(stable))
    }

    /// Runs on the current rayon pool, to the same result on any number of threads.
    ///
    /// At the end the sources stop and the network empties, so even a deadlock that holds only a few
    /// packets is found.
    pub fn run(&self, load: Load) -> Result<PacketsReport, PacketsError> {
        let nodes = self.routing.network.nodes();
        let count = (nodes / ROUTERS_PER_REGION).clamp(1, rayon::current_num_threads() as u64);
        let shared = &self.share(load, nodes.div_ceil(count) as u32)?;
        let starts: Vec<u32> = (0..nodes as u32).step_by(shared.region_nodes as usize).collect();
        let region = |&start: &u32| {
            Region::new(
                shared,
                start..(start + shared.region_nodes).min(nodes as u32),
                starts.len(),
            )
        };
        let mut regions: Vec<Region> = starts.par_iter().map(region).collect();
        let sum = |regions: &[Region], count: &dyn Fn(&Region) -> u64| {
            regions.iter().map(count).sum::<u64>()
        };

        let (steady, window) = (matches!(load, Load::Steady { .. }), &shared.window);
        let deadline =
            if steady { window.end + self.config.drain_cycles } else { MAX_CYCLES as u32 };
        let patience = 2 * self.config.delays.all().iter().sum::<u32>() + 10;
        let (mut offered, mut verdict, mut injecting, mut now) = (0, Verdict::Stable, true, 0);
        loop {
            if steady && (now == window.start || now == window.end) {
                // The packets created so far, and then those since.
                offered =
                    sum(&regions, &|region| region.sources.created_before(shared, now)) - offered;
            }
            if steady && now == window.end {
                let sent = offered - sum(&regions, &|region| region.report.undeliverable);
                if self.falls_behind(sent, sum(&regions, &|region| region.report.flits_accepted)) {
                    (verdict, injecting) = (Verdict::Saturated, false);
                }
            }
            if injecting && now >= window.end.min(if steady { u32::MAX } else { 1 }) {
                let unsent = regions.iter().any(|region| region.sources.any_before(window.end));
                if !unsent
                    && sum(&regions, &|region| region.measured_sent)
                        == sum(&regions, &|region| region.measured_arrived)
                {
                    injecting = false;
                } else if now >= deadline {
                    (verdict, injecting) = (Verdict::Saturated, false);
                }
            }
            let inside = sum(&regions, &|region| region.report.flits_injected)
                - sum(&regions, &|region| region.report.flits_delivered);
            if inside > 0 && regions.iter().all(|region| now - region.last_move > patience) {
                verdict = Verdict::Deadlocked;
                break;
            }
            if !injecting
                && inside == 0
                && !regions.iter().any(|region| region.sources.any_in_mid_packet())
            {
                break;
            }
            step(&mut regions, now, injecting)?;
            now += 1;
            if steady && (nodes > 4096 || now % 1024 == 0) {
                (self.progress)(now.min(window.end).into(), window.end.into());
            }
        }
        let flits_offered = offered * u64::from(self.config.packet_flits);
        Ok(PacketsReport { verdict, cycles: now, flits_offered, ..gather(regions) })
    }

    /// Whether fewer flits arrived while measuring than chance and a short warm-up can explain.
    fn falls_behind(&self, packets: u64, flits_accepted: u64) -> bool {
        let (config, packets) = (&self.config, packets as f64);
        let hops = f64::from((self.routing.longest << u8::from(self.routing.valiant)) + 2);
        let longest_flight = hops * f64::from(config.delays.all().iter().sum::<u32>())
            + f64::from(config.packet_flits);
        let rate = packets / f64::from(config.measure_cycles);
        let filling = rate * (longest_flight - f64::from(config.warmup_cycles)).max(0.0);
        let chance = 5.0 * (rate * longest_flight + 1.0).sqrt();
        0.995 * packets - flits_accepted as f64 / f64::from(config.packet_flits) > filling + chance
    }

    fn share<'s>(&'s self, load: Load<'s>, region_nodes: u32) -> Result<Shared<'s>, PacketsError> {
        let (routing, config, vcs) = (self.routing, &self.config, u32::from(self.vcs));
        let (network, classes) = (routing.network, u32::from(routing.classes()));
        let (mut batches, mut rate, mut window) = (Vec::new(), 0.0, 0..u32::MAX);
        match load {
            Load::Steady { load, .. } => {
                ensure((0.0..=1.0).contains(&load), || "the load must be from 0 to 1".to_owned())?;
                (rate, window) = (
                    load / f64::from(config.packet_flits),
                    config.warmup_cycles..config.warmup_cycles + config.measure_cycles,
                );
            }
            Load::Batch(pairs) => {
                batches.resize(network.nodes() as usize, Vec::new());
                for pair in pairs {
                    batches[network.node(pair.source.0).map_err(RouteError::from)?.index()]
                        .push(pair.destination);
                }
            }
        }
        // Spare channels go to the lower classes, which more packets use.
        let first_vc = |class: u32| (class * (vcs / classes) + class.min(vcs % classes)).min(vcs);
        let mut rises = vec![0; 1 << 16];
        for (last, next) in
            (0..network.ports()).flat_map(|last| (0..network.ports()).map(move |next| (last, next)))
        {
            rises[usize::from(last << 8 | next)] = u8::from(routing.rises(Port(last), Port(next)));
        }
        debug_assert!(network.ports() < NO_PORT.into());
        Ok(Shared {
            routing,
            config,
            load,
            batches,
            nodes: network.nodes(),
            random: matches!(load, Load::Steady { traffic, .. } if traffic.is_random()),
            key: mix(config.seed),
            faulty: network.faults().is_some(),
            width: u32::from(network.ports()) + 1,
            vcs,
            all_vcs: low(vcs),
            class_vcs: std::array::from_fn(|class| {
                low(first_vc(class as u32 + 1)) & !low(first_vc(class as u32))
            }),
            rises,
            port_bits: network.ports().max(2).next_power_of_two().ilog2(),
            flight: config.delays.switch + config.delays.crossbar + config.delays.link,
            gap_scale: 1.0 / (-rate).ln_1p(),
            window,
            region_nodes,
        })
    }
}

fn step(regions: &mut [Region], now: u32, injecting: bool) -> Result<(), PacketsError> {
    if let [only] = regions {
        return only.step(now, injecting);
    }
    regions
        .par_iter_mut()
        .find_map_first(|region| region.step(now, injecting).err())
        .map_or(Ok(()), Err)?;
    for (from, to) in (0..regions.len())
        .flat_map(|from| (0..from).flat_map(move |to| [(from, to), (to, from)]))
        .collect::<Vec<_>>()
    {
        if let Ok([sender, receiver]) = regions.get_disjoint_mut([from, to]) {
            std::mem::swap(&mut sender.outbox[to], &mut receiver.inbox[from]);
        }
    }
    Ok(())
}

fn gather(regions: Vec<Region>) -> PacketsReport {
    let mut all = PacketsReport::default();
    for region in regions {
        let width = region.shared.width;
        let used = (0..).zip(&region.ports).filter(|(_, port)| port.flits > 0);
        all.link_flits.extend(used.map(|(index, port)| {
            (region.node(index), Node((port.peer / width).into()), port.flits.into())
        }));
        let own = region.report;
        for (latency, count) in
            (0..).zip(region.short_latencies).filter(|&(_, count)| count > 0).chain(own.latencies)
        {
            *all.latencies.entry(latency).or_default() += count;
        }
        all.last_arrival = all.last_arrival.max(own.last_arrival);
        all.hops += own.hops;
        all.flits_accepted += own.flits_accepted;
        all.flits_injected += own.flits_injected;
        all.flits_delivered += own.flits_delivered;
        all.flit_hops += own.flit_hops;
        all.undeliverable += own.undeliverable;
        all.trail.extend(own.trail);
    }
    all.link_flits.sort_unstable();
    all.trail.sort_by_key(|step| step.cycle);
    all
}
