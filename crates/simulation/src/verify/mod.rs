//! An independent check of a trace, whichever program wrote it.
//!
//! Nothing here uses the code that plans or counts an exchange, so that one fault cannot hide in both.
//!
//! ```
//! use cubenet_simulation::exchange::CollisionModel;
//! use cubenet_simulation::verify::{Trace, check};
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let mut trace = Trace::default();
//! trace.push(2, 0, 0, Node(0), Node(1), 0, &[Node(0), Node(1)])?;
//! trace.push(3, 0, 0, Node(1), Node(0), 0, &[Node(1), Node(0)])?;
//! let network = Network::new(Hhc::perfect(2)?);
//! assert!(check(&network, &trace, CollisionModel::Link).passes());
//! assert_eq!(check(&network, &trace, CollisionModel::HalfDuplex).collisions, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod certificate;
mod collisions;
mod lightest;
mod one_port;
mod pairs;
mod paths;
mod trace;
mod verdict;

pub use certificate::{Certificate, CertificateError};
pub use collisions::each_collision;
use cubenet_topology::Network;
pub use trace::{Trace, TraceError};
pub use verdict::{Collision, Fault, Finding, Message, Verdict};

use crate::exchange::CollisionModel;

/// Checks the paths, starts, pairs and collisions of a trace.
pub fn check(network: &Network, trace: &Trace, model: CollisionModel) -> Verdict {
    let mut verdict = Verdict::default();
    paths::check(network, trace, &mut verdict);
    pairs::check(trace, &mut verdict);
    collisions::check(network, trace, model, &mut verdict);
    verdict.findings.sort_by_key(|finding| finding.fault);
    verdict
}

/// As [`check`], in the *one-port* model: rounds do not overlap in time, and in each round a node
/// sends at most one message and receives at most one.
pub fn check_one_port(network: &Network, trace: &Trace, model: CollisionModel) -> Verdict {
    let mut verdict = check(network, trace, model);
    one_port::check(trace, &mut verdict);
    verdict.findings.sort_by_key(|finding| finding.fault);
    verdict
}
