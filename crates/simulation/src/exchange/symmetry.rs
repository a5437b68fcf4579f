//! Finding the translations under which an exchange repeats itself.
//!
//! If XOR with every member of a subspace V maps links to links, routes to routes and each round
//! to itself, then the messages of one source in each coset of V, on links taken modulo V, give
//! every count divided by |V|. V is checked against the actual tasks, never assumed.

use cubenet_topology::bits::Subspace;
use cubenet_topology::{Layout, Node};
use rustc_hash::FxHashMap;

use super::{CollisionModel, Exchange, Sender, Task};

/// Failed candidates may cost this many passes over the sources before the search gives up.
pub(super) const SEARCH_PASSES: usize = 8;

/// A subspace of translations that keeps some tasks as they are.
#[derive(Clone, Debug, Default)]
pub(super) struct Symmetry {
    pub(super) space: Subspace,
    /// One task of each set that the translations map onto each other, with the size of the set.
    pub(super) orbits: Vec<(usize, u64)>,
}

impl Symmetry {
    /// No translation but zero.
    pub(super) fn trivial(tasks: &[Task]) -> Self {
        Self {
            space: Subspace::default(),
            orbits: (0..tasks.len()).map(|task| (task, 1)).collect(),
        }
    }

    /// The translations that keep the collisions of `tasks` exact, given the schedule's test of ranks.
    pub(super) fn of_collisions(
        exchange: &Exchange,
        tasks: &[Task],
        invariant: &dyn Fn(&[usize]) -> bool,
    ) -> Self {
        let mask = exchange.network.topology().xor_symmetries();
        let half_duplex = exchange.model == CollisionModel::HalfDuplex;
        if mask & !exchange.router.xor_symmetries() != 0
            || half_duplex && exchange.network.layout() == Layout::Other
        {
            return Self::trivial(tasks);
        }
        // A translation must not turn an undirected link end for end. Built-in links flip one bit.
        Self::find(exchange, tasks, &|v| !half_duplex || v.count_ones() % 2 == 0, invariant)
    }

    /// The translations that keep the set of messages, whenever they are sent.
    pub(super) fn of_messages(exchange: &Exchange) -> Self {
        Self::find(exchange, exchange.tasks, &|_| true, &|_| true)
    }

    fn find(
        exchange: &Exchange,
        tasks: &[Task],
        allowed: &dyn Fn(u64) -> bool,
        invariant: &dyn Fn(&[usize]) -> bool,
    ) -> Self {
        let mask = exchange.network.topology().xor_symmetries();
        let places =
            (exchange.symmetry && mask != 0).then(|| Places::new(tasks, exchange.network.nodes()));
        let (Some(Some(places)), Some(first)) = (places, Sender::all(tasks).next()) else {
            return Self::trivial(tasks);
        };
        let mut space = Subspace::default();
        let mut budget = SEARCH_PASSES * Sender::all(tasks).count();
        for v in Sender::all(tasks).map(|sender| sender.node.0 ^ first.node.0) {
            if v & !mask != 0 || !allowed(v) || space.reduce(v) == 0 {
                continue;
            }
            match places.check(v, invariant) {
                Ok(()) => drop(space.insert(v)),
                Err(work) if work < budget => budget -= work,
                Err(_) => break,
            }
        }
        Self { orbits: places.orbits(&space), space }
    }

    /// How many messages each routed one stands for.
    pub(super) fn copies(&self) -> u64 {
        self.space.size()
    }

    /// Of `senders`, the lowest of each coset.
    pub(super) fn representatives(&self, senders: impl Iterator<Item = Sender>) -> Vec<Sender> {
        let pivots = self.space.pivots();
        senders.filter(|sender| sender.node.0 & pivots == 0).collect()
    }
}

/// The task and rank of each source.
struct Places<'a> {
    tasks: &'a [Task],
    /// By address where sources are a fair share of the network; `sparse` otherwise.
    dense: Vec<Option<(u32, u32)>>,
    sparse: FxHashMap<Node, (u32, u32)>,
}

impl<'a> Places<'a> {
    /// `None` if a node is a source of two tasks.
    fn new(tasks: &'a [Task], nodes: u64) -> Option<Self> {
        let sources = tasks.iter().map(Task::k).sum::<usize>() as u64;
        let dense = if nodes <= 4 * sources { vec![None; nodes as usize] } else { Vec::new() };
        let mut places = Self { tasks, dense, sparse: FxHashMap::default() };
        let unique = Sender::all(tasks).all(|sender| {
            let place = (sender.task as u32, sender.rank as u32);
            match places.dense.get_mut(sender.node.index()) {
                Some(entry) => entry.replace(place).is_none(),
                None => places.sparse.insert(sender.node, place).is_none(),
            }
        });
        unique.then_some(places)
    }

    fn get(&self, node: Node) -> Option<(usize, usize)> {
        let place = self
            .dense
            .get(node.index())
            .copied()
            .unwrap_or_else(|| self.sparse.get(&node).copied());
        place.map(|(task, rank)| (task as usize, rank as usize))
    }

    /// Whether `v` maps every task onto a task; if not, the work spent in finding out.
    fn check(&self, v: u64, invariant: &dyn Fn(&[usize]) -> bool) -> Result<(), usize> {
        let (mut work, mut ranks) = (0, Vec::new());
        for task in self.tasks {
            ranks.clear();
            let image = self.get(task.sources()[0] ^ v).map(|(image, _)| image);
            for (&source, &destination) in task.sources().iter().zip(task.destinations()) {
                work += 1;
                let (index, rank) = self.get(source ^ v).ok_or(work)?;
                let other = &self.tasks[index];
                if Some(index) != image
                    || other.k() != task.k()
                    || other.destinations()[rank] != destination ^ v
                {
                    return Err(work);
                }
                ranks.push(rank);
            }
            if !invariant(&ranks) {
                return Err(work);
            }
        }
        Ok(())
    }

    fn orbits(&self, space: &Subspace) -> Vec<(usize, u64)> {
        let mut seen = vec![false; self.tasks.len()];
        let mut orbits = Vec::new();
        for first in 0..self.tasks.len() {
            let (mut pending, mut size) = (vec![first], 0);
            while let Some(task) = pending.pop() {
                if !std::mem::replace(&mut seen[task], true) {
                    size += 1;
                    let images = space
                        .basis()
                        .iter()
                        .filter_map(|&v| self.get(self.tasks[task].sources()[0] ^ v));
                    pending.extend(images.map(|(image, _)| image).filter(|&image| !seen[image]));
                }
            }
            orbits.extend((size > 0).then_some((first, size)));
        }
        orbits
    }
}
