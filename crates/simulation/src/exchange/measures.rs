//! What the count of an exchange reports: its hops, clocks and collisions, in all and by round.

use std::ops::AddAssign;

use cubenet_topology::Node;
use cubenet_topology::bits::Subspace;

use super::CollisionModel;

/// The totals of an exchange, and where its collisions fall.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Measures {
    /// The messages sent.
    pub messages: u64,
    /// The messages not sent, because faults leave them no path under this router or schedule.
    pub undeliverable: u64,
    /// The links that the messages cross.
    pub hops: u64,
    /// Over all resources, the claims beyond the first.
    pub collisions: u64,
    /// Of those, the ones on links between clusters. `None` without clusters, or in the node model.
    pub collisions_external: Option<u64>,
    /// The collisions minus the sum of what each task would have alone.
    pub collisions_between_tasks: u64,
    /// When the last message arrives, if none ever waits.
    pub clocks: u64,
    /// The same when messages wait their turn. `None` if not asked for, and for circuits so many
    /// that only symmetry can count them.
    pub clocks_queued: Option<u64>,
    /// The rounds that hold a message. `None` for a plan that has no rounds.
    pub rounds: Option<u64>,
    /// The rounds in order. Rounds that overlap in time are reported as one.
    pub by_round: Vec<RoundMeasures>,
    pub(super) by_resource: Vec<(Resource, u64)>,
    pub(super) translations: Subspace,
}

impl Measures {
    /// How many messages each routed one stood for: 1 without symmetry.
    pub fn copies(&self) -> u64 {
        self.translations.size()
    }

    /// The collisions on each resource that has any, for one of each [`copies`](Self::copies) resources.
    pub fn by_distinct_resource(&self) -> &[(Resource, u64)] {
        &self.by_resource
    }

    /// The collisions on every resource that has any, in ascending order.
    pub fn by_resource(&self) -> Vec<(Resource, u64)> {
        let translated = |&(resource, count): &(Resource, u64)| {
            self.translations.members().map(move |v| (resource.moved(v), count))
        };
        let mut all: Vec<_> = self.by_resource.iter().flat_map(translated).collect();
        all.sort_unstable();
        all
    }
}

/// One round or, past 4,096 rounds, the sum of several in a row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RoundMeasures {
    /// The first round.
    pub round: u64,
    /// The number of rounds summed.
    pub rounds: u64,
    /// Those of them that hold a message.
    pub(super) rounds_used: u64,
    /// The messages sent.
    pub messages: u64,
    /// The links that they cross.
    pub hops: u64,
    /// The longest path.
    pub clocks: u64,
    /// The time taken when messages wait their turn.
    pub clocks_queued: Option<u64>,
    /// The collisions at each clock, counted from the start of the round, at which a message moves.
    pub by_clock: Vec<(u64, Collisions)>,
}

impl RoundMeasures {
    /// The collisions at all clocks.
    pub fn collisions(&self) -> Collisions {
        let mut sum = Collisions::default();
        self.by_clock.iter().for_each(|&(_, collisions)| sum += collisions);
        sum
    }
}

/// A number of collisions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Collisions {
    /// All of them.
    pub total: u64,
    /// Those on links between clusters.
    pub external: u64,
}

impl AddAssign for Collisions {
    fn add_assign(&mut self, other: Self) {
        self.total += other.total;
        self.external += other.external;
    }
}

/// What messages collide on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Resource {
    /// A link in one direction, from the first node to the second.
    Directed(Node, Node),
    /// A link in both directions, lower address first.
    Undirected(Node, Node),
    /// A node.
    Node(Node),
}

impl Resource {
    /// What a hop from one node to the next claims.
    #[inline]
    pub(super) fn of(model: CollisionModel, from: Node, to: Node) -> Self {
        match model {
            CollisionModel::HalfDuplex => Self::Undirected(from.min(to), from.max(to)),
            CollisionModel::Node => Self::Node(to),
            _ => Self::Directed(from, to),
        }
    }

    pub(super) fn moved(self, v: u64) -> Self {
        match self {
            Self::Directed(from, to) => Self::Directed(from ^ v, to ^ v),
            Self::Undirected(a, b) => Self::Undirected((a ^ v).min(b ^ v), (a ^ v).max(b ^ v)),
            Self::Node(node) => Self::Node(node ^ v),
        }
    }
}
