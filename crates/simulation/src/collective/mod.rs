//! Collectives such as broadcast and all-reduce: MPI's algorithms, a synthesizer, and their time.
//!
//! ```
//! use cubenet_routing::ECube;
//! use cubenet_simulation::collective::{Algorithm, Collective, Goal, Problem, Synthesized, Textbook};
//! use cubenet_simulation::timing::{Hardware, LinkSpeed};
//! use cubenet_topology::{Hypercube, Network, Node};
//!
//! let network = Network::new(Hypercube::new(4)?);
//! let router = ECube::new(&network)?;
//! let goal = Goal::new(&network, Collective::AllGather, vec![(0..16).map(Node).collect()], 1)?;
//! // A chunk takes 1 s on a link, which has no latency.
//! let hardware = Hardware::uniform(LinkSpeed::new(1000.0, 0.0)?);
//! let problem = Problem::new(&network, &router, &goal, hardware, 1000);
//! assert_eq!(problem.measure(&Textbook::RecursiveDoubling.solve(&problem)?)?.seconds, 15.0);
//! assert_eq!(problem.measure(&Synthesized::default().solve(&problem)?)?.seconds, 4.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bound;
mod error;
mod folded;
mod mapped;
mod mpich;
mod problem;
mod seconds_bound;
mod sends;
mod spans;
mod steps;
mod synthesized;
mod textbook;

pub use cubenet_verify::collective::{Action, Collective, Goal, Transfer, TransferList, Transfers};

pub use self::error::CollectiveError;
pub use self::mpich::Mpich;
pub use self::problem::{Algorithm, CollectiveMeasures, Extent, Problem, Solution};
pub use self::sends::Sends;
pub use self::synthesized::Synthesized;
pub use self::textbook::Textbook;
