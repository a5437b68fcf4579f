//! What a mapping is given, and how its answer is checked.

use cubenet_routing::{Router, path};
use cubenet_topology::{Network, Node};
use rustc_hash::FxHashSet;
use thiserror::Error;

use crate::timing::Hardware;

/// A mapping that does not fit the groups, or is past a limit.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct MappingError(pub String);

/// Decides which processor of a group gets which rank.
pub trait Mapping: Send + Sync {
    /// The processors of each group, in rank order.
    fn map(&self, problem: &MappingProblem) -> Result<Vec<Vec<Node>>, MappingError>;

    /// Whether it reads the problem's `traffic`, which is otherwise left empty.
    fn needs_traffic(&self) -> bool {
        false
    }
}

/// All that one rank sends to another of its group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankBytes {
    /// The sender.
    pub from: u32,
    /// The receiver.
    pub to: u32,
    /// The amount.
    pub bytes: f64,
}

/// The hops of a router's path, where a link counts as more if it is slower than the usual one.
pub(crate) fn slow_hops(
    network: &Network,
    router: &dyn Router,
    hardware: &Hardware,
    from: Node,
    to: Node,
) -> Option<f32> {
    let slowness = |link: &[Node]| {
        hardware.speed(false).bandwidth() / hardware.link(network, (link[0], link[1])).bandwidth()
    };
    Some(path(network, router, from, to).ok()?.windows(2).map(slowness).sum::<f64>() as f32)
}

/// Groups whose ranks are to be placed. It knows nothing of what the bytes are for.
#[derive(Clone, Copy)]
pub struct MappingProblem<'a> {
    /// The processors of each group, in their given order.
    pub groups: &'a [Vec<Node>],
    /// Whether rank 0 of each group is a root, which a search or a draw must leave where it is.
    pub keeps_roots: bool,
    /// For each group, the bytes between its ranks.
    pub traffic: &'a [Vec<RankBytes>],
    /// The hops from one processor to another, a slow link counting as more. `None` without a route.
    pub hops: &'a (dyn Fn(Node, Node) -> Option<f32> + Sync),
    /// The time that all groups take in these orders, unless they cannot run so.
    pub seconds: &'a (dyn Fn(&[Vec<Node>]) -> Option<f64> + Sync),
}

impl MappingProblem<'_> {
    /// Asks a mapping, and checks that each group has the same processors afterwards.
    pub fn solve(&self, mapping: &dyn Mapping) -> Result<Vec<Vec<Node>>, MappingError> {
        let mapped = mapping.map(self)?;
        if !mapped.iter().map(Vec::len).eq(self.groups.iter().map(Vec::len)) {
            return Err(MappingError("it gives the groups other sizes".to_owned()));
        }
        for (group, order) in self.groups.iter().zip(&mapped) {
            let mut unused: FxHashSet<Node> = group.iter().copied().collect();
            if let Some(node) = order.iter().find(|node| !unused.remove(node)) {
                let fault = if group.contains(node) {
                    "has two ranks"
                } else {
                    "is not in the group of its rank"
                };
                return Err(MappingError(format!("processor {node} {fault}")));
            }
        }
        Ok(mapped)
    }
}
