//! Graphs in other programs' formats.
//!
//! Each reader only lists what it finds, as `links` and their `attributes`. One method then `build`s the network.

mod adjacency;
mod anynet;
mod attributes;
mod build;
mod described;
mod dot;
mod edges;
mod export;
mod gml;
mod graph6;
mod graphml;
mod labels;
mod links;
mod matrix_market;
mod merge;
mod node_link;
mod ns3;
mod records;
mod tokens;

use std::io::Read;

pub use attributes::SpeedSource;
use cubenet_topology::Network;
pub use export::{left_out, write};

use self::attributes::Attributes;
use self::links::Links;
use self::records::Records;
use crate::delimited::Lines;
use crate::{Delimiter, FormatError};

/// A file format for graphs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphFormat {
    /// Graphviz.
    Dot,
    /// GraphML.
    GraphMl,
    /// The Graph Modelling Language.
    Gml,
    /// networkx's JSON.
    NodeLink,
    /// A line for each link.
    Edges,
    /// BookSim 2's `anynet`.
    Anynet,
    /// The topologies of HPCC and of the simulators that are built on it.
    Ns3,
    /// A line for each node with its neighbours, or a square matrix.
    Adjacency,
    /// Matrix Market.
    MatrixMarket,
    /// nauty's graph6.
    Graph6,
}

impl GraphFormat {
    /// Every format with its name.
    pub const ALL: &[(&str, Self)] = &[
        ("dot", Self::Dot),
        ("graphml", Self::GraphMl),
        ("gml", Self::Gml),
        ("node-link", Self::NodeLink),
        ("edges", Self::Edges),
        ("anynet", Self::Anynet),
        ("ns3", Self::Ns3),
        ("adjacency", Self::Adjacency),
        ("matrix-market", Self::MatrixMarket),
        ("graph6", Self::Graph6),
    ];

    /// Whether its nodes have ids, and its nodes and links have attributes.
    pub fn has_attributes(self) -> bool {
        matches!(self, Self::Dot | Self::GraphMl | Self::Gml | Self::NodeLink)
    }
}

/// How a file is to be understood.
#[derive(Clone, Debug, Default)]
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
    /// Nodes that are switches, as a list of the file's names and numbers.
    pub switches: Option<String>,
    /// Where the bandwidths are.
    pub bandwidth: SpeedSource,
    /// Where the latencies are.
    pub latency: SpeedSource,
}

/// Reads and checks a network, with the names of its nodes and notes on what was left out.
///
/// Nodes numbered from 0 keep their numbers as addresses, and named ones are numbered as they
/// appear. Unless the file gives ports, a node's are in ascending order of `node ^ neighbour`.
pub fn read_network(
    format: GraphFormat,
    input: impl Read,
    options: ReadOptions,
) -> Result<Network, FormatError> {
    let mut links =
        Links::new(Attributes::new([options.bandwidth.clone(), options.latency.clone()]));
    links.has_ids = format.has_attributes();
    match format {
        GraphFormat::Edges => edges::read(input, &options, &mut links),
        GraphFormat::Adjacency => adjacency::read(input, &options, &mut links),
        GraphFormat::MatrixMarket => matrix_market::read(input, &mut links),
        GraphFormat::Anynet => anynet::read(input, &mut links),
        GraphFormat::Ns3 => ns3::read(Records::new(Lines::new(input)?, None)?, &mut links),
        GraphFormat::Graph6 => graph6::read(input, &mut links),
        GraphFormat::GraphMl => graphml::read(&whole_text(input)?, &mut links),
        GraphFormat::Gml => gml::read(&whole_text(input)?, &mut links),
        GraphFormat::Dot => dot::read(&whole_text(input)?, &mut links),
        GraphFormat::NodeLink => node_link::read(&whole_text(input)?, &mut links),
    }?;
    if links.has_ids {
        links.check_declared()?;
    }
    links.build(&options)
}

fn whole_text(input: impl Read) -> Result<String, FormatError> {
    let text = String::from_utf8(cubenet_text::up_to(cubenet_text::stream(input)?, 1 << 30)?).ok();
    text.filter(|text| !text.contains('\0'))
        .ok_or_else(|| FormatError::at(1, cubenet_text::NOT_TEXT))
}
