//! The files that cubenet exchanges with people and other programs: graphs, traces, logs and traffic.
//!
//! A reader takes a file as people really save it. It refuses one that has two sensible readings, and
//! gives notes on whatever it skips.
//!
//! ```
//! use cubenet_formats::graph::{GraphFormat, ReadOptions, read_network};
//!
//! let file = "from,to\nOslo,Rome\nRome,Bern\n";
//! let network = read_network(GraphFormat::Edges, file.as_bytes(), ReadOptions::default())?;
//! assert_eq!(network.parse_node("Bern")?.0, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cells;
pub mod certificate;
mod delimited;
pub mod demand;
pub mod flows;
pub mod graph;
pub mod mapping;
pub mod matrix;
pub mod msccl;
mod node_list;
pub mod rank_bytes;
pub mod series;
pub mod simgrid;
pub mod swf;
pub mod trace;

pub use cubenet_text::FormatError;
pub use delimited::Delimiter;
pub use node_list::{format_nodes, parse_nodes};
