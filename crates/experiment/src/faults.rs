//! The keys that make nodes and links faulty.

use std::collections::BTreeSet;

use cubenet_allocation::{Machine, Occupancy, RandomGroups};
use cubenet_formats::parse_nodes;
use cubenet_topology::{MAX_TABLE_NODES, Network, Node};

use crate::{Parameter, Point, PointError, Settings, Type};

/// The most faults of one kind that are drawn at random.
const MAX_RANDOM: i64 = 1 << 20;

/// For a topology, and for an experiment.
pub(crate) fn listed_parameters() -> [Parameter; 2] {
    [
        Parameter::optional("faulty_nodes", Type::Nodes, "dead nodes"),
        Parameter::optional(
            "faulty_links",
            Type::list(Type::Nodes),
            "dead links, each a pair such as [0, 1]",
        ),
    ]
}

pub(crate) fn parameters() -> impl Iterator<Item = Parameter> {
    listed_parameters().into_iter().chain([
        Parameter::defaulted(
            "random_faulty_nodes",
            Type::Integer(0, MAX_RANDOM),
            "0",
            "more dead nodes, drawn at random",
        ),
        Parameter::defaulted(
            "random_faulty_links",
            Type::Integer(0, MAX_RANDOM),
            "0",
            "more dead links, drawn from those that still work",
        ),
    ])
}

pub(crate) fn apply_listed(network: &Network, settings: &Settings) -> Result<Network, PointError> {
    let nodes = settings.nodes("faulty_nodes", network)?.unwrap_or_default();
    let blame = |problem: String| {
        PointError::skipped(format!("in `faulty_links`, {problem}")).about("faulty_links")
    };
    let link = |text: &str| match parse_nodes(network, text)
        .map_err(|error| blame(error.to_string()))?[..]
    {
        [a, b] => Ok((a, b)),
        _ => Err(blame(format!("`{text}` is not two nodes: write [[0, 1], [2, 3]]"))),
    };
    let links =
        settings.optional::<Vec<&str>>("faulty_links")?.unwrap_or_default().into_iter().map(link);
    network
        .with_faults(&nodes, &links.collect::<Result<Vec<_>, _>>()?)
        .map_err(|error| blame(error.to_string()))
}

/// The network with a point's own faults, listed and drawn.
pub(crate) fn apply(network: &Network, point: &Point) -> Result<Network, PointError> {
    let mut network = apply_listed(network, point.settings())?;
    let count = |key: &str| point.settings().optional::<u64>(key).map(Option::unwrap_or_default);
    let stream = |what: &str, count: u64, network: &Network| {
        RandomGroups::new(point.seed(&format!("{count} faulty {what} of {}", network.nodes())))
    };
    let too_many = |key: &str, left: u64| {
        PointError::skipped(format!("`{key}` is more than the {left} that work")).about(key)
    };

    let nodes = count("random_faulty_nodes")?;
    if nodes > 0 {
        let mut machine = Machine::new(&network, Box::new(stream("nodes", nodes, &network)));
        let drawn = machine
            .find(nodes)
            .ok()
            .flatten()
            .ok_or_else(|| too_many("random_faulty_nodes", machine.occupancy().free()))?;
        network = network.with_faults(&drawn.nodes().collect::<Vec<_>>(), &[])?;
    }
    let links = count("random_faulty_links")?;
    if links > 0 {
        if network.nodes() > MAX_TABLE_NODES {
            return Err(PointError::skipped(format!(
                "links are drawn only on networks of up to {MAX_TABLE_NODES} nodes"
            ))
            .about("random_faulty_links"));
        }
        let working = network.topology().links();
        let drawn = stream("links", links, &network).draw(&Occupancy::new(working), links);
        let drawn: BTreeSet<Node> =
            drawn.ok_or_else(|| too_many("random_faulty_links", working))?.into_iter().collect();
        let chosen = network.links().zip(0..).filter(|(_, place)| drawn.contains(&Node(*place)));
        network =
            network.with_faults(&[], &chosen.map(|((a, _, b), _)| (a, b)).collect::<Vec<_>>())?;
    }
    Ok(network)
}
