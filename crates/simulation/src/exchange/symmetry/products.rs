//! The symmetries of a Cayley graph that map some tasks onto each other.

use cubenet_topology::{Cayley, Network, Node};
use rustc_hash::FxHashSet;

use super::{Places, Translations};
use crate::exchange::Task;

/// Which nodes are destinations of which task.
pub(in crate::exchange) struct Receivers(FxHashSet<(usize, Node)>);

impl Receivers {
    pub(in crate::exchange) fn of(tasks: &[Task]) -> Self {
        let entries = tasks
            .iter()
            .enumerate()
            .flat_map(|(index, task)| task.destinations().iter().map(move |&node| (index, node)));
        Self(entries.collect())
    }

    #[inline]
    pub(in crate::exchange) fn has(&self, task: usize, node: Node) -> bool {
        self.0.contains(&(task, node))
    }
}

/// A group of multiplications from the left. They keep every port, and none but 1 fixes a node.
#[derive(Default)]
pub(in crate::exchange) struct Products<'a> {
    group: Option<&'a dyn Cayley>,
    generators: Vec<Node>,
    /// While searching: the orbit of the first source.
    reached: FxHashSet<Node>,
}

impl Translations for Products<'_> {
    fn candidate(&self, from: Node, to: Node) -> Option<Node> {
        let group = self.group.filter(|_| !self.reached.contains(&to))?;
        Some(group.compose(to, group.relative(from, Node(0))))
    }

    fn apply(&self, translation: Node, node: Node) -> Node {
        self.group.map_or(node, |group| group.compose(translation, node))
    }

    fn insert(&mut self, translation: Node) {
        self.generators.push(translation);
        self.reached = self.reached.iter().next().map(|&any| self.orbit(any)).unwrap_or_default();
    }
}

impl<'a> Products<'a> {
    /// Those that map the sources and destinations of each task onto those of a task.
    pub(in crate::exchange) fn keeping(network: &'a Network, tasks: &[Task]) -> Self {
        let reached = tasks.iter().take(1).map(|task| task.sources()[0]).collect();
        let mut found =
            Self { group: network.topology().cayley(), generators: Vec::new(), reached };
        if let Some(places) = found.group.and_then(|_| Places::new(tasks, network.nodes())) {
            let receivers = Receivers::of(tasks);
            places.search(&mut found, |task, _, node| receivers.has(task, node), &|_| true);
        }
        found
    }

    pub(in crate::exchange) fn is_trivial(&self) -> bool {
        self.generators.is_empty()
    }

    /// Every node that some translation maps `node` to.
    pub(in crate::exchange) fn orbit(&self, node: Node) -> FxHashSet<Node> {
        let (mut orbit, mut pending) = (FxHashSet::from_iter([node]), vec![node]);
        while let Some((node, group)) = pending.pop().zip(self.group) {
            let images = self.generators.iter().map(|&generator| group.compose(generator, node));
            pending.extend(images.filter(|&image| orbit.insert(image)));
        }
        orbit
    }

    /// The image of `node` under the translation that maps `from` to `to`.
    pub(in crate::exchange) fn carry(&self, from: Node, to: Node, node: Node) -> Node {
        self.group
            .filter(|_| from != to)
            .map_or(node, |group| group.compose(to, group.relative(from, node)))
    }
}
