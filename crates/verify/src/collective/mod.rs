//! What each collective must achieve, the transfers that attempt it, and the replay that judges them.
//!
//! ```
//! use cubenet_topology::{Hypercube, Network, Node};
//! use cubenet_verify::collective::{Collective, Goal, Transfer, TransferList, replay};
//!
//! let network = Network::new(Hypercube::new(1)?);
//! let goal = Goal::new(&network, Collective::AllGather, vec![vec![Node(0), Node(1)]], 1)?;
//! let mut list = TransferList::over_single_links();
//! list.push(Transfer::new(0, Node(0), Node(1)), &[], [0])?;
//! let findings = replay(&network, &goal, &list.finish());
//! assert_eq!(findings[0].detail, "chunk 1 never reaches node 0");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod data_flow;
mod findings;
mod goal;
mod links;
mod transfers;
mod verdict;

use cubenet_topology::Network;

pub use self::findings::{FlowFault, FlowFinding};
pub use self::goal::{Collective, Goal, GoalError};
pub use self::transfers::{Action, Carried, TooManyTransfers, Transfer, TransferList, Transfers};
pub use self::verdict::Replayed;

/// Replays transfers as data flow. It gives the first finding of each kind, the earliest first, and
/// none if the transfers reach the goal.
pub fn replay(network: &Network, goal: &Goal, transfers: &Transfers) -> Vec<FlowFinding> {
    let (mut findings, more) =
        rayon::join(|| links::check(network, transfers), || data_flow::check(goal, transfers));
    findings.extend(more);
    findings.sort_by_key(|finding| (finding.step.unwrap_or(u32::MAX), finding.fault));
    findings
}
