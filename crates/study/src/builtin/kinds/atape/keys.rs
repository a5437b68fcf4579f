//! The keys of an exchange: who sends to whom, and when.

use cubenet_config::{InputFile, Role, Type, keys};
use cubenet_simulation::exchange::CollisionModel;
use serde::Deserialize;

keys! {
    pub(crate) struct TaskKeys {
        /// chooses each task's processors; by default block
        grouping: Option<String> => Type::Plugin(Role::Allocator);
        /// the sources of one task; all is the whole network
        k: Option<CountOrAll> => Type::CountOrAll;
        /// tasks at once, by default 1; all is as many as fit
        tasks: Option<CountOrAll> => Type::CountOrAll;
        /// [[task]] tables, in place of k and tasks
        task: Option<Vec<TaskTable>> => Type::list(Type::Table(TaskTable::parameters()));
        /// the sources, the crossed group, a second group, free nodes, or half of a group of 2k
        destinations: Option<Destinations> = "same" => Type::choice::<Destinations>();
    }

    pub(crate) struct TaskTable {
        /// its sources, in rank order
        sources: Option<String> => Type::Nodes;
        /// its destinations, in rank order
        destinations: Option<String> => Type::Nodes;
        /// its size, if the grouping is to choose its sources
        k: Option<u64> => Type::at_least(1);
    }

    pub(super) struct DemandKeys {
        /// in place of tasks: each free node sends one message
        traffic: Option<String> => Type::Plugin(Role::Traffic);
        /// in place of tasks: a table of source, destination, and count or bytes; or a matrix
        demand: Option<InputFile> => Type::File;
        /// what a demand's matrix counts; by default messages
        demand_unit: Option<DemandUnit> => Type::choice::<DemandUnit>();
    }

    pub(super) struct ExchangeKeys {
        /// when each message leaves
        schedule: String = "xor" => Type::Plugin(Role::Schedule);
        /// the resource that messages cannot share
        collision_model: String = "link" => Type::Choice(CollisionModel::ALL.iter().map(|model| model.name()).collect());
        /// task i runs i times this many clocks late
        stagger: u32 = "0" => Type::Integer(0, u32::MAX.into());
        /// route one of each set of symmetric messages; same results
        symmetry: bool = "true" => Type::Bool;
        /// the most messages to route for one point
        max_messages: u64 = "1073741824" => Type::at_least(1);
        /// write the first replication's collisions by round, clock and link
        details: bool = "true" => Type::Bool;
        /// prove a lower bound on the clocks; by default only under optimized
        prove: Option<bool> => Type::Bool;
        /// write every message to traces/
        trace: bool = "false" => Type::Bool;
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Destinations {
    Same,
    Cross,
    Allocated,
    Random,
    Paired,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CountOrAll {
    All,
    #[serde(untagged)]
    Count(u64),
}

impl CountOrAll {
    /// `None` for all.
    pub(crate) fn count(self) -> Option<u64> {
        match self {
            Self::All => None,
            Self::Count(count) => Some(count),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DemandUnit {
    Messages,
    Bytes,
}
