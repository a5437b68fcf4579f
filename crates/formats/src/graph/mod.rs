//! Graphs in other programs' formats.

mod anynet;
mod edges;
mod export;
mod graphml;
mod links;

use std::io::Read;

use cubenet_topology::Tabulated;
pub use export::write;

use self::links::Links;
use crate::FormatError;

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GraphFormat {
    /// Graphviz. Written only.
    Dot,
    /// GraphML.
    GraphMl,
    /// A line for each link.
    Edges,
    /// BookSim 2's `anynet`.
    Anynet,
}

impl GraphFormat {
    /// Every format with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("dot", Self::Dot),
        ("graphml", Self::GraphMl),
        ("edges", Self::Edges),
        ("anynet", Self::Anynet),
    ];
}

/// How a file is to be understood.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Whether every link must be listed in both directions.
    pub directed: bool,
    /// Whether numbered nodes get new addresses from 0, in ascending order, closing any gaps.
    pub renumber: bool,
}

/// Reads and checks a network. Also gives notes on what the file held that a network does not.
///
/// Nodes numbered from 0 keep their numbers as addresses, and named ones are numbered as they
/// appear. A node's ports go to its neighbours in ascending order.
pub fn read(
    format: GraphFormat,
    input: impl Read,
    options: ReadOptions,
) -> Result<(Tabulated, Vec<String>), FormatError> {
    let mut links = Links::default();
    match format {
        GraphFormat::Edges => edges::read(input, options.directed, &mut links)?,
        GraphFormat::GraphMl => graphml::read(input, &mut links)?,
        GraphFormat::Anynet => anynet::read(input, &mut links)?,
        GraphFormat::Dot => {
            return Err(FormatError::Invalid(
                "DOT cannot be read: use GraphML or an edge list".to_owned(),
            ));
        }
    }
    links.build(options.renumber)
}
