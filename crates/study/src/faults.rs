//! The keys that make nodes and links faulty, and the network that results from them.

use cubenet_allocation::{with_random_faulty_links, with_random_faulty_nodes};
use cubenet_config::{Keys, Parameter, Settings, Type, keys};
use cubenet_formats::parse_nodes;
use cubenet_topology::{Network, TopologyError};
use serde::Deserialize;

use crate::{NodeSettings, PointError};

/// The most faults of one kind that are drawn at random.
const MAX_RANDOM: i64 = 1 << 20;

keys! {
    /// Every topology has these.
    pub(crate) struct ListedFaults {
        /// dead nodes
        faulty_nodes: Option<String> => Type::Nodes;
        /// dead links, each a pair such as [0, 1]
        faulty_links: Option<Vec<String>> => Type::list(Type::Nodes);
    }

    struct DrawnFaults {
        /// more dead nodes, drawn at random
        random_faulty_nodes: u64 = "0" => Type::Integer(0, MAX_RANDOM);
        /// more dead links, drawn from those that still work
        random_faulty_links: u64 = "0" => Type::Integer(0, MAX_RANDOM);
    }
}

/// The keys by which a kind of experiment lets users add faults. [`Point::network`](crate::Point::network)
/// applies them, so the kind only declares them: `about.with_keys::<FaultKeys>()`.
#[derive(Deserialize)]
#[non_exhaustive]
pub struct FaultKeys {}

impl Keys for FaultKeys {
    fn parameters() -> Vec<Parameter> {
        [ListedFaults::parameters(), DrawnFaults::parameters()].concat()
    }
}

pub(crate) const LISTED: [&str; 2] = ["faulty_nodes", "faulty_links"];
pub(crate) const DRAWN: [&str; 2] = ["random_faulty_nodes", "random_faulty_links"];

pub(crate) fn are_drawn(settings: &Settings) -> bool {
    DRAWN.iter().any(|key| settings.get::<u64>(key).is_ok_and(|count| count > 0))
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

/// The network with a point's own faults, listed and drawn. `seed` gives the seed of a purpose.
pub(crate) fn apply(
    network: &Network,
    settings: &Settings,
    seed: impl Fn(&str) -> u64,
) -> Result<Network, PointError> {
    let mut network = apply_listed(network, settings)?;
    type Draw = fn(&Network, u64, u64) -> Result<Network, TopologyError>;
    let draws: [(&str, Draw); 2] =
        [("nodes", with_random_faulty_nodes), ("links", with_random_faulty_links)];
    for (key, (what, draw)) in DRAWN.into_iter().zip(draws) {
        if let Some(count @ 1..) = settings.optional::<u64>(key)? {
            let seed = seed(&format!("{count} faulty {what} of {}", network.nodes()));
            network =
                draw(&network, count, seed).map_err(|error| PointError::from(error).about(key))?;
        }
    }
    Ok(network)
}
