//! Networks that are read from the graph files of other programs.

use cubenet_config::{About, InputFile, Settings, Type, keys};
use cubenet_formats::Delimiter;
use cubenet_formats::graph::{self, GraphFormat, ReadOptions};
use cubenet_topology::Network;

use super::{SwitchKeys, with_switches};
use crate::{PointError, Registry};

pub(super) fn register(registry: &mut Registry) {
    let formats: [(&str, GraphFormat, &str, &[&str]); 10] = [
        (
            "edges",
            GraphFormat::Edges,
            "an edge list: two nodes on each line",
            &["edges", "edgelist", "el", "txt", "csv", "tsv"],
        ),
        (
            "adjacency",
            GraphFormat::Adjacency,
            "a node and its neighbours on each line, or a square matrix",
            &["adjacency", "adjlist", "adj"],
        ),
        (
            "matrix-market",
            GraphFormat::MatrixMarket,
            "a square matrix in Matrix Market's format",
            &["mtx"],
        ),
        ("graphml", GraphFormat::GraphMl, "a GraphML file", &["graphml", "xml"]),
        ("anynet", GraphFormat::Anynet, "a BookSim 2 anynet file", &["anynet"]),
        ("gml", GraphFormat::Gml, "a GML file, as those of the Topology Zoo", &["gml"]),
        ("dot", GraphFormat::Dot, "a Graphviz file", &["dot", "gv"]),
        ("node-link", GraphFormat::NodeLink, "the node-link JSON of networkx", &["json"]),
        ("graph6", GraphFormat::Graph6, "a graph in nauty's graph6", &["g6", "graph6"]),
        (
            "ns3",
            GraphFormat::Ns3,
            "a topology of HPCC, ASTRA-sim, SimAI or ns3-datacenter",
            &["ns3"],
        ),
    ];
    for (name, format, summary, extensions) in formats {
        let about = with_keys(About::new(name, summary), format);
        registry.add_topology(about.with_keys::<SwitchKeys>().reads(extensions), move |settings| {
            import(format, settings)
        });
    }
}

keys! {
    struct FileKeys {
        /// its path
        file: InputFile => Type::File;
        /// merge parallel links and add up their bandwidths, drop self-loops, and read one-way links as two-way
        simplify: bool = "false" => Type::Bool;
        /// keep only the largest connected part
        largest_part: bool = "false" => Type::Bool;
        /// the nodes that are switches, by their names or numbers in the file
        switches: Option<String> => Type::Nodes;
    }

    struct AttributeKeys {
        /// the attribute or column of a link's bandwidth, if it has another name; "" for none
        bandwidth_from: Option<String> => Type::Text;
        /// the unit of a bandwidth that has none, such as Gbps; by default bytes a second
        bandwidth_unit: Option<String> => Type::Text;
        /// likewise for its latency
        latency_from: Option<String> => Type::Text;
        /// such as ms; by default seconds
        latency_unit: Option<String> => Type::Text;
    }

    struct LabelKeys {
        /// give numbered nodes addresses from 0, closing gaps
        renumber: bool = "false" => Type::Bool;
        /// labels are names, even those that look like numbers
        names: bool = "false" => Type::Bool;
    }

    struct TableKeys {
        /// every link must be listed in both directions
        directed: bool = "false" => Type::Bool;
        /// whether the first line names the columns
        header: Option<bool> => Type::Bool;
        /// whether a line of counts comes before the links
        counts: Option<bool> => Type::Bool;
        /// what separates the cells
        delimiter: Option<String> => Type::Choice(Delimiter::ALL.iter().map(|(name, _)| *name).collect());
    }

    struct EdgeKeys {
        /// the two columns that hold the nodes, counted from 1
        columns: Option<Vec<usize>> => Type::list(Type::Integer(1, 1 << 20));
    }
}

fn with_keys(about: About, format: GraphFormat) -> About {
    let about = about.with_keys::<FileKeys>();
    let about = if has_labels(format) { about.with_keys::<LabelKeys>() } else { about };
    match format {
        GraphFormat::Adjacency => about.with_keys::<TableKeys>(),
        GraphFormat::Edges => {
            about.with_keys::<TableKeys>().with_keys::<EdgeKeys>().with_keys::<AttributeKeys>()
        }
        _ if format.has_attributes() => about.with_keys::<AttributeKeys>(),
        _ => about,
    }
}

/// The others count their nodes themselves.
fn has_labels(format: GraphFormat) -> bool {
    !matches!(format, GraphFormat::MatrixMarket | GraphFormat::Graph6 | GraphFormat::Ns3)
}

fn options(format: GraphFormat, settings: &Settings) -> Result<ReadOptions, PointError> {
    let mut options = ReadOptions::default();
    FileKeys {
        simplify: options.simplify,
        largest_part: options.largest_part,
        switches: options.switches,
        ..
    } = settings.read()?;
    AttributeKeys {
        bandwidth_from: options.bandwidth.from,
        bandwidth_unit: options.bandwidth.unit,
        latency_from: options.latency.from,
        latency_unit: options.latency.unit,
    } = settings.read()?;
    if has_labels(format) {
        LabelKeys { renumber: options.renumber, names: options.names } = settings.read()?;
    }
    if matches!(format, GraphFormat::Edges | GraphFormat::Adjacency) {
        let TableKeys { directed, header, counts, delimiter } = settings.read()?;
        (options.directed, options.header, options.counts) = (directed, header, counts);
        options.delimiter = Delimiter::ALL
            .iter()
            .find(|(name, _)| Some(*name) == delimiter.as_deref())
            .map(|found| found.1);
    }
    options.columns = match settings.read::<EdgeKeys>()?.columns.as_deref() {
        None => None,
        Some(&[from, to]) if from != to => Some([from - 1, to - 1]),
        Some(_) => {
            return Err(PointError::skipped("`columns` is two different columns, such as [2, 3]")
                .about("columns"));
        }
    };
    Ok(options)
}

fn import(format: GraphFormat, settings: &Settings) -> Result<Network, PointError> {
    let (input, options) = (settings.read::<FileKeys>()?.file, options(format, settings)?);
    let network = input
        .read(|file| graph::read_network(format, file, options))
        .map_err(|error| PointError::from(error).about("file"))?;
    let notes = network.notes().iter().map(|note| format!("{}: {note}", input.name())).collect();
    with_switches(network.with_notes(notes), settings)
}
