//! Networks in which a given number of nodes or links, drawn at random, are dead.

use std::collections::BTreeSet;

use cubenet_topology::{MAX_TABLE_NODES, Network, Node, Port, TopologyError};

use crate::{Group, GroupKind, Occupancy, RandomGroups, random_words};

fn too_many(count: u64, what: &str, working: u64) -> TopologyError {
    TopologyError::Malformed(format!("{count} faulty {what} are more than the {working} that work"))
}

/// The network with `count` more of its working nodes dead. Switches can be among them.
pub fn with_random_faulty_nodes(
    network: &Network,
    count: u64,
    seed: u64,
) -> Result<Network, TopologyError> {
    let mut working = Occupancy::new(network.nodes());
    let dead = network.faults().into_iter().flat_map(|faults| faults.nodes()).copied();
    // A network checks the addresses of its faults, so this cannot fail.
    let _ = working.take(&Group::listed(GroupKind::Listed, dead.collect()));
    let drawn = RandomGroups::new(seed).draw(&working, count);
    network
        .with_faults(&drawn.ok_or_else(|| too_many(count, "nodes", network.living_nodes()))?, &[])
}

/// The network with `count` more of its working links dead.
pub fn with_random_faulty_links(
    network: &Network,
    count: u64,
    seed: u64,
) -> Result<Network, TopologyError> {
    if network.nodes() > MAX_TABLE_NODES {
        // The links cannot be listed, but the faults are few among them, so drawing ports again and again is quick.
        let (mut chosen, mut words) = (BTreeSet::new(), random_words(seed).map(u128::from));
        let mut below = |end: u64| ((words.next().unwrap_or(0) * u128::from(end)) >> 64) as u64;
        while (chosen.len() as u64) < count.min(network.nodes() / 4) {
            let (node, port) =
                (Node(below(network.nodes())), Port(below(network.ports().into()) as u16));
            chosen
                .extend(network.neighbor(node, port).map(|next| (node.min(next), node.max(next))));
        }
        return network.with_faults(&[], &Vec::from_iter(chosen));
    }
    let working = network.topology().links();
    let drawn = RandomGroups::new(seed).draw(&Occupancy::new(working), count);
    let places: BTreeSet<Node> =
        drawn.ok_or_else(|| too_many(count, "links", working))?.into_iter().collect();
    let chosen = network.links().zip(0..).filter(|(_, place)| places.contains(&Node(*place)));
    network.with_faults(&[], &chosen.map(|((a, _, b), _)| (a, b)).collect::<Vec<_>>())
}
