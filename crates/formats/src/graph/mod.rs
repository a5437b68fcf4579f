//! Graphs in other programs' formats.

mod adjacency;
mod anynet;
mod edges;
mod export;
mod graphml;
mod labels;
mod links;
mod matrix_market;
mod records;
mod roles;

use std::io::Read;

use cubenet_topology::Network;
pub use export::write;

use self::links::{Built, Links};
use crate::{Delimiter, FormatError};

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// Graphviz. Written only.
    Dot,
    /// GraphML.
    GraphMl,
    /// A line for each link.
    Edges,
    /// BookSim 2's `anynet`.
    Anynet,
    /// A line for each node with its neighbours, or a square matrix of 0 and 1.
    Adjacency,
    /// The coordinate form of Matrix Market.
    MatrixMarket,
}

impl GraphFormat {
    /// Every format with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("dot", Self::Dot),
        ("graphml", Self::GraphMl),
        ("edges", Self::Edges),
        ("anynet", Self::Anynet),
        ("adjacency", Self::Adjacency),
        ("matrix-market", Self::MatrixMarket),
    ];
}

/// How a file is to be understood.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Whether every link must be listed in both directions.
    pub directed: bool,
    /// Whether numbered nodes get new addresses from 0, in ascending order, closing any gaps.
    pub renumber: bool,
    /// Whether to merge parallel links, drop self-loops, and read one-way links as two-way.
    pub simplify: bool,
    /// Whether to keep only the largest connected part.
    pub largest_part: bool,
    /// Whether labels are names even where they look like numbers.
    pub names: bool,
    /// The two columns of an edge list that hold the nodes, from 0.
    pub columns: Option<[usize; 2]>,
    /// Whether a list has a header. `None` leaves it to the reader, here and below.
    pub header: Option<bool>,
    /// Whether a list starts with a line of counts.
    pub counts: Option<bool>,
    /// What separates the cells of a list.
    pub delimiter: Option<Delimiter>,
}

/// Reads and checks a network, with the names of its nodes and notes on what was left out.
///
/// Nodes numbered from 0 keep their numbers as addresses, and named ones are numbered as they
/// appear. A node's ports are in ascending order of `node ^ neighbour`.
pub fn read_network(
    format: GraphFormat,
    input: impl Read,
    options: ReadOptions,
) -> Result<Network, FormatError> {
    let (topology, names, notes, placed) = build(format, input, options)?;
    placed
        .apply(Network::new(topology).with_names(names).with_notes(notes))
        .map_err(FormatError::invalid)
}

fn build(
    format: GraphFormat,
    input: impl Read,
    options: ReadOptions,
) -> Result<Built, FormatError> {
    let mut links = Links::default();
    match format {
        GraphFormat::Edges => edges::read(input, options, &mut links)?,
        GraphFormat::Adjacency => adjacency::read(input, options, &mut links)?,
        GraphFormat::MatrixMarket => matrix_market::read(input, &mut links)?,
        GraphFormat::GraphMl => graphml::read(input, &mut links)?,
        GraphFormat::Anynet => anynet::read(input, &mut links)?,
        GraphFormat::Dot => {
            return Err(FormatError::Invalid(
                "DOT cannot be read: use GraphML or an edge list".to_owned(),
            ));
        }
    }
    links.build(options)
}
