//! What makes a table of neighbours a network.

use rayon::prelude::*;

use super::{ABSENT, Neighbors};
use crate::TopologyError;

fn malformed<T>(problem: String) -> Result<T, TopologyError> {
    Err(TopologyError::Malformed(problem))
}

/// Checks one node's neighbours, and stores them.
pub(super) fn row(
    node: u64,
    nodes: u64,
    slots: &[Option<i64>],
    row: &mut [u32],
) -> Result<(), TopologyError> {
    for (port, next) in slots.iter().enumerate().filter_map(|(port, slot)| Some((port, (*slot)?))) {
        if !(0..nodes as i64).contains(&next) {
            return malformed(format!(
                "port {port} of node {node} leads to {next}, which is out of range: addresses run from 0 to {}",
                nodes - 1
            ));
        }
        if next as u64 == node {
            return malformed(format!(
                "port {port} of node {node} is a self-loop: leave the port out there"
            ));
        }
        if let Some(earlier) = row[..port].iter().position(|&other| other == next as u32) {
            return malformed(format!(
                "ports {earlier} and {port} of node {node} both lead to {next}: two nodes share at most one link"
            ));
        }
        row[port] = next as u32;
    }
    Ok(())
}

pub(super) fn both_ways(table: &Neighbors) -> Result<(), TopologyError> {
    let one_way = |node: u32| {
        Some((node, table.neighbors(node).find(|&next| !table.row(next).contains(&node))?))
    };
    match (0..table.nodes).into_par_iter().find_map_first(one_way) {
        Some((node, next)) => malformed(format!(
            "the link from node {node} to node {next} is one-way: no port of {next} leads back"
        )),
        None => Ok(()),
    }
}

/// A node, and the node and port from which breadth-first search reached it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub(super) node: u32,
    pub(super) parent: u32,
    pub(super) port: u16,
}

/// Every node but 0, each after its parent. Fails if the network falls apart.
pub(super) fn spanning_tree(table: &Neighbors) -> Result<Vec<Branch>, TopologyError> {
    let (mut seen, mut tree) =
        (vec![false; table.nodes as usize], Vec::<Branch>::with_capacity(table.nodes as usize));
    seen[0] = true;
    for done in 0.. {
        let Some(parent) = (done == 0).then_some(0).or_else(|| Some(tree.get(done - 1)?.node))
        else {
            break;
        };
        for (port, &node) in (0..).zip(table.row(parent)).filter(|(_, node)| **node != ABSENT) {
            if !std::mem::replace(&mut seen[node as usize], true) {
                tree.push(Branch { node, parent, port });
            }
        }
    }
    match seen.iter().position(|&reached| !reached) {
        Some(lost) => malformed(format!(
            "the network is disconnected: node 0 reaches {} of {} nodes, and not node {lost}",
            tree.len() + 1,
            table.nodes
        )),
        None => Ok(tree),
    }
}
