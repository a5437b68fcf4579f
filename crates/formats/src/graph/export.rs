//! Writing a network for other programs.

use std::io::Write;

use cubenet_topology::{MAX_TABLE_NODES, Network, Node};
use quick_xml::escape::escape;

use super::GraphFormat;
use crate::FormatError;

/// Writes the living nodes and links, each link once. `name` labels the graph where the format has a label.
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
    match format {
        GraphFormat::Edges
            if nodes.clone().any(|node| network.neighbors(node).next().is_none()) =>
        {
            return Err(FormatError::Invalid(
                "a working node has no link left, and an edge list cannot hold it: use graphml"
                    .to_owned(),
            ));
        }
        GraphFormat::Edges => network.links().try_for_each(|(a, _, b)| writeln!(out, "{a} {b}"))?,
        GraphFormat::Dot => {
            writeln!(out, "graph \"{}\" {{", name.replace('\\', "\\\\").replace('"', "\\\""))?;
            nodes.try_for_each(|node| writeln!(out, "  {node};"))?;
            network.links().try_for_each(|(a, _, b)| writeln!(out, "  {a} -- {b};"))?;
            writeln!(out, "}}")?;
        }
        GraphFormat::GraphMl => {
            writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
            writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
            writeln!(out, r#"  <key id="name" for="graph" attr.name="name" attr.type="string"/>"#)?;
            writeln!(out, r#"  <graph edgedefault="undirected">"#)?;
            writeln!(out, r#"    <data key="name">{}</data>"#, escape(&name))?;
            nodes.try_for_each(|node| writeln!(out, r#"    <node id="{node}"/>"#))?;
            network.links().try_for_each(|(a, _, b)| {
                writeln!(out, r#"    <edge source="{a}" target="{b}"/>"#)
            })?;
            writeln!(out, "  </graph>\n</graphml>")?;
        }
        GraphFormat::Anynet
            if network.faults().is_some_and(|faults| !faults.nodes().is_empty()) =>
        {
            return Err(FormatError::Invalid("anynet numbers routers without gaps, so it cannot hold dead nodes: use another format".to_owned()));
        }
        GraphFormat::Anynet => {
            for node in nodes {
                write!(out, "router {node} node {node}")?;
                network
                    .neighbors(node)
                    .filter(|&(_, next)| next > node)
                    .try_for_each(|(_, next)| write!(out, " router {next}"))?;
                writeln!(out)?;
            }
        }
    }
    Ok(())
}
