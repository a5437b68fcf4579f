//! The processors that serve one request.

use std::fmt;

use cubenet_topology::Node;
use cubenet_topology::bits::{combine, low};

use crate::Subcube;

/// The shape of a group, which decides the schedules under which it cannot collide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum GroupKind {
    /// A subcube of the addresses.
    Subcube,
    /// Two crossed clusters of an HHC.
    Gcd,
    /// More than two clusters, aligned to the cross basis.
    Gcs,
    /// Whole clusters that differ by any subspace of the cross masks.
    Flat,
    /// Any free clusters and processors.
    Leftover,
    /// Processors drawn at random.
    Random,
    /// Processors that were named one by one.
    Listed,
    /// A coset of the span of a user's generators.
    Span,
    /// Any processors, chosen by the load on the links.
    LeastLoad,
    /// Consecutive addresses that are no subcube, because the network ends before they fill one.
    Block,
}

impl GroupKind {
    /// The name in results.
    pub fn name(self) -> &'static str {
        match self {
            GroupKind::Subcube => "subcube",
            GroupKind::Gcd => "gcd",
            GroupKind::Gcs => "gcs",
            GroupKind::Flat => "flat",
            GroupKind::Leftover => "leftover",
            GroupKind::Random => "random",
            GroupKind::Listed => "listed",
            GroupKind::Span => "span",
            GroupKind::LeastLoad => "least-load",
            GroupKind::Block => "block",
        }
    }
}

impl fmt::Display for GroupKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Processors in rank order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    kind: GroupKind,
    members: Members,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Members {
    Subcube(Subcube),
    /// The first `dimension` generators span the group. One more, if present, crosses it.
    Coset {
        base: Node,
        generators: Vec<u64>,
        dimension: u32,
    },
    Listed(Vec<Node>),
}

impl Group {
    /// A subcube, ranked by address.
    pub fn subcube(subcube: Subcube) -> Self {
        Self { kind: GroupKind::Subcube, members: Members::Subcube(subcube) }
    }

    /// `base ^ span(first dimension generators)`: rank `r` takes the generators in the bits of `r`.
    pub fn coset(kind: GroupKind, base: Node, generators: &[u64], dimension: u32) -> Self {
        let generators: Vec<u64> =
            generators.iter().copied().take(dimension as usize + 1).collect();
        let dimension = dimension.min(generators.len() as u32);
        Self { kind, members: Members::Coset { base, generators, dimension } }
    }

    /// Any processors, ranked as given.
    pub fn listed(kind: GroupKind, nodes: Vec<Node>) -> Self {
        Self { kind, members: Members::Listed(nodes) }
    }

    /// Its shape.
    pub fn kind(&self) -> GroupKind {
        self.kind
    }

    /// The number of processors.
    pub fn size(&self) -> u64 {
        match &self.members {
            Members::Subcube(subcube) => subcube.size(),
            Members::Coset { dimension, .. } => low(*dimension).saturating_add(1),
            Members::Listed(nodes) => nodes.len() as u64,
        }
    }

    /// The processors in rank order.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + Clone + '_ {
        // The next member of a subcube is one subtraction away.
        let mut part = 0u64;
        (0..self.size()).map(move |rank| match &self.members {
            Members::Subcube(subcube) => {
                let next = part.wrapping_sub(subcube.mask()) & subcube.mask();
                Node(subcube.base() | std::mem::replace(&mut part, next))
            }
            Members::Coset { base, generators, .. } => *base ^ combine(generators, rank),
            Members::Listed(nodes) => nodes[rank as usize],
        })
    }

    /// The group as a subcube, if it was made as one.
    pub fn as_subcube(&self) -> Option<Subcube> {
        match self.members {
            Members::Subcube(subcube) => Some(subcube),
            _ => None,
        }
    }

    /// The generator that would double the group. XOR with it gives the *crossed* group.
    pub fn next_generator(&self) -> Option<u64> {
        match &self.members {
            Members::Subcube(subcube) => 1u64.checked_shl(subcube.mask().trailing_ones()),
            Members::Coset { generators, dimension, .. } => {
                generators.get(*dimension as usize).copied()
            }
            Members::Listed(_) => None,
        }
    }
}
