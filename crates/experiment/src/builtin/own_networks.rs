//! Networks that a user gives without a compiler: rules, and files of other programs.

use cubenet_formats::Delimiter;
use cubenet_formats::graph::{self, GraphFormat, ReadOptions};
use cubenet_formats::script::Rule;
use cubenet_topology::Network;

use super::scripts::{parameters, parameters_key};
use crate::{About, InputFile, Parameter, PointError, Registry, Settings, Type};

pub(super) fn register(registry: &mut Registry) {
    let about = About::new("rule", "a network given as an expression for each port")
        .with(Parameter::required(
            "nodes",
            Type::Text,
            "their number, or an expression in the parameters",
        ))
        .with(Parameter::required(
            "ports",
            Type::list(Type::Text),
            "for each port, the neighbour of address x, or () for none",
        ))
        .with(Parameter::optional(
            "degree",
            Type::Text,
            "the number of ports, if one expression in x and p serves all",
        ))
        .with(parameters_key());
    registry.add_topology(about, |settings| {
        let mut rule = Rule::default();
        (rule.nodes, rule.ports, rule.degree) =
            (settings.get("nodes")?, settings.get("ports")?, settings.optional("degree")?);
        rule.parameters = parameters(settings)?;
        Ok(Network::new(rule.build().map_err(|error| PointError::skipped(error).about("ports"))?))
    });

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
        let about = keys(format).into_iter().fold(About::new(name, summary), About::with);
        registry.add_topology(about.reads(extensions), move |settings| import(format, settings));
    }
}

fn keys(format: GraphFormat) -> Vec<Parameter> {
    let flag = |name, summary| Parameter::defaulted(name, Type::Bool, "false", summary);
    let mut keys = vec![
        Parameter::required("file", Type::File, "its path"),
        flag(
            "simplify",
            "merge parallel links, drop self-loops, and read one-way links as two-way",
        ),
        flag("largest_part", "keep only the largest connected part"),
    ];
    if format != GraphFormat::MatrixMarket {
        keys.push(flag("renumber", "give numbered nodes addresses from 0, closing gaps"));
        keys.push(flag("names", "labels are names, even those that look like numbers"));
    }
    if matches!(format, GraphFormat::Edges | GraphFormat::Adjacency) {
        let delimiters = Type::Choice(Delimiter::ALL.iter().map(|(name, _)| *name).collect());
        keys.extend([
            flag("directed", "every link must be listed in both directions"),
            Parameter::optional("header", Type::Bool, "whether the first line names the columns"),
            Parameter::optional(
                "counts",
                Type::Bool,
                "whether a line of counts comes before the links",
            ),
            Parameter::optional("delimiter", delimiters, "what separates the cells"),
        ]);
    }
    if format == GraphFormat::Edges {
        keys.push(Parameter::optional(
            "columns",
            Type::list(Type::Integer(1, 1 << 20)),
            "the two columns that hold the nodes, counted from 1",
        ));
    }
    keys
}

fn options(settings: &Settings) -> Result<ReadOptions, PointError> {
    let flag = |key: &str| settings.optional::<bool>(key).map(Option::unwrap_or_default);
    let mut options = ReadOptions::default();
    (options.renumber, options.directed, options.names) =
        (flag("renumber")?, flag("directed")?, flag("names")?);
    (options.simplify, options.largest_part) = (flag("simplify")?, flag("largest_part")?);
    (options.header, options.counts) = (settings.optional("header")?, settings.optional("counts")?);
    let delimiter = settings.optional::<&str>("delimiter")?;
    options.delimiter =
        Delimiter::ALL.iter().find(|(name, _)| Some(*name) == delimiter).map(|found| found.1);
    options.columns = match settings.optional::<Vec<u32>>("columns")?.as_deref() {
        None => None,
        Some(&[from, to]) if from != to => Some([from as usize - 1, to as usize - 1]),
        Some(_) => {
            return Err(PointError::skipped("`columns` is two different columns, such as [2, 3]")
                .about("columns"));
        }
    };
    Ok(options)
}

fn import(format: GraphFormat, settings: &Settings) -> Result<Network, PointError> {
    let (input, options): (&InputFile, _) = (settings.get("file")?, options(settings)?);
    let network = input
        .read(|file| graph::read_network(format, file, options))
        .map_err(|error| error.about("file"))?;
    let notes = network.notes().iter().map(|note| format!("{}: {note}", input.name())).collect();
    Ok(network.with_notes(notes))
}
