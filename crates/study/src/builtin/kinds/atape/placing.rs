//! Giving the tasks of a point their processors.

use std::collections::BTreeSet;

use cubenet_allocation::placement::{
    Allocated, Cross, Paired, Placement, Random, Same, TaskRequest,
};
use cubenet_allocation::{Allocator, GroupKind, Machine, RandomGroups};
use cubenet_config::Role;
use cubenet_formats::format_nodes;
use cubenet_simulation::exchange::Task;
use cubenet_topology::Node;

use super::super::busy::Busy;
use super::super::scene;
use super::keys::Destinations;
use super::tasks::{Tasks, in_task, skip};
use crate::{Cell, Outcome, PointError};

impl Tasks<'_> {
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
