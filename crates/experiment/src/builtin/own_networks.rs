//! Networks that a user gives without a compiler: rules, and files of other programs.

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

    for (name, format, summary) in [
        ("edges", GraphFormat::Edges, "an edge list: two nodes on each line"),
        ("graphml", GraphFormat::GraphMl, "a GraphML file"),
        ("anynet", GraphFormat::Anynet, "a BookSim 2 anynet file"),
    ] {
        let mut about = About::new(name, summary)
            .with(Parameter::required("file", Type::File, "its path"))
            .with(Parameter::defaulted(
                "renumber",
                Type::Bool,
                "false",
                "give numbered nodes addresses from 0, closing gaps",
            ));
        if format == GraphFormat::Edges {
            about = about.with(Parameter::defaulted(
                "directed",
                Type::Bool,
                "false",
                "every link must be listed in both directions",
            ));
        }
        registry.add_topology(about, move |settings| import(format, settings));
    }
}

fn import(format: GraphFormat, settings: &Settings) -> Result<Network, PointError> {
    let input: &InputFile = settings.get("file")?;
    let mut options = ReadOptions::default();
    (options.renumber, options.directed) =
        (settings.get("renumber")?, settings.optional("directed")?.unwrap_or(false));
    let (topology, notes) = input
        .read(|file| graph::read(format, file, options))
        .map_err(|error| error.about("file"))?;
    Ok(Network::new(topology)
        .with_notes(notes.iter().map(|note| format!("{}: {note}", input.path.display())).collect()))
}
