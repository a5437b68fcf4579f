//! How the exchanges of jobs are timed: the router, and the schedule if the cost is its clocks.

use std::sync::Arc;

use cubenet_config::{PointError, Role, Type, keys};
use cubenet_routing::Router;
use cubenet_simulation::exchange::{Exchange, Schedule};
use cubenet_simulation::jobs::{ExchangeCost, LinkLoads};
use cubenet_topology::Network;
use serde::Deserialize;

use super::super::atape::exchange_memory;
use crate::{ExchangeSize, Outcome, Point};

/// Past this many messages in all jobs but the largest, a plan for each job would take minutes.
const MAX_PLANNED: u64 = 1 << 24;

keys! {
    pub(super) struct ExchangeKeys {
        /// the share of a job's time that scales with the cost of its group's all-to-all exchange
        exchange_share: f64 = "0" => Type::Real(0.0, 1.0);
        /// that cost; by default clocks, but link-load for long streams with interference
        exchange_cost: Option<Cost> => Type::choice::<Cost>();
        /// whose clocks are the cost; by default planned
        schedule: Option<String> => Type::Plugin(Role::Schedule);
        /// let running jobs share the links of their routes, and slow each other
        interference: bool = "false" => Type::Bool;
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
}

impl Routed {
    pub(super) fn loads(&self) -> LinkLoads<'_> {
        LinkLoads::new(&self.network, &*self.router)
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
    if keys.exchange_share == 0.0 {
        if keys.interference
            || ["schedule", "router", "exchange_cost"].iter().any(|key| settings.is_given(key))
        {
            outcome.note("`interference`, `exchange_cost`, `schedule` and `router` have no effect while exchange_share is 0");
        }
        return Ok(None);
    }
    if !keys.interference {
        outcome.note("each job is timed alone, as if it had every link to itself: `interference = true` adds what jobs do to each other");
    }
    let (cost, largest) = (cost(&keys, sizes, outcome)?, sizes.iter().copied().max().unwrap_or(0));
    if keys.interference || cost == Cost::LinkLoad {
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
        Ok(Routed { network: network.clone(), router, schedule })
    };
    let (router, label) = point.router()?;
    let own = routed(&network, router)?;
    let uses_router =
        keys.interference || own.schedule.as_ref().is_none_or(|schedule| schedule.uses_router());
    outcome
        .set("exchange_cost", if cost == Cost::Clocks { "clocks" } else { "link-load" })
        .set("router", uses_router.then_some(label));
    let plugin = point.plugin_or("router", Role::Router, network.topology().usual_router())?;
    let intact = network.faults().map(|faults| {
        routed(faults.intact(), point.build_plugin::<dyn Router>(&plugin, faults.intact())?.into())
    });
    Ok(Some((own, intact.transpose()?)))
}

/// The default depends on the jobs alone, so that all allocators are held to the same cost.
fn cost(keys: &ExchangeKeys, sizes: &[u64], outcome: &mut Outcome) -> Result<Cost, PointError> {
    let messages = sizes.iter().map(|&size| size.saturating_mul(size));
    let is_long =
        messages.clone().fold(0, u64::saturating_add) - messages.max().unwrap_or(0) > MAX_PLANNED;
    match (keys.exchange_cost, &keys.schedule) {
        (Some(Cost::LinkLoad), Some(_)) => {
            Err(PointError::skipped("the cost link-load needs no `schedule`: remove it")
                .about("schedule"))
        }
        (Some(cost), _) => Ok(cost),
        (None, None) if keys.interference && is_long => {
            outcome.note(
                "there are too many jobs to plan each one's exchange, so its cost is link-load: \
                 set `exchange_cost = \"link-load\"` to compare with rows without interference",
            );
            Ok(Cost::LinkLoad)
        }
        (None, _) => Ok(Cost::Clocks),
    }
}
