//! From a point's settings to the tasks of its exchange.

use std::collections::BTreeSet;

use cubenet_allocation::placement::{Allocated, Cross, Paired, Placement, Random, Same, Sources};
use cubenet_allocation::{Allocator, GroupKind, Machine, RandomGroups};
use cubenet_simulation::exchange::Task;
use cubenet_topology::{Network, Node};

use crate::kinds::busy::Busy;
use crate::{Outcome, Point, PointError, Role, Settings, Value};

/// The most sources of all tasks together.
pub(super) const MAX_SOURCES: u64 = 1 << 22;

/// One task as the file describes it.
#[derive(Clone)]
struct Wish {
    k: u64,
    sources: Option<Vec<Node>>,
    destinations: Option<Vec<Node>>,
}

/// The tasks that a point asks for, checked but not yet placed.
pub(super) struct Request<'a> {
    point: &'a Point<'a>,
    network: &'a Network,
    /// Each wish, and how many tasks repeat it; `None` for as many as fit.
    wishes: Vec<(Wish, Option<u64>)>,
    destinations: &'a str,
}

fn skip<T>(key: &str, reason: impl ToString) -> Result<T, PointError> {
    Err(PointError::skipped(reason).about(key))
}

impl<'a> Request<'a> {
    pub(super) fn read(point: &'a Point<'a>, network: &'a Network) -> Result<Self, PointError> {
        let (settings, nodes) = (point.settings(), network.nodes());
        let count = |key: &str| {
            settings.value(key).map(|value| {
                if let Value::Integer(count) = value { Some(*count as u64) } else { None }
            })
        };
        let wishes = match (settings.optional::<Vec<&Settings>>("task")?, count("k")) {
            (Some(_), _) if settings.is_given("k") || settings.is_given("tasks") => {
                return skip(
                    "task",
                    "[[task]] tables take the place of `k` and `tasks`: remove one or the other",
                );
            }
            (Some(tables), _) if !tables.is_empty() => {
                let wish = |(index, table)| {
                    Ok((
                        Wish::read(table, network).map_err(|error| in_task(index, error))?,
                        Some(1),
                    ))
                };
                tables.into_iter().enumerate().map(wish).collect::<Result<_, PointError>>()?
            }
            (None, Some(k)) => vec![(
                Wish { k: k.unwrap_or(nodes), sources: None, destinations: None },
                count("tasks").unwrap_or(Some(1)),
            )],
            _ => {
                return skip(
                    "grouping",
                    "`k` is missing: give the number of sources of a task, or [[task]] tables",
                );
            }
        };
        let request = Self { point, network, wishes, destinations: settings.get("destinations")? };
        request.check_size()?;
        Ok(request)
    }

    fn check_size(&self) -> Result<(), PointError> {
        let nodes = self.network.nodes();
        let key = if self.point.settings().is_given("k") { "k" } else { "task" };
        let second_group = matches!(self.destinations, "allocated" | "random" | "paired");
        let (mut needed, mut sources) = (0u64, 0u64);
        for (wish, count) in &self.wishes {
            let groups = u64::from(wish.sources.is_none())
                + u64::from(second_group && wish.destinations.is_none());
            needed = needed
                .saturating_add(wish.k.saturating_mul(groups).saturating_mul(count.unwrap_or(1)));
            sources =
                sources.saturating_add(count.map_or(nodes, |count| wish.k.saturating_mul(count)));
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
        let mut placer = self.placer(outcome)?;
        let mut tasks = Vec::new();
        for (index, (wish, count)) in self.wishes.iter().enumerate() {
            for _ in 0..count.unwrap_or(u64::MAX) {
                match placer.place(wish) {
                    Err(PointError::Refused(_)) if count.is_none() && !tasks.is_empty() => break,
                    Err(error) if wish.sources.is_some() => return Err(in_task(index, error)),
                    task => tasks.push(task?),
                }
            }
        }
        outcome.set(
            "group_kind",
            placer.kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join("+"),
        );
        if placer.kinds.contains(&GroupKind::LeastLoad)
            && matches!(self.destinations, "allocated" | "random")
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

    fn placer(&self, outcome: &mut Outcome) -> Result<Placer, PointError> {
        let (point, network, settings) = (self.point, self.network, self.point.settings());
        let allocates = self.destinations == "allocated"
            || self.wishes.iter().any(|(wish, _)| wish.sources.is_none());
        if settings.is_given("grouping") && !allocates {
            return skip(
                "grouping",
                "every task lists its sources, so `grouping` has nothing to choose: remove it",
            );
        }
        let grouping = point.plugin_or("grouping", Role::Allocator, "block")?;
        if settings.is_given("destinations")
            && self.wishes.iter().all(|(wish, _)| wish.destinations.is_some())
            && self.destinations != "same"
        {
            return skip(
                "destinations",
                "every task lists its destinations, so this has nothing to choose: remove it",
            );
        }
        outcome
            .set("grouping", if allocates { &grouping.label } else { "listed" })
            .set("tasks", self.wishes.len());
        let allocator: Box<dyn Allocator> =
            point.build_plugin(&grouping, network).map_err(|error| error.about("grouping"))?;
        let mut machine = Machine::new(network, allocator);
        let busy = Busy::of(point)?;
        machine.occupy(busy.listed)?;
        let listed = || {
            self.wishes.iter().flat_map(|(wish, _)| {
                wish.sources.iter().chain(&wish.destinations).flatten().copied()
            })
        };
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
            "cross" => Box::new(Cross { available: machine.occupancy().clone() }),
            "allocated" => Box::new(Allocated),
            "random" => Box::new(Random(RandomGroups::new(point.seed("destinations")))),
            "paired" => Box::new(Paired),
            _ => Box::new(Same),
        };
        machine.occupy(listed())?;
        Ok(Placer { machine, placement, kinds: BTreeSet::new() })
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

impl Wish {
    fn read(table: &Settings, network: &Network) -> Result<Self, PointError> {
        let (sources, destinations) =
            (table.nodes("sources", network)?, table.nodes("destinations", network)?);
        let listed = sources.as_ref().or(destinations.as_ref()).map(|nodes| nodes.len() as u64);
        match (table.optional::<u64>("k")?, listed) {
            (Some(k), Some(listed)) if k != listed => {
                skip("k", format!("k is {k}, but {listed} nodes are listed"))
            }
            (Some(k), _) | (None, Some(k)) => Ok(Self { k, sources, destinations }),
            (None, None) => skip("sources", "it needs `sources` or `k`"),
        }
    }
}

/// Gives out processors, task by task.
struct Placer {
    machine: Machine,
    placement: Box<dyn Placement>,
    kinds: BTreeSet<GroupKind>,
}

impl Placer {
    fn place(&mut self, wish: &Wish) -> Result<Task, PointError> {
        let sources = wish.sources.as_deref().map_or(Sources::Count(wish.k), Sources::Listed);
        let placed = match wish.destinations {
            Some(_) => Same.place(&mut self.machine, sources)?,
            None => self.placement.place(&mut self.machine, sources)?,
        };
        self.kinds.extend(placed.kinds);
        Ok(Task::new(placed.sources, wish.destinations.clone().unwrap_or(placed.destinations))?)
    }
}
