//! The groups of a collective or a program, and which of their processors gets which rank.

use cubenet_config::{Role, Type, keys};
use cubenet_simulation::collective::{Algorithm, Collective, Extent};
use cubenet_topology::{Network, Node};

use super::atape::CountOrAll;
use crate::{DetailTable, Outcome, Point};

keys! {
    pub(super) struct RankKeys {
        /// chooses each task's processors; by default block
        grouping: Option<String> => Type::Plugin(Role::Allocator);
        /// the ranks of one task; by default those of a program's grid or matrix, or else all working processors
        k: Option<CountOrAll> => Type::CountOrAll;
        /// tasks at once, by default 1; all is as many as fit
        tasks: Option<CountOrAll> => Type::CountOrAll;
        /// [[task]] tables, in place of k and tasks
        task: Option<Vec<RanksTable>> => Type::list(Type::Table(RanksTable::parameters()));
        /// which processor of a group gets which rank
        mapping: String = "given" => Type::Plugin(Role::Mapping);
    }

    pub(super) struct RanksTable {
        /// its processors, in rank order
        sources: Option<String> => Type::Nodes;
        /// its size, if the grouping is to choose its processors
        k: Option<u64> => Type::at_least(1);
    }
}

/// The ranks of several tasks are counted on from one to the next. It can be read back as a mapping's file, so a
/// processor has the number that its network's file gave it.
pub(super) const MAPPING: DetailTable = DetailTable::new("mapping", &["rank", "processor"]);

pub(super) fn record(point: &Point, groups: &[Vec<Node>], outcome: &mut Outcome) {
    let Some(network) = point.topology().ok().filter(|_| point.replication() == 0) else { return };
    for (rank, &node) in groups.iter().flatten().enumerate() {
        outcome.detail(MAPPING.name, [rank.into(), network.number_of(node).into()]);
    }
}

/// The bytes of a schedule while it is made, checked and timed. The constants are fitted to measured runs.
pub(super) fn schedule_memory(
    algorithm: &dyn Algorithm,
    collective: Collective,
    extent: Extent,
    network: &Network,
) -> f64 {
    let is_personal =
        matches!(collective, Collective::Scatter | Collective::Gather | Collective::AllToAll);
    let hops = if is_personal { (network.nodes() as f64).log2() / 2.0 } else { 1.0 };
    let each = match algorithm.uses_router() {
        true => 110.0 + 10.0 * hops,
        // Its hops are kept one by one, joined, and at two paces.
        false => 300.0 * hops,
    };
    each * extent.transfers as f64 + 30.0 * extent.moves as f64
}
