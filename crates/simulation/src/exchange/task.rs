//! Tasks: k sources and k destinations, where each source sends one message to each destination.

use cubenet_routing::Pair;
use cubenet_topology::Node;

use super::ExchangeError;

/// k sources and k destinations, in rank order. Each source has a message for each destination
/// other than itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Task {
    sources: Vec<Node>,
    destinations: Vec<Node>,
    messages: u64,
}

impl Task {
    /// Fails if the sides differ in size, are empty, or list a node twice.
    pub fn new(sources: Vec<Node>, destinations: Vec<Node>) -> Result<Self, ExchangeError> {
        if sources.is_empty() || sources.len() != destinations.len() {
            return Err(ExchangeError::TaskSize {
                sources: sources.len(),
                destinations: destinations.len(),
            });
        }
        let (senders, receivers) = (distinct(&sources)?, distinct(&destinations)?);
        let both =
            senders.iter().filter(|node| receivers.binary_search(node).is_ok()).count() as u64;
        let messages = (sources.len() as u64).saturating_pow(2) - both;
        Ok(Self { sources, destinations, messages })
    }

    /// The task whose destinations are its sources.
    pub fn among(nodes: Vec<Node>) -> Result<Self, ExchangeError> {
        Self::new(nodes.clone(), nodes)
    }

    /// Any demand, given as pairs with counts, as a task for each message. That covers a permutation
    /// or an uneven all-to-all. A node's messages to itself are not sent.
    pub fn each(demand: impl IntoIterator<Item = (Pair, u64)>) -> Vec<Self> {
        let copies = |(Pair { source, destination }, count): (Pair, u64)| {
            let messages = u64::from(source != destination);
            let task = Self { sources: vec![source], destinations: vec![destination], messages };
            std::iter::repeat_n(task, count as usize)
        };
        demand.into_iter().flat_map(copies).collect()
    }

    /// The number of sources.
    #[inline]
    pub fn k(&self) -> usize {
        self.sources.len()
    }

    /// The sources, by rank.
    #[inline]
    pub fn sources(&self) -> &[Node] {
        &self.sources
    }

    /// The destinations, by rank.
    #[inline]
    pub fn destinations(&self) -> &[Node] {
        &self.destinations
    }

    /// The sources, and then the destinations.
    pub fn sides(&self) -> [&[Node]; 2] {
        [self.sources(), self.destinations()]
    }

    /// The number of messages that are sent.
    pub fn messages(&self) -> u64 {
        self.messages
    }
}

fn distinct(nodes: &[Node]) -> Result<Vec<Node>, ExchangeError> {
    let mut sorted = nodes.to_vec();
    sorted.sort_unstable();
    match sorted.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(ExchangeError::Repeated(pair[0])),
        None => Ok(sorted),
    }
}

/// One source of one task.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sender {
    /// The index of the task.
    pub task: usize,
    /// The rank among the task's sources.
    pub rank: usize,
    /// The address.
    pub node: Node,
}

impl Sender {
    /// The sources of a task.
    pub(super) fn of(index: usize, task: &Task) -> impl Iterator<Item = Sender> + '_ {
        task.sources.iter().enumerate().map(move |(rank, &node)| Sender { task: index, rank, node })
    }

    /// The sources of all tasks, task by task.
    pub(super) fn all(tasks: &[Task]) -> impl Iterator<Item = Sender> + '_ {
        tasks.iter().enumerate().flat_map(|(index, task)| Self::of(index, task))
    }
}
