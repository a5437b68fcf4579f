//! An independent check of a trace, whichever program wrote it.
//!
//! This crate cannot see the code that plans or counts an exchange, so one fault cannot hide in both.
//!
//! ```
//! use cubenet_verify::{CollisionModel, Trace, check};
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
pub mod collective;
mod collisions;
mod lightest;
mod model;
mod one_port;
mod pairs;
mod paths;
mod report;
mod trace;
mod verdict;

pub use certificate::{Certificate, CertificateError};
pub use collisions::each_collision;
use cubenet_topology::Network;
pub use lightest::Sends;
pub use model::CollisionModel;
pub use report::{Collision, Fault, Finding, Message, TraceReport};
pub use trace::{Trace, TraceError};
pub use verdict::Verdict;

/// Checks the paths, starts, pairs and collisions of a trace.
pub fn check(network: &Network, trace: &Trace, model: CollisionModel) -> TraceReport {
    let mut report = TraceReport::default();
    paths::check(network, trace, &mut report);
    pairs::check(trace, &mut report);
    collisions::check(network, trace, model, &mut report);
    report.findings.sort_by_key(|finding| finding.fault);
    report
}

/// As [`check`], in the *one-port* model: rounds do not overlap in time, and in each round a node
/// sends at most one message and receives at most one.
pub fn check_one_port(network: &Network, trace: &Trace, model: CollisionModel) -> TraceReport {
    let mut report = check(network, trace, model);
    one_port::check(trace, &mut report);
    report.findings.sort_by_key(|finding| finding.fault);
    report
}
