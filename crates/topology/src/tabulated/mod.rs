//! Networks given as a table of neighbours: checked, and searched for symmetry.

mod check;
mod clusters;
mod group;

use rayon::prelude::*;

use self::clusters::Clusters;
use self::group::Group;
use crate::bits::ones;
use crate::{Cayley, MAX_TABLE_NODES, Node, Port, Topology, TopologyError};

const ABSENT: u32 = u32::MAX;

/// A connected network whose links are stored, at 4 bytes for each port of each node.
///
/// It finds out for itself whether its ports generate a Cayley graph, and which address bits are
/// symmetries. That costs O(nodes × ports × (ports + address bits)).
#[derive(Debug)]
pub struct Tabulated {
    table: Neighbors,
    xor_symmetries: u64,
    /// For each address bit, the links across it.
    across: Vec<u64>,
    links: u64,
    group: Option<Group>,
    clusters: Option<Clusters>,
}

#[derive(Clone, Debug)]
struct Neighbors {
    nodes: u32,
    ports: usize,
    entries: std::sync::Arc<[u32]>,
}

impl Neighbors {
    #[inline]
    fn row(&self, node: u32) -> &[u32] {
        &self.entries[node as usize * self.ports..][..self.ports]
    }

    fn neighbors(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        self.row(node).iter().copied().filter(|&next| next != ABSENT)
    }
}

impl Tabulated {
    /// The most ports of one node.
    pub const MAX_PORTS: u64 = 4096;
    /// The most nodes times ports.
    pub const MAX_ENTRIES: u64 = crate::MAX_TABLE_PORTS;

    /// Asks `fill` for the neighbours of each node, on all threads. It gets a slot for each port.
    ///
    /// Addresses out of range, self-loops, double links, one-way links and disconnected parts are
    /// errors that name the lowest node with the fault.
    pub fn new<E: From<TopologyError> + Send>(
        nodes: u64,
        ports: u64,
        fill: impl Fn(Node, &mut [Option<i64>]) -> Result<(), E> + Sync,
    ) -> Result<Self, E> {
        Self::check_size(nodes, ports)?;
        let width = ports as usize;
        let mut entries = vec![ABSENT; nodes as usize * width];
        let failure =
            entries.par_chunks_mut(256 * width).enumerate().find_map_first(|(chunk, rows)| {
                let mut slots = vec![None; width];
                let mut numbered = rows.chunks_mut(width).zip(256 * chunk as u64..);
                numbered
                    .try_for_each(|(row, node)| {
                        slots.fill(None);
                        fill(Node(node), &mut slots)?;
                        Ok(check::row(node, nodes, &slots, row)?)
                    })
                    .err()
            });
        failure.map_or(Ok(()), Err::<(), E>)?;
        let table = Neighbors { nodes: nodes as u32, ports: width, entries: entries.into() };
        check::both_ways(&table)?;
        let tree = check::spanning_tree(&table)?;

        let (mut across, mut links) = (vec![0; u32::BITS as usize], 0);
        for (node, next) in (0..table.nodes)
            .flat_map(|node| table.neighbors(node).map(move |next| (node, next)))
            .filter(|(a, b)| a < b)
        {
            links += 1;
            ones((node ^ next).into()).for_each(|bit| across[bit as usize] += 1);
        }
        let xor_symmetries = (0..nodes.trailing_zeros())
            .into_par_iter()
            .map(|bit| 1 << bit)
            .filter(|&bit| keeps_ports(&table, bit))
            .sum::<u32>();
        let group = Group::find(&table, tree, xor_symmetries);
        Ok(Self {
            table,
            xor_symmetries: xor_symmetries.into(),
            across,
            links,
            group,
            clusters: None,
        })
    }

    /// A network from each node's neighbours. Ports are numbered in the order given.
    pub fn from_lists(lists: &[Vec<u32>]) -> Result<Self, TopologyError> {
        let ports = lists.iter().map(Vec::len).max().unwrap_or(0).max(1);
        Self::new(lists.len() as u64, ports as u64, |node, slots| {
            slots
                .iter_mut()
                .zip(&lists[node.index()])
                .for_each(|(slot, &next)| *slot = Some(next.into()));
            Ok(())
        })
    }

    /// Fails if a table of this size would be empty or past a limit.
    pub fn check_size(nodes: u64, ports: u64) -> Result<(), TopologyError> {
        if nodes < 2 || ports == 0 {
            return Err(TopologyError::Malformed(
                "a network needs at least two nodes and a link".to_owned(),
            ));
        }
        TopologyError::check_size("a node with so many links", ports, Self::MAX_PORTS)?;
        TopologyError::check_size("a network of so many nodes", nodes, MAX_TABLE_NODES)?;
        TopologyError::check_size(
            "a network of so many nodes and ports",
            nodes * ports,
            Self::MAX_ENTRIES,
        )
    }
}

fn keeps_ports(table: &Neighbors, bit: u32) -> bool {
    let moved = |next: u32| if next == ABSENT { next } else { next ^ bit };
    let same = |node: u32| {
        table.row(node).iter().zip(table.row(node ^ bit)).all(|(&own, &other)| moved(own) == other)
    };
    (0..table.nodes).filter(|node| node & bit == 0).all(same)
}

impl Topology for Tabulated {
    fn nodes(&self) -> u64 {
        self.table.nodes.into()
    }

    fn ports(&self) -> u16 {
        self.table.ports as u16
    }

    #[inline]
    fn neighbor(&self, node: Node, port: Port) -> Option<Node> {
        let row = (node.0 < self.nodes()).then(|| self.table.row(node.0 as u32))?;
        row.get(port.index()).filter(|&&next| next != ABSENT).map(|&next| Node(next.into()))
    }

    fn cluster(&self, node: Node) -> Option<Node> {
        Some(Node((*self.clusters.as_ref()?.homes.get(node.index())?).into()))
    }

    fn is_external(&self, from: Node, to: Node) -> bool {
        self.clusters.as_ref().is_some_and(|it| it.is_external(from.0 as u32, to.0 as u32))
    }

    fn xor_symmetries(&self) -> u64 {
        self.xor_symmetries
    }

    fn cayley(&self) -> Option<&dyn Cayley> {
        self.group.as_ref().map(|group| group as &dyn Cayley)
    }

    fn links(&self) -> u64 {
        self.links
    }

    fn links_across(&self, bit: u32) -> u64 {
        self.across.get(bit as usize).copied().unwrap_or(0)
    }
}
