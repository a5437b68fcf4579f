//! The rough memory of an exchange in bytes, from its settings alone. Its schedule and its allocator
//! each estimate their own part. `.ci/memory.py` holds them to a factor of two.

use cubenet_config::{Plugin, Role};
use cubenet_formats::trace::Timing;

use super::super::common::distance_memory;
use super::demand;
use super::keys::{CountOrAll, ExchangeKeys, TaskKeys};
use crate::{ExchangeSize, Point, PointError};

/// The paths of a flow, and the planner's table of links and clocks.
pub(crate) fn proof_memory(size: ExchangeSize) -> f64 {
    1e7 + (3000.0 * size.messages).min(8e8)
}

/// The size of all tasks of a point.
pub(crate) fn size_of_tasks(point: &Point) -> Result<ExchangeSize, PointError> {
    let (keys, network): (TaskKeys, _) = (point.settings().read()?, point.topology()?);
    let nodes = network.processors() as f64;
    let most = |count: CountOrAll| count.count().map_or(nodes, |count| nodes.min(count as f64));
    if let Some(messages) = demand::messages(point)? {
        return Ok(ExchangeSize::new(network, messages, messages));
    }
    let Some(k) = keys.k.map(most) else {
        let sizes = keys.task.iter().flatten().map(|task| task.k.unwrap_or(0) as f64);
        return Ok(ExchangeSize::new(network, sizes.clone().sum(), sizes.map(|k| k * k).sum()));
    };
    let sources = (k * keys.tasks.map_or(1.0, most)).min(nodes);
    Ok(ExchangeSize::new(network, sources, sources * k))
}

pub(super) fn of_point(point: &Point) -> Result<u64, PointError> {
    let (settings, size) = (point.settings(), size_of_tasks(point)?);
    let keys: ExchangeKeys = settings.read()?;
    // Tasks that are staggered share no rounds, so every path is kept.
    let staggered = keys.stagger > 0 && size.messages < size.sources * size.sources;
    let paths = if staggered { 60.0 * size.messages } else { 0.0 };
    let proof = if keys.prove == Some(true) { proof_memory(size) } else { 0.0 };
    let is_timed =
        settings.read::<Timing>()? != Timing::default() || point.topology()?.has_speeds();
    let flows = if is_timed { 200.0 * size.messages } else { 0.0 };
    // Each message of a demand is a task.
    let tasks = if demand::key(point).is_some() { 150.0 * size.messages } else { 0.0 };
    let planning =
        of_exchange(point, settings.get("schedule")?, settings.optional("grouping")?, size)?;
    Ok((tasks + planning.max(paths + proof + flows)) as u64)
}

pub(crate) fn of_exchange(
    point: &Point,
    schedule: &Plugin,
    allocator: Option<&Plugin>,
    size: ExchangeSize,
) -> Result<f64, PointError> {
    let own = |role, plugin| point.registry().memory(role, plugin, size);
    let plugins = own(Role::Schedule, schedule)
        .max(allocator.map_or(0.0, |plugin| own(Role::Allocator, plugin)));
    Ok(180.0 * size.sources + plugins + distance_memory(point, size.sources)?)
}
