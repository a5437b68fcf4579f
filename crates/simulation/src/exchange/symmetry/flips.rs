//! Translations that flip address bits.
//!
//! If XOR with every member of a subspace V maps links to links, routes to routes and each round
//! to itself, then the messages of one source in each coset of V, on links taken modulo V, give
//! every count divided by |V|.

use cubenet_topology::bits::Subspace;
use cubenet_topology::{Layout, Node};

use super::{Places, Translations};
use crate::exchange::{CollisionModel, Exchange, Sender, Task};

/// A subspace of translations that keeps some tasks as they are.
#[derive(Clone, Debug, Default)]
pub(in crate::exchange) struct Symmetry {
    pub(in crate::exchange) space: Subspace,
    /// One task of each set that the translations map onto each other, with the size of the set.
    pub(in crate::exchange) orbits: Vec<(usize, u64)>,
}

impl Symmetry {
    /// No translation but zero.
    pub(in crate::exchange) fn trivial(tasks: &[Task]) -> Self {
        Self {
            space: Subspace::default(),
            orbits: (0..tasks.len()).map(|task| (task, 1)).collect(),
        }
    }

    /// The translations that keep the collisions of `tasks` exact, given the schedule's test of ranks.
    pub(in crate::exchange) fn of_collisions(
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
    pub(in crate::exchange) fn of_messages(exchange: &Exchange) -> Self {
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
        let Some(Some(places)) = places else { return Self::trivial(tasks) };
        let mut flips =
            Flips { space: Subspace::default(), allowed: |v| v & !mask == 0 && allowed(v) };
        let same_rank = |task: usize, rank: usize, node| tasks[task].destinations()[rank] == node;
        places.search(&mut flips, same_rank, invariant);
        Self { orbits: places.orbits(&flips.space), space: flips.space }
    }

    /// How many messages each routed one stands for.
    pub(in crate::exchange) fn copies(&self) -> u64 {
        self.space.size()
    }

    /// Of `senders`, the lowest of each coset.
    pub(in crate::exchange) fn representatives(
        &self,
        senders: impl Iterator<Item = Sender>,
    ) -> Vec<Sender> {
        let pivots = self.space.pivots();
        senders.filter(|sender| sender.node.0 & pivots == 0).collect()
    }
}

/// The flips found so far, and the test that any other must pass.
struct Flips<F> {
    space: Subspace,
    allowed: F,
}

impl<F: Fn(u64) -> bool> Translations for Flips<F> {
    fn candidate(&self, from: Node, to: Node) -> Option<Node> {
        let v = from.0 ^ to.0;
        ((self.allowed)(v) && self.space.reduce(v) != 0).then_some(Node(v))
    }

    #[inline]
    fn apply(&self, translation: Node, node: Node) -> Node {
        node ^ translation.0
    }

    fn insert(&mut self, translation: Node) {
        self.space.insert(translation.0);
    }
}

impl Places<'_> {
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
