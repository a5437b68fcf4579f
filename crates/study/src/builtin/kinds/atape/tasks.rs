//! From a point's settings to the tasks that it asks for.

use cubenet_allocation::placement::TaskRequest;
use cubenet_config::Settings;
use cubenet_simulation::exchange::Task;
use cubenet_topology::{Network, Node};

use super::super::busy::Busy;
use super::keys::{CountOrAll, Destinations, TaskKeys, TaskTable};
use crate::{NodeSettings, Outcome, Point, PointError};

/// The most sources of all tasks together.
pub(super) const MAX_SOURCES: u64 = 1 << 22;

/// The tasks that a point asks for, checked but not yet placed.
pub(crate) struct Tasks<'a> {
    pub(super) point: &'a Point<'a>,
    pub(super) network: &'a Network,
    pub(super) requests: Vec<TaskRequest>,
    pub(super) destinations: Destinations,
}

pub(super) fn skip<T>(key: &str, reason: impl ToString) -> Result<T, PointError> {
    Err(PointError::skipped(reason).about(key))
}

impl<'a> Tasks<'a> {
    /// Without a size in the keys, a task has `usual_k` ranks, or else every processor that is free and works.
    pub(crate) fn of_collective(
        point: &'a Point<'a>,
        network: &'a Network,
        usual_k: Option<u64>,
        outcome: &mut Outcome,
    ) -> Result<Vec<Task>, PointError> {
        let (settings, keys): (_, TaskKeys) = (point.settings(), point.settings().read()?);
        if keys.task.is_some() || keys.k.and_then(CountOrAll::count).is_some() {
            return Self::read(point, network)?.serve(outcome);
        }
        if let Some(k) = usual_k.filter(|_| keys.k.is_none()) {
            let requests = vec![TaskRequest::new(k, keys.tasks.map_or(Some(1), CountOrAll::count))];
            let tasks = Self { point, network, requests, destinations: Destinations::Same };
            return tasks.check_size().and_then(|()| tasks.serve(outcome));
        }
        if keys.tasks.and_then(CountOrAll::count).is_some_and(|tasks| tasks > 1) {
            return skip("tasks", "one task has all processors: give `k` for several");
        }
        if network.processors() > MAX_SOURCES {
            return skip(
                "k",
                format!("a task may have at most {MAX_SOURCES} ranks: give a smaller `k`"),
            );
        }
        let busy = Busy::of(point)?.all();
        let is_free = |node: &Node| network.is_alive(*node) && busy.binary_search(node).is_err();
        let nodes: Vec<Node> = (0..network.processors()).map(Node).filter(is_free).collect();
        if nodes.is_empty() {
            return Err(PointError::Refused("no processor is free".to_owned()));
        }
        // The grouping can still choose the order of the ranks.
        if settings.is_given("grouping") {
            let requests = vec![TaskRequest::new(nodes.len() as u64, Some(1))];
            return Self { point, network, requests, destinations: Destinations::Same }
                .serve(outcome);
        }
        outcome.set("k", "all").set("tasks", 1u32);
        Ok(vec![Task::among(nodes)?])
    }

    pub(super) fn read(point: &'a Point<'a>, network: &'a Network) -> Result<Self, PointError> {
        let (settings, nodes) = (point.settings(), network.processors());
        let keys: TaskKeys = settings.read()?;
        let requests = match (
            settings.optional::<Vec<&Settings>>("task")?,
            keys.k.map(CountOrAll::count),
        ) {
            (Some(_), _) if settings.is_given("k") || settings.is_given("tasks") => {
                return skip(
                    "task",
                    "[[task]] tables take the place of `k` and `tasks`: remove one or the other",
                );
            }
            (Some(tables), _) if !tables.is_empty() => {
                let read = |(index, table)| {
                    read_task(table, network).map_err(|error| in_task(index, error))
                };
                tables.into_iter().enumerate().map(read).collect::<Result<_, _>>()?
            }
            (None, Some(k)) => {
                vec![TaskRequest::new(
                    k.unwrap_or(nodes),
                    keys.tasks.map_or(Some(1), CountOrAll::count),
                )]
            }
            _ => {
                return skip(
                    "grouping",
                    "`k` is missing: give the number of sources of a task, or [[task]] tables",
                );
            }
        };
        let tasks = Self {
            point,
            network,
            requests,
            destinations: keys.destinations.unwrap_or(Destinations::Same),
        };
        tasks.check_size()?;
        Ok(tasks)
    }

    fn check_size(&self) -> Result<(), PointError> {
        let nodes = self.network.processors();
        let key = ["k", "task"]
            .into_iter()
            .find(|key| self.point.settings().is_given(key))
            .unwrap_or("grid");
        let second_group = matches!(
            self.destinations,
            Destinations::Allocated | Destinations::Random | Destinations::Paired
        );
        let (mut needed, mut sources) = (0u64, 0u64);
        for request @ TaskRequest { count, .. } in &self.requests {
            let groups = u64::from(request.sources.is_none())
                + u64::from(second_group && request.destinations.is_none());
            needed = needed.saturating_add(
                request.k.saturating_mul(groups).saturating_mul(count.unwrap_or(1)),
            );
            sources = sources
                .saturating_add(count.map_or(nodes, |count| request.k.saturating_mul(count)));
        }
        if needed > nodes {
            return skip(
                key,
                format!("the tasks need {needed} processors, but the network has {nodes}"),
            );
        }
        if sources > MAX_SOURCES {
            return skip(
                key,
                format!(
                    "the tasks have {sources} sources, and the limit is {MAX_SOURCES}: lower k or tasks"
                ),
            );
        }
        Ok(())
    }
}

pub(super) fn in_task(index: usize, error: PointError) -> PointError {
    match error {
        PointError::Skipped { reason, key } => {
            PointError::skipped(format!("task {index}: {reason}"))
                .about(&format!("task.{index}.{}", key.as_deref().unwrap_or("sources")))
        }
        other => other,
    }
}

/// One `[[task]]` table.
fn read_task(table: &Settings, network: &Network) -> Result<TaskRequest, PointError> {
    let (sources, destinations) =
        (table.nodes("sources", network)?, table.nodes("destinations", network)?);
    let listed = sources.as_ref().or(destinations.as_ref()).map(|nodes| nodes.len() as u64);
    let mut request = match (table.read::<TaskTable>()?.k, listed) {
        (Some(k), Some(listed)) if k != listed => {
            return skip("k", format!("k is {k}, but {listed} nodes are listed"));
        }
        (Some(k), _) | (None, Some(k)) => TaskRequest::new(k, Some(1)),
        (None, None) => return skip("sources", "it needs `sources` or `k`"),
    };
    for (key, nodes) in [("sources", &sources), ("destinations", &destinations)] {
        let highest = nodes.iter().flatten().max().map_or(0, |node| node.0);
        network.processor(highest).map_err(|error| PointError::from(error).about(key))?;
    }
    (request.sources, request.destinations) = (sources, destinations);
    Ok(request)
}
