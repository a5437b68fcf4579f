//! From a point's settings to the tasks of its exchange.

use std::collections::BTreeSet;

use cubenet_allocation::placement::{
    Allocated, Cross, Paired, Placement, Random, Same, TaskRequest,
};
use cubenet_allocation::{Allocator, GroupKind, Machine, RandomGroups};
use cubenet_config::{PointError, Role, Settings};
use cubenet_formats::format_nodes;
use cubenet_simulation::exchange::Task;
use cubenet_topology::{Network, Node};

use super::super::busy::Busy;
use super::super::scene;
use super::keys::{CountOrAll, Destinations, TaskKeys, TaskTable};
use crate::{Cell, Outcome, Point};

/// The most sources of all tasks together.
pub(super) const MAX_SOURCES: u64 = 1 << 22;

/// The tasks that a point asks for, checked but not yet placed.
pub(crate) struct Tasks<'a> {
    point: &'a Point<'a>,
    network: &'a Network,
    requests: Vec<TaskRequest>,
    destinations: Destinations,
}

fn skip<T>(key: &str, reason: impl ToString) -> Result<T, PointError> {
    Err(PointError::skipped(reason).about(key))
}

impl<'a> Tasks<'a> {
    /// Without a size, the task of a collective has every processor that is free and works.
    pub(crate) fn of_collective(
        point: &'a Point<'a>,
        network: &'a Network,
        outcome: &mut Outcome,
    ) -> Result<Vec<Task>, PointError> {
        let (settings, keys): (_, TaskKeys) = (point.settings(), point.settings().read()?);
        if keys.task.is_some() || keys.k.and_then(CountOrAll::count).is_some() {
            return Self::read(point, network)?.serve(outcome);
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
        let key = if self.point.settings().is_given("k") { "k" } else { "task" };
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

    /// Places the tasks around the busy processors, and notes in `outcome` what they got.
    pub(super) fn serve(&self, outcome: &mut Outcome) -> Result<Vec<Task>, PointError> {
        let (mut machine, mut placement) = self.machine(outcome)?;
        let (mut tasks, mut kinds, is_shown) =
            (Vec::new(), BTreeSet::new(), scene::is_wanted(self.point)?);
        let joined = |kinds: BTreeSet<GroupKind>| {
            Vec::from_iter(kinds.into_iter().map(GroupKind::name)).join("+")
        };
        for (index, request) in self.requests.iter().enumerate() {
            let blame = |error: PointError| {
                if request.sources.is_some() { in_task(index, error) } else { error }
            };
            for placed in
                request.place(&mut machine, &mut *placement).map_err(|error| blame(error.into()))?
            {
                if is_shown {
                    let kind = joined(placed.kinds.iter().copied().collect());
                    let sides = [&placed.sources, &placed.destinations]
                        .map(|side| format_nodes(side.iter().copied()));
                    let [sources, destinations] = sides.map(Cell::from);
                    outcome.detail(
                        scene::GROUPS.name,
                        [tasks.len().into(), kind.into(), sources, destinations],
                    );
                }
                kinds.extend(placed.kinds);
                tasks.push(
                    Task::new(placed.sources, placed.destinations)
                        .map_err(|error| blame(error.into()))?,
                );
            }
        }
        outcome.set("group_kind", joined(kinds.clone()));
        if kinds.contains(&GroupKind::LeastLoad)
            && matches!(self.destinations, Destinations::Allocated | Destinations::Random)
        {
            outcome.note(
                "least-load places the sources without regard to these destinations: use paired",
            );
        }
        let shared = |side: fn(&Task) -> &[Node]| {
            let mut nodes: Vec<Node> = tasks.iter().flat_map(side).copied().collect();
            nodes.sort_unstable();
            nodes.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0])
        };
        if let Some(node) = shared(Task::sources).or_else(|| shared(Task::destinations)) {
            outcome.note(format!("node {node} serves more than one task"));
        }
        Ok(tasks)
    }

    /// The machine with its busy and its listed processors taken, and the way to choose destinations.
    fn machine(&self, outcome: &mut Outcome) -> Result<(Machine, Box<dyn Placement>), PointError> {
        let (point, network, settings) = (self.point, self.network, self.point.settings());
        let allocates = self.destinations == Destinations::Allocated
            || self.requests.iter().any(|request| request.sources.is_none());
        if settings.is_given("grouping") && !allocates {
            return skip(
                "grouping",
                "every task lists its sources, so `grouping` has nothing to choose: remove it",
            );
        }
        let grouping = point.plugin_or("grouping", Role::Allocator, "block")?;
        if settings.is_given("destinations")
            && self.requests.iter().all(|request| request.destinations.is_some())
            && self.destinations != Destinations::Same
        {
            return skip(
                "destinations",
                "every task lists its destinations, so this has nothing to choose: remove it",
            );
        }
        outcome
            .set("grouping", if allocates { &grouping.label } else { "listed" })
            .set("tasks", self.requests.len());
        let allocator: Box<dyn Allocator> =
            point.build_plugin(&grouping, network).map_err(|error| error.about("grouping"))?;
        let mut machine = Machine::new(network, allocator);
        let busy = Busy::of(point)?;
        machine.occupy(busy.listed)?;
        let listed = || self.requests.iter().flat_map(TaskRequest::listed);
        if let Some(node) = listed().find(|&node| !machine.occupancy().is_free(node)) {
            if !network.is_alive(node) && point.settings().get::<u64>("random_faulty_nodes")? > 0 {
                return Err(PointError::Refused(format!(
                    "node {node}, which a task lists, is dead"
                )));
            }
            return skip("busy_nodes", format!("node {node} is busy or dead, but a task lists it"));
        }
        machine.occupy(busy.drawn)?;
        if let Some(node) = listed().find(|&node| !machine.occupancy().is_free(node)) {
            return Err(PointError::Refused(format!(
                "node {node}, which a task lists, was drawn as busy"
            )));
        }
        let placement: Box<dyn Placement> = match self.destinations {
            Destinations::Cross => Box::new(Cross { available: machine.occupancy().clone() }),
            Destinations::Allocated => Box::new(Allocated),
            Destinations::Random => Box::new(Random(RandomGroups::new(point.seed("destinations")))),
            Destinations::Paired => Box::new(Paired),
            Destinations::Same => Box::new(Same),
        };
        machine.occupy(listed())?;
        Ok((machine, placement))
    }
}

fn in_task(index: usize, error: PointError) -> PointError {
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
