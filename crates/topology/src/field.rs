//! The distances from one node, by breadth-first search.

use crate::{Node, Port, Topology};

/// The distance of every node from a root: a byte each, unless the network is too long for that.
#[derive(Debug)]
pub(crate) enum Field {
    Narrow(Vec<u8>),
    Wide(Vec<u32>),
}

impl Field {
    pub(crate) fn search(topology: &dyn Topology, root: Node) -> Self {
        match levels(topology, root, u8::MAX) {
            Some(narrow) => Field::Narrow(narrow),
            None => Field::Wide(levels(topology, root, u32::MAX).unwrap_or_default()),
        }
    }

    /// `None` for a node that cannot be reached, or does not exist.
    #[inline]
    pub(crate) fn get(&self, node: Node) -> Option<u32> {
        match self {
            Field::Narrow(table) => {
                table.get(node.index()).filter(|&&d| d != u8::MAX).map(|&d| d.into())
            }
            Field::Wide(table) => table.get(node.index()).copied().filter(|&d| d != u32::MAX),
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        match self {
            Field::Narrow(table) => table.len(),
            Field::Wide(table) => table.len() * 4,
        }
    }
}

/// `None` if a distance does not fit below `unreached`.
fn levels<T>(topology: &dyn Topology, root: Node, unreached: T) -> Option<Vec<T>>
where
    T: Copy + PartialEq + TryFrom<u32>,
{
    let ports = topology.ports();
    let mut table = vec![unreached; topology.nodes() as usize];
    let (mut frontier, mut next) = (vec![root], Vec::new());
    if let Some(entry) = table.get_mut(root.index()) {
        *entry = T::try_from(0).ok()?;
    }
    let mut distance = 0;
    while !frontier.is_empty() {
        distance += 1;
        let level = T::try_from(distance).ok().filter(|&level| level != unreached)?;
        for node in frontier.drain(..) {
            for neighbor in (0..ports).filter_map(|port| topology.neighbor(node, Port(port))) {
                if let Some(entry) = table.get_mut(neighbor.index()).filter(|d| **d == unreached) {
                    *entry = level;
                    next.push(neighbor);
                }
            }
        }
        std::mem::swap(&mut frontier, &mut next);
    }
    Some(table)
}
