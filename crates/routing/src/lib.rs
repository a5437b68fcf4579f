//! Routers: from a source and a destination to a *word*, the ports that a message takes.
//!
//! ```
//! use cubenet_routing::{Direction, Dsp, path};
//! use cubenet_topology::{Hhc, Network, Node};
//!
//! let network = Network::new(Hhc::perfect(2)?);
//! let router = Dsp::new(&network, Direction::Backward)?;
//! let nodes = path(&network, &router, Node(0), Node(61))?;
//! assert_eq!(nodes, [0, 4, 6, 22, 23, 55, 53, 61].map(Node));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod balanced;
mod baselines;
mod cube;
mod detours;
mod disjoint;
mod dsp;
mod error;
mod gray_order;
mod local;
mod parallel_shortest;
mod router;
mod shortest;
mod stretch;
mod up_down;
mod words;

pub use balanced::Balanced;
pub use baselines::{Ascent, DimensionOrder, Minimal, Nca};
pub use cube::ECube;
pub use detours::Detours;
pub use disjoint::{
    Cut, Diameters, DisjointPaths, Ends, Extreme, Minimize, disjoint_paths, link_connectivity,
    node_connectivity,
};
pub use dsp::{Direction, Dsp};
pub use error::RouteError;
pub use gray_order::GrayOrder;
pub use local::Local;
pub use parallel_shortest::ParallelShortest;
pub use router::{ChannelRule, Classes, Pair, Router, check_word, path, route_parallel};
pub use shortest::Shortest;
pub use stretch::Stretch;
pub use up_down::UpDown;
pub use words::Words;
