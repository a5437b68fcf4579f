//! Lists of nodes such as `0,3,8-15`.

use cubenet_topology::{MAX_TABLE_NODES, Network, Node};

use crate::FormatError;

const SEPARATORS: [char; 6] = [',', ';', ' ', '\t', '\n', '\r'];

/// Reads nodes, and ranges that include both ends, separated by commas, semicolons or spaces.
pub fn parse_nodes(network: &Network, mut text: &str) -> Result<Vec<Node>, FormatError> {
    let mut nodes = Vec::new();
    loop {
        text = text.trim_start_matches(SEPARATORS);
        if text.is_empty() {
            return Ok(nodes);
        }
        if let Some((node, rest)) = longest_name(network, text) {
            nodes.push(node);
            text = rest;
            continue;
        }
        let item;
        (item, text) = text.split_at(item_length(text));
        let ends =
            item.split_once('-').filter(|(first, last)| !first.is_empty() && !last.is_empty());
        let (first, last) = ends.unwrap_or((item, item));
        let (first, last) = (
            network.number_of(network.parse_node(first).map_err(FormatError::invalid)?),
            network.number_of(network.parse_node(last).map_err(FormatError::invalid)?),
        );
        if first > last {
            return Err(FormatError::Invalid(format!(
                "the range `{item}` runs backward: write {last}-{first}"
            )));
        }
        if nodes.len() as u64 + (last - first).min(network.nodes()) >= MAX_TABLE_NODES {
            return Err(FormatError::Invalid(format!(
                "a list may hold at most {MAX_TABLE_NODES} nodes"
            )));
        }
        nodes.extend(network.numbered_within(first..=last));
    }
}

/// A name may hold separators, as `New York` does.
fn longest_name<'a>(network: &Network, text: &'a str) -> Option<(Node, &'a str)> {
    network.has_names().then_some(())?;
    let ends = text.match_indices(SEPARATORS).map(|(at, _)| at).chain([text.len()]).take(64);
    ends.filter_map(|end| Some((network.named(&text[..end])?, &text[end..]))).last()
}

/// Up to the next separator. Spaces beside the dash of a range are none.
fn item_length(text: &str) -> usize {
    let word = |from: usize| text[from..].find(SEPARATORS).map_or(text.len(), |at| from + at);
    let mut end = word(0);
    loop {
        let next = text.len() - text[end..].trim_start().len();
        if next == end || !(text[..end].ends_with('-') || text[next..].starts_with('-')) {
            return end;
        }
        end = word(next);
    }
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
