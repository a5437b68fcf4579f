//! The files that cubenet exchanges with people and other programs.

mod cells;
pub mod certificate;
pub mod demand;
mod error;
pub mod flows;
pub mod graph;
pub mod matrix;
mod node_list;
pub mod script;
pub mod series;
pub mod swf;
mod table;
pub mod text;
pub mod trace;
mod unpack;

pub use error::FormatError;
pub use node_list::{format_nodes, parse_nodes};
pub use table::Delimiter;
