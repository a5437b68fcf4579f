//! `cubenet route`: prints the path that a router takes between two nodes.

use std::io::Write;

use crate::experiment::{Registry, Role};
use cubenet_routing::{RouteError, Router, disjoint_paths, path};
use cubenet_topology::{Network, Node};
use serde_json::json;

use super::{TopologyArgument, print_json};
use crate::failure::Failure;
use crate::terminal;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    network: TopologyArgument,
    /// A decimal address, 0b..., 0x... or, on an HHC, alpha.beta in binary
    source: String,
    /// Likewise
    destination: String,
    /// A router from `cubenet list` [default: the network's usual one]
    #[arg(long, value_name = "NAME")]
    router: Option<String>,
    /// List the most paths that share no node, of least total length
    #[arg(long, conflicts_with = "router")]
    disjoint: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub(crate) fn run(self, registry: &Registry, out: &mut dyn Write) -> Result<(), Failure> {
        let (network, name) = self.network.load(registry)?;
        let (source, destination) = ends(&network, &self.source, &self.destination)?;
        if self.disjoint {
            return print_disjoint(&network, source, destination, self.json, out);
        }
        let (nodes, router) =
            find(registry, &network, self.router.as_deref(), (source, destination))?;
        let hops = nodes.len() as u32 - 1;
        let distance =
            network.metric().ok().and_then(|metric| metric.distance(source, destination));
        if self.json {
            let addresses: Vec<u64> = nodes.iter().map(|node| node.0).collect();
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
                node.to_string(),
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
        Some(dead) => Err(Failure::No(format!("there is no path: node {dead} is dead"))),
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
        RouteError::NoPath { .. } | RouteError::Blocked { .. } => Failure::No(error.to_string()),
        _ => Failure::bad(error),
    })?;
    Ok((nodes, label))
}

fn print_disjoint(
    network: &Network,
    from: Node,
    to: Node,
    json: bool,
    out: &mut dyn Write,
) -> Result<(), Failure> {
    let paths = disjoint_paths(network, from, to).map_err(Failure::bad)?;
    let hops: usize = paths.iter().map(|path| path.len() - 1).sum();
    if json {
        let addresses: Vec<Vec<u64>> =
            paths.iter().map(|path| path.iter().map(|node| node.0).collect()).collect();
        print_json(out, &json!({ "paths": addresses, "hops": hops }))?;
    } else if !paths.is_empty() {
        writeln!(
            out,
            "{} node-disjoint paths from {from} to {to}, {hops} hops in all",
            paths.len()
        )?;
        for path in &paths {
            writeln!(
                out,
                "{:4} hops: {}",
                path.len() - 1,
                path.iter().map(Node::to_string).collect::<Vec<_>>().join(" ")
            )?;
        }
    }
    if paths.is_empty() {
        Err(Failure::No(RouteError::NoPath { from, to }.to_string()))
    } else {
        Ok(())
    }
}

fn describe_link(network: &Network, from: Node, to: Node) -> String {
    let place = match network.layout().cluster_mask(from) {
        Some(mask) if (from.0 ^ to.0) & !mask == 0 => ", inside the cluster",
        Some(_) => ", the external link",
        None => "",
    };
    format!("port {}{place}", network.port_to(from, to).unwrap_or_default())
}
