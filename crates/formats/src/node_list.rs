//! Lists of nodes such as `0,3,8-15`.

use cubenet_topology::{MAX_TABLE_NODES, Network, Node};

use crate::FormatError;

/// Reads addresses and ranges that include both ends, separated by commas, semicolons or spaces.
pub fn parse_nodes(network: &Network, text: &str) -> Result<Vec<Node>, FormatError> {
    let joined = text.split('-').map(str::trim).collect::<Vec<_>>().join("-");
    let mut nodes = Vec::new();
    for item in joined.split([',', ';', ' ', '\t', '\n', '\r']).filter(|item| !item.is_empty()) {
        let ends =
            item.split_once('-').filter(|(first, last)| !first.is_empty() && !last.is_empty());
        let (first, last) = ends.unwrap_or((item, item));
        let (first, last) = (network.parse_node(first)?, network.parse_node(last)?);
        if first > last {
            return Err(FormatError::Invalid(format!(
                "the range `{item}` runs backward: write {last}-{first}"
            )));
        }
        if nodes.len() as u64 + (last.0 - first.0) >= MAX_TABLE_NODES {
            return Err(FormatError::Invalid(format!(
                "a list may hold at most {MAX_TABLE_NODES} nodes"
            )));
        }
        nodes.extend((first.0..=last.0).map(Node));
    }
    Ok(nodes)
}

/// Writes nodes in their order, with ranges for runs of consecutive addresses.
pub fn format_nodes(nodes: impl IntoIterator<Item = Node>) -> String {
    let nodes: Vec<Node> = nodes.into_iter().collect();
    let runs = nodes.chunk_by(|a, b| a.0.checked_add(1) == Some(b.0)).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
