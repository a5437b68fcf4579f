//! Getting the sources and the destinations of one task from a machine: both, or neither.
//!
//! ```
//! use cubenet_allocation::placement::{Paired, Placement, Sources};
//! use cubenet_allocation::{Aligned, Machine};
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let network = Network::new(Hhc::perfect(2)?);
//! let mut machine = Machine::new(&network, Box::new(Aligned::gcs(&network)?));
//! let placed = Paired.place(&mut machine, Sources::Count(4))?;
//! assert_eq!(placed.sources, [0, 1, 2, 3].map(Node));
//! assert_eq!(placed.destinations, [12, 13, 14, 15].map(Node));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod requests;

use cubenet_topology::Node;
use thiserror::Error;

pub use self::requests::TaskRequest;
use crate::{AllocationError, Group, GroupKind, Machine, Occupancy, RandomGroups};

/// A way to choose the destinations of a task, together with its sources.
pub trait Placement {
    /// Takes the processors of one task. After an error, the same processors are free as before.
    fn place(&mut self, machine: &mut Machine, sources: Sources) -> Result<Placed, PlacementError>;
}

/// What is known of a task's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sources<'a> {
    /// Their number. The machine's allocator chooses them.
    Count(u64),
    /// The processors themselves, which the caller has taken already.
    Listed(&'a [Node]),
}

/// The processors of one task.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placed {
    /// The k sources, by rank.
    pub sources: Vec<Node>,
    /// The k destinations, by rank.
    pub destinations: Vec<Node>,
    /// The kinds of the groups that they come from.
    pub kinds: Vec<GroupKind>,
    /// What was taken from the machine, and is to be released when the task ends. That can be
    /// more than the task uses, as when an allocator rounds k up.
    pub taken: Vec<Group>,
}

/// Why a task got no processors.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum PlacementError {
    /// The machine is too busy. The text says which side failed, and how many processors are free.
    #[error("{0}")]
    Refused(String),
    /// The placement is not defined for these sources.
    #[error("{0}")]
    Undefined(String),
    /// The allocator cannot serve such a request at all.
    #[error(transparent)]
    Allocation(#[from] AllocationError),
}

impl Placed {
    /// A task that has taken nothing and names no kind of group yet.
    pub fn new(sources: Vec<Node>, destinations: Vec<Node>) -> Self {
        Self { sources, destinations, kinds: Vec::new(), taken: Vec::new() }
    }

    /// Gives back what was taken.
    pub fn release(&self, machine: &mut Machine) -> Result<(), AllocationError> {
        self.taken.iter().rev().try_for_each(|group| machine.release(group))
    }

    /// Gives back the sources, for which the machine has no destinations.
    fn refuse(self, machine: &mut Machine, largest: u64) -> Result<Self, PlacementError> {
        self.release(machine)?;
        let (k, free, nodes) =
            (self.sources.len(), machine.occupancy().free(), machine.occupancy().nodes());
        Err(PlacementError::Refused(format!(
            "no free group of {k} processors for the destinations: {free} of {nodes} are free, and the largest group beside the sources is {largest}"
        )))
    }
}

/// The lowest ranks. If the allocator rounded k up, the rest of the group stays idle.
fn lowest(group: &Group, k: usize) -> Vec<Node> {
    group.nodes().take(k).collect()
}

/// The sources are also the destinations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Same;

impl Placement for Same {
    fn place(&mut self, machine: &mut Machine, sources: Sources) -> Result<Placed, PlacementError> {
        let (nodes, kind, taken) = match sources {
            Sources::Listed(nodes) => (nodes.to_vec(), GroupKind::Listed, Vec::new()),
            Sources::Count(k) => match machine.allocate(k)? {
                Some(group) => (lowest(&group, k as usize), group.kind(), vec![group]),
                None => {
                    return Err(PlacementError::Refused(
                        machine.refusal_for(k, " for the sources"),
                    ));
                }
            },
        };
        Ok(Placed { kinds: vec![kind], taken, ..Placed::new(nodes.clone(), nodes) })
    }
}

/// The destinations are a second group from the allocator.
#[derive(Clone, Copy, Debug, Default)]
pub struct Allocated;

impl Placement for Allocated {
    fn place(&mut self, machine: &mut Machine, sources: Sources) -> Result<Placed, PlacementError> {
        let mut placed = Same.place(machine, sources)?;
        let k = placed.sources.len();
        let second =
            machine.allocate(k as u64).or_else(|error| placed.release(machine).and(Err(error)))?;
        let Some(second) = second else {
            let largest = machine.largest();
            return placed.refuse(machine, largest);
        };
        placed.destinations = lowest(&second, k);
        placed.kinds.push(second.kind());
        placed.taken.push(second);
        Ok(placed)
    }
}

/// The destinations are free processors drawn at random.
#[derive(Clone, Debug)]
pub struct Random(pub RandomGroups);

impl Placement for Random {
    fn place(&mut self, machine: &mut Machine, sources: Sources) -> Result<Placed, PlacementError> {
        let mut placed = Same.place(machine, sources)?;
        let Some(drawn) = self.0.draw(machine.occupancy(), placed.sources.len() as u64) else {
            let largest = machine.occupancy().free();
            return placed.refuse(machine, largest);
        };
        let mut sorted = drawn.clone();
        sorted.sort_unstable();
        let group = Group::listed(GroupKind::Random, sorted);
        machine.take(&group)?;
        placed.destinations = drawn;
        placed.taken.push(group);
        Ok(placed)
    }
}

/// The destinations are the *crossed* group: the sources, moved by the generator that would double
/// their group. They are not taken, so they may be the sources of another task.
#[derive(Clone, Debug)]
pub struct Cross {
    /// The processors that may be destinations: those that were free before any task was placed.
    pub available: Occupancy,
}

impl Placement for Cross {
    fn place(&mut self, machine: &mut Machine, sources: Sources) -> Result<Placed, PlacementError> {
        // A group whose crossed group is busy stays taken, so that the allocator offers the next.
        let mut passed = Placed::new(Vec::new(), Vec::new());
        let error = loop {
            let placed = match Same.place(machine, sources) {
                Ok(placed) => placed,
                Err(error) => break error,
            };
            let next = placed.taken.first().and_then(Group::next_generator);
            passed.taken.extend(placed.taken);
            let Some(next) = next.filter(|&next| next < self.available.nodes()) else {
                break PlacementError::Undefined(format!(
                    "this {} group has no crossed group: use paired, allocated or random destinations",
                    placed.kinds[0]
                ));
            };
            let destinations: Vec<Node> = placed.sources.iter().map(|&node| node ^ next).collect();
            if destinations.iter().all(|&node| self.available.is_free(node)) {
                return Ok(Placed { destinations, taken: passed.taken, ..placed });
            }
        };
        passed.release(machine)?;
        match (error, passed.taken.len()) {
            (PlacementError::Refused(_), groups @ 1..) => Err(PlacementError::Refused(format!(
                "no free crossed group for the destinations of any free group of sources ({groups} tried): {} of {} processors are free",
                machine.occupancy().free(),
                machine.occupancy().nodes()
            ))),
            (error, _) => Err(error),
        }
    }
}

/// The allocator chooses 2k processors at once, and splits them into sources and destinations.
#[derive(Clone, Copy, Debug, Default)]
pub struct Paired;

impl Placement for Paired {
    fn place(&mut self, machine: &mut Machine, sources: Sources) -> Result<Placed, PlacementError> {
        let Sources::Count(k) = sources else {
            return Err(PlacementError::Undefined(
                "paired destinations are chosen together with the sources: give `k` in place of the sources, or use allocated destinations".to_owned(),
            ));
        };
        let Some(group) = machine.find_pair(k)? else {
            let purpose = format!(" for {k} sources and {k} destinations together");
            return Err(PlacementError::Refused(machine.refusal_for(2 * k, &purpose)));
        };
        machine.take(&group)?;
        let destinations =
            group.nodes().skip((group.size() / 2) as usize).take(k as usize).collect();
        let placed = Placed::new(lowest(&group, k as usize), destinations);
        Ok(Placed { kinds: vec![group.kind()], taken: vec![group], ..placed })
    }
}
