//! Networks that are read from the graph files of other programs.

use cubenet_config::{About, InputFile, Settings, Type, keys};
use cubenet_formats::Delimiter;
use cubenet_formats::graph::{self, GraphFormat, ReadOptions};
use cubenet_topology::Network;

use super::{SwitchKeys, with_switches};
use crate::{PointError, Registry};

pub(super) fn register(registry: &mut Registry) {
    let formats: [(&str, GraphFormat, &str, &[&str]); 5] = [
        (
            "edges",
            GraphFormat::Edges,
            "an edge list: two nodes on each line",
            &["edges", "edgelist", "el", "txt", "csv", "tsv"],
        ),
        (
            "adjacency",
            GraphFormat::Adjacency,
            "a node and its neighbours on each line, or a matrix of 0 and 1",
            &["adjacency", "adjlist", "adj"],
        ),
        (
            "matrix-market",
            GraphFormat::MatrixMarket,
            "a sparse matrix in Matrix Market's coordinate form",
            &["mtx"],
        ),
        ("graphml", GraphFormat::GraphMl, "a GraphML file", &["graphml", "xml"]),
        ("anynet", GraphFormat::Anynet, "a BookSim 2 anynet file", &["anynet"]),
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
        /// merge parallel links, drop self-loops, and read one-way links as two-way
        simplify: bool = "false" => Type::Bool;
        /// keep only the largest connected part
        largest_part: bool = "false" => Type::Bool;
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
    match format {
        GraphFormat::MatrixMarket => about,
        GraphFormat::Adjacency => about.with_keys::<LabelKeys>().with_keys::<TableKeys>(),
        GraphFormat::Edges => {
            about.with_keys::<LabelKeys>().with_keys::<TableKeys>().with_keys::<EdgeKeys>()
        }
        _ => about.with_keys::<LabelKeys>(),
    }
}

fn options(format: GraphFormat, settings: &Settings) -> Result<ReadOptions, PointError> {
    let mut options = ReadOptions::default();
    FileKeys { simplify: options.simplify, largest_part: options.largest_part, .. } =
        settings.read()?;
    if format != GraphFormat::MatrixMarket {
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
