//! Writing a network for other programs.

use std::io::Write;

use cubenet_topology::{MAX_TABLE_NODES, Network, Node};
use quick_xml::escape::escape;

use super::GraphFormat;
use super::graphml::ROLE;
use super::roles::Role;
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
    let mut nodes = (0..network.nodes()).map(Node).filter(|&node| network.is_alive(node));
    let label = |node: Node| network.name_of(node).map_or_else(|| node.to_string(), str::to_owned);
    let (cell, id) = (|node| quoted(label(node)), |node| escape(label(node)));
    let dot = |node: Node| network.name_of(node).map_or_else(|| node.to_string(), dot_string);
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
        GraphFormat::Dot => {
            writeln!(out, "graph {} {{", dot_string(&name))?;
            let shape =
                |node: Node| if node.0 < network.processors() { "" } else { " [shape=box]" };
            nodes.try_for_each(|node| writeln!(out, "  {}{};", dot(node), shape(node)))?;
            network
                .links()
                .try_for_each(|(a, _, b)| writeln!(out, "  {} -- {};", dot(a), dot(b)))?;
            writeln!(out, "}}")?;
        }
        GraphFormat::GraphMl => {
            writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
            writeln!(out, r#"  <key id="name" for="graph" attr.name="name" attr.type="string"/>"#)?;
            if network.has_switches() {
                writeln!(
                    out,
                    r#"  <key id="role" for="node" attr.name="{ROLE}" attr.type="string"/>"#
                )?;
            }
            writeln!(out, r#"  <graph edgedefault="undirected">"#)?;
            writeln!(out, r#"    <data key="name">{}</data>"#, escape(&name))?;
            nodes.try_for_each(|node| {
                match Role::ALL.iter().find(|role| Some(role.1) == Role::of(network, node)) {
                    Some((role, _)) => writeln!(
                        out,
                        r#"    <node id="{}"><data key="role">{role}</data></node>"#,
                        id(node)
                    ),
                    None => writeln!(out, r#"    <node id="{}"/>"#, id(node)),
                }
            })?;
            network.links().try_for_each(|(a, _, b)| {
                writeln!(out, r#"    <edge source="{}" target="{}"/>"#, id(a), id(b))
            })?;
            writeln!(out, "  </graph>\n</graphml>")?;
        }
        GraphFormat::Anynet
            if network.faults().is_some_and(|faults| !faults.nodes().is_empty()) =>
        {
            return Err(FormatError::Invalid("anynet numbers routers without gaps, so it cannot hold dead nodes: use another format".to_owned()));
        }
        GraphFormat::Anynet => write_anynet(network, out)?,
    }
    Ok(())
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

fn dot_string(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
