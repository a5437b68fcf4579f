//! How the exchanges of jobs are timed: the router, and the schedule if the cost is its clocks.

use std::sync::Arc;

use cubenet_config::{Quantity, Role, Type, keys};
use cubenet_formats::trace::Timing;
use cubenet_routing::Router;
use cubenet_simulation::exchange::{Exchange, Schedule};
use cubenet_simulation::jobs::{ExchangeCost, LinkLoads};
use cubenet_simulation::timing::Hardware;
use cubenet_topology::Network;
use serde::Deserialize;

use super::super::atape::exchange_memory;
use crate::{ExchangeSize, Outcome, Point, PointError};

keys! {
    pub(super) struct ExchangeKeys {
        /// the share of a job's time that scales with the cost of its group's all-to-all exchange
        exchange_share: f64 = "0" => Type::Real(0.0, 1.0);
        /// that cost; by default link-load, or clocks if a schedule is given
        exchange_cost: Option<Cost> => Type::choice::<Cost>();
        /// whose clocks are the cost; by default planned
        schedule: Option<String> => Type::Plugin(Role::Schedule);
        /// whether jobs that exchange at one time share the links of their routes; by default they do
        interference: Option<bool> => Type::Bool;
        /// the times that a job computes and then exchanges
        phases: u32 = "10" => Type::Integer(1, 10_000);
        /// of each direction of a link; by default 25 GB/s
        link_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
        /// of the links between clusters; by default link_bandwidth
        external_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
        /// what a processor can send, and receive, over all its links; by default no limit
        injection_bandwidth: Option<f64> => Type::Quantity(Quantity::Bandwidth);
    }
}

/// The keys of speeds. Only their ratios matter, since a job's run time sets the size of its exchange.
const SPEEDS: [&str; 3] = ["link_bandwidth", "external_bandwidth", "injection_bandwidth"];

impl ExchangeKeys {
    pub(super) fn interferes(&self) -> bool {
        self.interference.unwrap_or(self.exchange_share > 0.0)
    }

    fn hardware(&self) -> Result<Hardware, PointError> {
        let mut timing = Timing::default();
        (timing.link_bandwidth, timing.external_bandwidth) =
            (self.link_bandwidth, self.external_bandwidth);
        timing.injection_bandwidth = self.injection_bandwidth;
        Ok(timing.hardware()?)
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Cost {
    Clocks,
    LinkLoad,
}

/// A network, with the plugins that were built for it.
pub(super) struct Routed {
    network: Network,
    router: Arc<dyn Router>,
    schedule: Option<Box<dyn Schedule>>,
    hardware: Hardware,
}

impl Routed {
    pub(super) fn loads(&self) -> LinkLoads<'_> {
        LinkLoads::new(&self.network, &*self.router).with_hardware(self.hardware)
    }

    pub(super) fn cost<'a>(&'a self, loads: &'a LinkLoads<'a>) -> ExchangeCost<'a> {
        match &self.schedule {
            Some(schedule) => ExchangeCost::clocks(&self.network, &*self.router, &**schedule),
            None => ExchangeCost::busiest_link(loads),
        }
    }
}

/// The point's network and, if it has faults, the same without them. `None` if jobs do not exchange.
/// `sizes` are those of the jobs that fit the machine.
pub(super) fn set_up(
    point: &Point,
    sizes: &[u64],
    outcome: &mut Outcome,
) -> Result<Option<(Routed, Option<Routed>)>, PointError> {
    let (settings, network, keys) =
        (point.settings(), point.network()?, point.settings().read::<ExchangeKeys>()?);
    let cost = check(point)?;
    outcome.set("interference", keys.interferes());
    if keys.exchange_share == 0.0 {
        let mut unused =
            ["schedule", "router", "exchange_cost", "phases"].into_iter().chain(SPEEDS);
        if let Some(key) = unused.find(|key| settings.is_given(key)) {
            outcome.note(format!("`{key}` has no effect while exchange_share is 0"));
        }
        return Ok(None);
    }
    network.check_speeds()?;
    if cost == Cost::Clocks {
        super::super::timing::note_even_links(&network, "clocks", outcome);
    }
    let largest = sizes.iter().copied().max().unwrap_or(0);
    if keys.interferes() || cost == Cost::LinkLoad {
        LinkLoads::check_size(largest)?;
    }
    let schedule = (cost == Cost::Clocks)
        .then(|| point.plugin_or("schedule", Role::Schedule, "planned"))
        .transpose()?;
    if let Some(schedule) = &schedule {
        // A job past the limit on plans has its own message.
        let plannable =
            sizes.iter().copied().filter(|&k| k.saturating_mul(k) <= Exchange::MAX_MESSAGES / 32);
        let k = plannable.max().unwrap_or(0) as f64;
        let size = ExchangeSize::new(&network, k, k * k);
        point.check_memory(
            exchange_memory(point, schedule, settings.optional("allocator")?, size)? as u64,
        )?;
        outcome.set("schedule", schedule.label.as_str());
    }
    let routed = |network: &Network, router| -> Result<Routed, PointError> {
        let schedule =
            schedule.as_ref().map(|plugin| point.build_plugin(plugin, network)).transpose()?;
        Ok(Routed { network: network.clone(), router, schedule, hardware: keys.hardware()? })
    };
    let (router, label) = point.router()?;
    let own = routed(&network, router)?;
    let uses_router =
        keys.interferes() || own.schedule.as_ref().is_none_or(|schedule| schedule.uses_router());
    outcome
        .set("exchange_cost", if cost == Cost::Clocks { "clocks" } else { "link-load" })
        .set("router", uses_router.then_some(label));
    let plugin = point.plugin_or("router", Role::Router, network.usual_router())?;
    let intact = network.faults().map(|faults| {
        routed(faults.intact(), point.build_plugin::<dyn Router>(&plugin, faults.intact())?.into())
    });
    Ok(Some((own, intact.transpose()?)))
}

/// Fails for keys that contradict each other, and otherwise gives the cost.
pub(super) fn check(point: &Point) -> Result<Cost, PointError> {
    let (settings, keys) = (point.settings(), point.settings().read::<ExchangeKeys>()?);
    let skip = |key: &'static str, problem: &str| Err(PointError::skipped(problem).about(key));
    if keys.interferes() && keys.exchange_share == 0.0 {
        return skip(
            "interference",
            "jobs that never exchange cannot interfere: set `exchange_share` above 0",
        );
    }
    let cost = keys.exchange_cost.unwrap_or(if keys.schedule.is_some() {
        Cost::Clocks
    } else {
        Cost::LinkLoad
    });
    match (cost, SPEEDS.into_iter().find(|key| settings.is_given(key))) {
        (Cost::LinkLoad, _) if keys.schedule.is_some() => {
            skip("schedule", "the cost link-load needs no `schedule`: remove it")
        }
        (Cost::Clocks, Some(speed)) => {
            skip(speed, "clocks know no speeds: use `exchange_cost = \"link-load\"`")
        }
        _ => keys.hardware().map(|_| cost),
    }
}
