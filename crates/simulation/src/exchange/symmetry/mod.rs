//! Finding the translations under which an exchange repeats itself.
//!
//! A *translation* moves every node, and keeps every port. One search serves two kinds: [`flips`]
//! of address bits, which the counter divides by, and [`products`] in a Cayley graph, which the
//! planners divide by. Each is checked against the actual tasks, never assumed.

mod flips;
mod products;

use cubenet_topology::Node;
use rustc_hash::FxHashMap;

pub(super) use self::flips::Symmetry;
pub(super) use self::products::{Products, Receivers};
use super::{Sender, Task};

/// Failed candidates may cost this many passes over the sources before the search gives up.
const SEARCH_PASSES: usize = 8;

/// A group of translations that grows as the search finds members.
trait Translations {
    /// The translation that takes `from` to `to`, unless it is a member already or may not be one.
    fn candidate(&self, from: Node, to: Node) -> Option<Node>;

    fn apply(&self, translation: Node, node: Node) -> Node;

    fn insert(&mut self, translation: Node);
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

    /// Adds to `group` the translations that map every task onto a task.
    ///
    /// `receives(task, rank, node)` tells whether the image of a destination may be `node`, when the
    /// source of the same rank lands on that rank of that task. `invariant` may refuse the new ranks.
    fn search(
        &self,
        group: &mut impl Translations,
        receives: impl Fn(usize, usize, Node) -> bool,
        invariant: &dyn Fn(&[usize]) -> bool,
    ) {
        let Some(first) = Sender::all(self.tasks).next() else { return };
        let mut budget = SEARCH_PASSES * Sender::all(self.tasks).count();
        for sender in Sender::all(self.tasks) {
            let Some(candidate) = group.candidate(first.node, sender.node) else { continue };
            match self.check(|node| group.apply(candidate, node), &receives, invariant) {
                Ok(()) => group.insert(candidate),
                Err(work) if work <= budget => budget -= work,
                Err(_) => break,
            }
        }
    }

    /// Whether `moved` maps every task onto a task; if not, the work spent in finding out.
    fn check(
        &self,
        moved: impl Fn(Node) -> Node,
        receives: impl Fn(usize, usize, Node) -> bool,
        invariant: &dyn Fn(&[usize]) -> bool,
    ) -> Result<(), usize> {
        let (mut work, mut ranks) = (0, Vec::new());
        for task in self.tasks {
            ranks.clear();
            let image = self.get(moved(task.sources()[0])).map(|(image, _)| image);
            let image = image.filter(|&image| self.tasks[image].k() == task.k()).ok_or(work)?;
            for (&source, &destination) in task.sources().iter().zip(task.destinations()) {
                work += 1;
                let (index, rank) = self.get(moved(source)).ok_or(work)?;
                if index != image || !receives(image, rank, moved(destination)) {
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
}
