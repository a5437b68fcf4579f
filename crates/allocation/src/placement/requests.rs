//! Placing several like tasks, one after another, until there are enough or the machine is full.

use cubenet_topology::Node;

use super::{Placed, Placement, PlacementError, Same, Sources};
use crate::Machine;

/// Some tasks of k sources and k destinations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskRequest {
    /// The size of each.
    pub k: u64,
    /// How many; `None` for as many as fit, but at least one.
    pub count: Option<u64>,
    /// The sources, if the allocator is not to choose them. The caller takes them from the machine.
    pub sources: Option<Vec<Node>>,
    /// Likewise the destinations, which the placement would otherwise choose.
    pub destinations: Option<Vec<Node>>,
}

impl TaskRequest {
    /// Tasks whose processors are all to be chosen.
    pub fn new(k: u64, count: Option<u64>) -> Self {
        Self { k, count, ..Self::default() }
    }

    /// The processors that it names itself.
    pub fn listed(&self) -> impl Iterator<Item = Node> + '_ {
        self.sources.iter().chain(&self.destinations).flatten().copied()
    }

    /// Takes the processors of all its tasks, or of none.
    pub fn place(
        &self,
        machine: &mut Machine,
        placement: &mut dyn Placement,
    ) -> Result<Vec<Placed>, PlacementError> {
        let sources = self.sources.as_deref().map_or(Sources::Count(self.k), Sources::Listed);
        let mut tasks: Vec<Placed> = Vec::new();
        // A task that lists its sources takes nothing, so any number would fit.
        for _ in 0..self.count.unwrap_or(if self.sources.is_some() { 1 } else { u64::MAX }) {
            let placed = match &self.destinations {
                Some(listed) => Same
                    .place(machine, sources)
                    .map(|placed| Placed { destinations: listed.clone(), ..placed }),
                None => placement.place(machine, sources),
            };
            match placed {
                Ok(placed) => tasks.push(placed),
                Err(PlacementError::Refused(_)) if self.count.is_none() && !tasks.is_empty() => {
                    break;
                }
                Err(error) => {
                    tasks.iter().rev().try_for_each(|placed| placed.release(machine))?;
                    return Err(error);
                }
            }
        }
        Ok(tasks)
    }
}
