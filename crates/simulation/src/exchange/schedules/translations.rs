//! The symmetries of a Cayley graph that map some tasks onto each other.

use cubenet_topology::{Cayley, Node};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::exchange::symmetry::SEARCH_PASSES;
use crate::exchange::{Sender, Task};

/// Which nodes are destinations of which task.
pub(super) struct Receivers(FxHashSet<(usize, Node)>);

impl Receivers {
    pub(super) fn of(tasks: &[Task]) -> Self {
        let entries = tasks
            .iter()
            .enumerate()
            .flat_map(|(index, task)| task.destinations().iter().map(move |&node| (index, node)));
        Self(entries.collect())
    }

    #[inline]
    pub(super) fn has(&self, task: usize, node: Node) -> bool {
        self.0.contains(&(task, node))
    }
}

/// A group of multiplications from the left. They keep every port, and none but 1 fixes a node.
#[derive(Default)]
pub(super) struct Translations<'a> {
    group: Option<&'a dyn Cayley>,
    generators: Vec<Node>,
}

impl<'a> Translations<'a> {
    /// Those that map the sources and destinations of each task onto those of a task.
    pub(super) fn keeping(group: &'a dyn Cayley, tasks: &[Task]) -> Self {
        let mut found = Self { group: Some(group), generators: Vec::new() };
        let task_of: FxHashMap<Node, usize> =
            Sender::all(tasks).map(|sender| (sender.node, sender.task)).collect();
        let Some(first) =
            Sender::all(tasks).next().filter(|_| task_of.len() == Sender::all(tasks).count())
        else {
            return found;
        };
        let receivers = Receivers::of(tasks);
        let (mut budget, mut orbit) = (SEARCH_PASSES * task_of.len(), found.orbit(first.node));
        for sender in Sender::all(tasks) {
            if orbit.contains(&sender.node) {
                continue;
            }
            let candidate = group.compose(sender.node, group.relative(first.node, Node(0)));
            let mut work = 0;
            let keeps = |task: &Task| {
                let image = |node: Node| task_of.get(&group.compose(candidate, node)).copied();
                let Some(other) =
                    image(task.sources()[0]).filter(|&other| tasks[other].k() == task.k())
                else {
                    return false;
                };
                let mut ranks =
                    task.sources().iter().zip(task.destinations()).inspect(|_| work += 1);
                ranks.all(|(&source, &to)| {
                    image(source) == Some(other)
                        && receivers.has(other, group.compose(candidate, to))
                })
            };
            if tasks.iter().all(keeps) {
                found.generators.push(candidate);
                orbit = found.orbit(first.node);
            } else if let Some(left) = budget.checked_sub(work) {
                budget = left;
            } else {
                break;
            }
        }
        found
    }

    pub(super) fn is_trivial(&self) -> bool {
        self.generators.is_empty()
    }

    /// Every node that some translation maps `node` to.
    pub(super) fn orbit(&self, node: Node) -> FxHashSet<Node> {
        let (mut orbit, mut pending) = (FxHashSet::from_iter([node]), vec![node]);
        while let Some((node, group)) = pending.pop().zip(self.group) {
            let images = self.generators.iter().map(|&generator| group.compose(generator, node));
            pending.extend(images.filter(|&image| orbit.insert(image)));
        }
        orbit
    }

    /// The image of `node` under the translation that maps `from` to `to`.
    pub(super) fn carry(&self, from: Node, to: Node, node: Node) -> Node {
        self.group
            .filter(|_| from != to)
            .map_or(node, |group| group.compose(to, group.relative(from, node)))
    }
}
