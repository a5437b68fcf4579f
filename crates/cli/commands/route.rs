//! `cubenet route`: prints the path that a router takes between two nodes.

use std::io::Write;

use crate::experiment::{Registry, Role};
use cubenet_routing::{RouteError, Router, path};
use cubenet_topology::{Network, Node};
use serde_json::json;

use super::disjoint::DisjointArguments;
use super::{AddressArgument, TopologyArgument, print_json};
use crate::failure::Failure;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// A name, a decimal number, 0b..., 0x... or, on an HHC, alpha.beta in binary
    source: String,
    /// Likewise
    destination: String,
    /// A router from `cubenet list` [default: the network's usual one]
    #[arg(long, value_name = "NAME")]
    router: Option<String>,
    #[command(flatten)]
    disjoint: DisjointArguments,
    #[command(flatten)]
    addresses: AddressArgument,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        if self.disjoint.disjoint {
            let found =
                self.disjoint.find(&network, [&self.source, &self.destination], &self.addresses)?;
            let printed = if self.json { print_json(out, &found.json()) } else { found.print(out) };
            return found.answer().and(Ok(printed?));
        }
        let (source, destination) = ends(&network, &self.source, &self.destination)?;
        let (nodes, router) =
            find(registry, &network, self.router.as_deref(), (source, destination))?;
        let hops = nodes.len() as u32 - 1;
        let distance = match network.metric() {
            Ok(metric) => metric.distance(source, destination),
            Err(_) => network
                .faults()
                .and_then(|it| Some(it.bounded_word(source, destination, true)?.len() as u32)),
        };
        if self.json {
            let addresses = self.addresses.json(&network, nodes);
            return Ok(print_json(
                out,
                &json!({ "router": router, "path": addresses, "hops": hops, "distance": distance }),
            )?);
        }
        let verdict = match distance {
            Some(distance) if distance == hops => "a shortest path".to_owned(),
            Some(distance) => format!("{} more than the distance of {distance}", hops - distance),
            None => "the distance is not known on a network this large".to_owned(),
        };
        let [source, destination] =
            [source, destination].map(|end| self.addresses.write(&network, end));
        writeln!(
            out,
            "{router} on {name}, from {source} to {destination}: {hops} hops, {verdict}"
        )?;
        let mut rows = vec![["hop", "node", "binary", "reached by"].map(str::to_owned).to_vec()];
        for (hop, &node) in nodes.iter().enumerate() {
            let link =
                hop.checked_sub(1).map(|before| describe_link(&network, nodes[before], node));
            rows.push(vec![
                hop.to_string(),
                network
                    .name_of(node)
                    .map_or_else(|| network.number_of(node).to_string(), str::to_owned),
                network.fields(node),
                link.unwrap_or_default(),
            ]);
        }
        Ok(terminal::print(out, "", &rows)?)
    }
}

/// The two nodes of a path, which must be alive.
pub(super) fn ends(
    network: &Network,
    source: &str,
    destination: &str,
) -> Result<(Node, Node), Failure> {
    let ends = [network.parse_node(source)?, network.parse_node(destination)?];
    match ends.into_iter().find(|&node| !network.is_alive(node)) {
        Some(dead) => {
            Err(Failure::No(format!("there is no path: node {} is dead", network.number_of(dead))))
        }
        None => Ok(ends.into()),
    }
}

/// The path that a router takes, and that router's label.
pub(super) fn find(
    registry: &Registry,
    network: &Network,
    router: Option<&str>,
    (source, destination): (Node, Node),
) -> Result<(Vec<Node>, String), Failure> {
    let (router, label): (Box<dyn Router>, String) = match router {
        None => registry.default_router(network)?,
        Some(text) => {
            let plugin = registry.parse(Role::Router, text)?;
            (registry.build(&plugin, network, &|| 1)?, plugin.label)
        }
    };
    let nodes = path(network, &*router, source, destination).map_err(|error| match error {
        RouteError::NoPath { .. } | RouteError::Blocked { .. } | RouteError::Dropped { .. } => {
            Failure::No(error.to_string())
        }
        _ => Failure::bad(error),
    })?;
    Ok((nodes, label))
}

fn describe_link(network: &Network, from: Node, to: Node) -> String {
    let place = match network.topology().is_external(from, to) {
        true => ", the external link",
        false if network.has_clusters() => ", inside the cluster",
        false => "",
    };
    format!("port {}{place}", network.port_to(from, to).unwrap_or_default())
}
