//! The node-link JSON of networkx, TopoHub and D3: a list of `nodes`, and one of `links` or `edges`.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::links::Links;
use crate::FormatError;

type Object = Map<String, Value>;

#[derive(Deserialize)]
struct Graph {
    #[serde(default)]
    directed: bool,
    nodes: Vec<Object>,
    #[serde(alias = "edges")]
    links: Vec<Object>,
}

/// A value as the text that the other formats would hold.
pub(super) fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        // networkx writes a tuple as a list.
        Value::Array(items) => format!("({})", Vec::from_iter(items.iter().map(plain)).join(", ")),
        other => other.to_string(),
    }
}

pub(super) fn read(text: &str, links: &mut Links) -> Result<(), FormatError> {
    let graph: Graph = serde_json::from_str(text).map_err(|error| {
        FormatError::Invalid(format!("this is not JSON with lists of `nodes` and `links`: {error}"))
    })?;
    for (place, mut node) in graph.nodes.into_iter().enumerate() {
        // D3 refers to a node by its place.
        let id = node.remove("id").map_or(place.to_string(), |id| plain(&id));
        if id.contains(char::REPLACEMENT_CHARACTER) {
            return Err(FormatError::invalid(cubenet_text::NOT_TEXT));
        }
        if !links.declare(&id) {
            return Err(FormatError::Invalid(format!(
                "two nodes have the id `{}`",
                cubenet_text::excerpt(&id)
            )));
        }
        node.iter()
            .try_for_each(|(key, value)| links.attributes.of_node(&id, key, &plain(value), 0))?;
    }
    for (place, mut link) in graph.links.into_iter().enumerate() {
        let [Some(source), Some(target)] = ["source", "target"].map(|end| link.remove(end)) else {
            return Err(FormatError::Invalid(format!(
                "link {} needs a `source` and a `target`",
                place + 1
            )));
        };
        links.link(&plain(&source), &plain(&target), graph.directed, 0)?;
        link.remove("key");
        link.iter().try_for_each(|(key, value)| links.link_attribute(key, &plain(value)))?;
    }
    Ok(())
}
