//! Writing a network for other programs.

use std::io::Write;

use cubenet_topology::{MAX_TABLE_NODES, Network, Node, OwnSpeed};

use super::described::{Described, has_usual_ports};
use super::{GraphFormat, graph6};
use crate::FormatError;

/// Writes the living nodes and links, each link once, under their names where the format has names. `name` labels the graph where the format has a label.
pub fn write(
    network: &Network,
    name: &str,
    format: GraphFormat,
    mut out: impl Write,
) -> Result<(), FormatError> {
    if network.nodes() > MAX_TABLE_NODES {
        return Err(FormatError::Invalid(format!(
            "the network has {} nodes, and the limit for a file is {MAX_TABLE_NODES}: use a smaller one",
            network.nodes()
        )));
    }
    let name: String = name.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
    if format.has_attributes() || format == GraphFormat::Ns3 {
        network.check_speeds().map_err(FormatError::invalid)?;
    }
    let nodes = (0..network.nodes()).map(Node).filter(|&node| network.is_alive(node));
    let number = |node: Node| if network.has_names() { network.number_of(node) } else { node.0 };
    let cell = |node: Node| {
        quoted(network.name_of(node).map_or_else(|| number(node).to_string(), str::to_owned))
    };
    match format {
        GraphFormat::Edges
            if nodes.clone().any(|node| network.neighbors(node).next().is_none()) =>
        {
            return Err(FormatError::Invalid(
                "a working node has no link left, and an edge list cannot hold it: use graphml"
                    .to_owned(),
            ));
        }
        GraphFormat::Edges => {
            network.links().try_for_each(|(a, _, b)| writeln!(out, "{} {}", cell(a), cell(b)))?
        }
        GraphFormat::Adjacency => {
            for node in nodes {
                write!(out, "{}", cell(node))?;
                network.neighbors(node).try_for_each(|(_, next)| write!(out, " {}", cell(next)))?;
                writeln!(out)?;
            }
        }
        GraphFormat::MatrixMarket => {
            writeln!(out, "%%MatrixMarket matrix coordinate pattern symmetric")?;
            writeln!(out, "{0} {0} {1}", network.nodes(), network.topology().links())?;
            network
                .links()
                .try_for_each(|(a, _, b)| writeln!(out, "{} {}", a.max(b).0 + 1, a.min(b).0 + 1))?;
        }
        GraphFormat::Dot => Described::new(network, true).dot(&name, out)?,
        GraphFormat::GraphMl => Described::new(network, true).graphml(&name, out)?,
        GraphFormat::Gml => Described::new(network, false).gml(&name, out)?,
        GraphFormat::NodeLink => Described::new(network, false).node_link(&name, out)?,
        _ if network.living_nodes() < network.nodes() => {
            return Err(FormatError::invalid(
                "this format numbers nodes without gaps, so it cannot hold dead nodes: use another format",
            ));
        }
        GraphFormat::Anynet => write_anynet(network, out)?,
        GraphFormat::Graph6 if network.nodes() > graph6::MAX_NODES => {
            return Err(FormatError::Invalid(format!(
                "graph6 may hold {} nodes here: use another format",
                graph6::MAX_NODES
            )));
        }
        GraphFormat::Graph6 => {
            writeln!(out, "{}", petgraph::graph6::get_graph6_representation(network))?
        }
        GraphFormat::Ns3 => {
            let switches = Vec::from_iter(
                (network.processors()..network.nodes()).map(|node| node.to_string()),
            );
            writeln!(
                out,
                "{} {} {}\n{}",
                network.nodes(),
                switches.len(),
                network.topology().links(),
                switches.join(" ")
            )?;
            for (a, _, b) in network.links() {
                let own = network.link_kind(a, b).speed;
                let (bits, delay) = (
                    8.0 * own.bandwidth_or(OwnSpeed::USUAL_BANDWIDTH),
                    own.latency.unwrap_or(1e-6),
                );
                writeln!(out, "{a} {b} {}Gbps {}ns 0", bits / 1e9, (delay * 1e12).round() / 1e3)?;
            }
        }
    }
    Ok(())
}

/// What a user should know of a network that is written in this format.
pub fn left_out(network: &Network, format: GraphFormat) -> Vec<String> {
    use GraphFormat::{Adjacency, Anynet, Edges, Ns3};
    let (is_plain, mut notes) =
        (!format.has_attributes() && network.nodes() <= MAX_TABLE_NODES, Vec::new());
    let has_labels = matches!(format, Edges | Adjacency) && network.has_names();
    let lost = [
        ("names", !has_labels && network.has_names()),
        ("numbers of its file", !has_labels && network.is_renumbered()),
        ("clusters", network.has_clusters()),
        ("speeds", format != Ns3 && network.has_speeds()),
        ("order of ports", is_plain && !has_usual_ports(network)),
    ];
    let lost = Vec::from_iter(lost.into_iter().filter(|it| is_plain && it.1).map(|it| it.0));
    notes.extend(
        (!lost.is_empty()).then(|| {
            format!("left out, though graphml would keep them: the {}", lost.join(", the "))
        }),
    );
    if is_plain && network.has_switches() && !matches!(format, Anynet | Ns3) {
        notes.push(format!(
            "this format cannot mark switches, as graphml can. Read back with `processors = {}`, each processor whose only link leads to a switch is a terminal",
            network.living_processors()
        ));
    }
    let terminals = |switch| {
        network.neighbors(switch).filter(|&(_, next)| network.switch_of(next).is_some()).count()
    };
    if format == Anynet
        && (network.processors()..network.nodes()).any(|switch| terminals(Node(switch)) == 1)
    {
        notes.push(
            "in anynet, a switch with one terminal becomes that processor's own router".to_owned(),
        );
    }
    if !network.latencies().is_empty() && format != Anynet {
        notes.push(
            "only anynet holds the latencies of links in cycles, so they are left out".to_owned(),
        );
    }
    if format == Ns3
        && network.link_kinds().iter().any(|it| it.speed.lanes > 0 || it.speed.latency.is_none())
    {
        notes.push("a link without a speed of its own gets 25 GB/s and 1 us".to_owned());
    }
    notes
}

/// Routers are numbered from 0 in the order of their addresses, and a processor keeps its address.
fn write_anynet(network: &Network, mut out: impl Write) -> Result<(), FormatError> {
    if petgraph::algo::kosaraju_scc(&network.graph().map_err(FormatError::invalid)?).len() > 1 {
        let problem =
            "the network is disconnected, and BookSim would hang on it: use another format";
        return Err(FormatError::Invalid(problem.to_owned()));
    }
    let routers: Vec<Node> =
        (0..network.nodes()).map(Node).filter(|&node| network.switch_of(node).is_none()).collect();
    let latency = |from, to| {
        network.latencies().get(&(from, to)).map_or(String::new(), |cycles| format!(" {cycles}"))
    };
    for (number, &router) in routers.iter().enumerate() {
        write!(out, "router {number}")?;
        if router.0 < network.processors() {
            write!(out, " node {router}{}", latency(router, router))?;
        }
        for (_, next) in network.neighbors(router) {
            let latency = latency(router, next);
            match routers.binary_search(&next) {
                Err(_) => write!(out, " node {next}{latency}")?,
                Ok(far) if far > number || !latency.is_empty() => {
                    write!(out, " router {far}{latency}")?
                }
                Ok(_) => {}
            }
        }
        writeln!(out)?;
    }
    Ok(())
}

/// A label as a cell of a list, in quotes unless it is one plain word.
fn quoted(label: String) -> String {
    match label.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        true => label,
        false => format!("\"{}\"", label.replace('"', "\"\"").replace(char::is_control, " ")),
    }
}
