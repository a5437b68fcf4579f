//! Reads the nodes and edges of a GraphML file, as a stream of XML events.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use super::links::Links;
use crate::FormatError;

/// A declared attribute.
struct Key {
    name: String,
    /// `node`, `edge`, `all` or another.
    domain: String,
    default: Option<String>,
}

/// What the attributes that follow belong to.
#[derive(Clone, PartialEq)]
enum Owner {
    Graph,
    Key(String),
    Node(String),
    Edge,
}

impl Owner {
    fn take(
        &self,
        name: &str,
        value: &str,
        line: u64,
        links: &mut Links,
    ) -> Result<(), FormatError> {
        match self {
            Self::Node(id) => links.attributes.of_node(id, name, value, line),
            Self::Edge => links.link_attribute(name, value),
            _ => Ok(()),
        }
    }
}

pub(super) fn read(text: &str, links: &mut Links) -> Result<(), FormatError> {
    let mut reader = Reader::from_str(text);
    let (mut line, mut counted, mut depth, mut directed) = (1, 0, 0u64, None);
    let (mut keys, mut owner) = (FxHashMap::<String, Key>::default(), Owner::Graph);
    loop {
        let event = reader.read_event();
        let position = (reader.buffer_position() as usize).clamp(counted, text.len());
        line +=
            text.as_bytes()[counted..position].iter().filter(|&&byte| byte == b'\n').count() as u64;
        counted = position;
        let fail = |problem: String| FormatError::Line { line, problem };
        let opens = matches!(event, Ok(Event::Start(_)));
        let tag = match event.map_err(|error| fail(format!("this is not valid XML: {error}")))? {
            Event::Start(tag) => {
                depth += 1;
                tag
            }
            Event::Empty(tag) => tag,
            Event::End(tag) => {
                if matches!(tag.local_name().as_ref(), b"node" | b"edge" | b"key") {
                    owner = Owner::Graph;
                }
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Eof if depth > 0 => {
                return Err(fail("the file ends in the middle: is it complete?".to_owned()));
            }
            Event::Eof => return Ok(()),
            _ => continue,
        };
        let optional = |name: &str| attribute(&tag, name).map_err(fail);
        let required = |name: &str| {
            optional(name)?
                .ok_or_else(|| fail(format!("this element needs the attribute `{name}`")))
        };
        let element = tag.local_name();
        let opened = match element.as_ref() {
            b"graph" if directed.is_some() => {
                return Err(fail("this is a second graph: keep one in each file".to_owned()));
            }
            b"graph" => {
                directed =
                    Some(optional("edgedefault")?.is_some_and(|default| default == "directed"));
                continue;
            }
            b"key" => {
                let (id, domain) = (required("id")?, optional("for")?.unwrap_or("all".to_owned()));
                let name = optional("attr.name")?.unwrap_or(id.clone());
                keys.insert(id.clone(), Key { name, domain, default: None });
                Owner::Key(id)
            }
            b"node" => {
                let id = required("id")?;
                if id.contains(char::REPLACEMENT_CHARACTER) {
                    return Err(fail(cubenet_text::NOT_TEXT.to_owned()));
                }
                if !links.declare(&id) {
                    links.note("nodes with the same id are one node", line);
                }
                Owner::Node(id)
            }
            b"edge" => {
                let one_way =
                    optional("directed")?.map_or(directed == Some(true), |flag| flag == "true");
                links.link(&required("source")?, &required("target")?, one_way, line)?;
                Owner::Edge
            }
            b"hyperedge" => {
                return Err(fail(
                    "a link joins two nodes, so there can be no hyperedge".to_owned(),
                ));
            }
            b"data" | b"default" if opens => {
                let raw = reader
                    .read_text(tag.name())
                    .map_err(|error| fail(format!("this is not valid XML: {error}")))?;
                let inner =
                    raw.trim().strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>"));
                let value = inner.map_or_else(
                    || quick_xml::escape::unescape(&raw).unwrap_or(raw.clone()),
                    Into::into,
                );
                depth -= 1;
                match (&owner, optional("key")?) {
                    (Owner::Key(id), _) => keys
                        .get_mut(id)
                        .into_iter()
                        .for_each(|key| key.default = Some(value.to_string())),
                    (_, Some(id)) => owner.take(
                        keys.get(&id).map_or(&id, |key| &key.name),
                        &value,
                        line,
                        links,
                    )?,
                    (_, None) => {
                        return Err(fail("this element needs the attribute `key`".to_owned()));
                    }
                }
                continue;
            }
            _ => continue,
        };
        let is_for = |key: &&Key| key.domain == "all" || key.domain.as_bytes() == element.as_ref();
        // A default name would be that of every node.
        for key in
            keys.values().filter(is_for).filter(|key| !["name", "label"].contains(&&*key.name))
        {
            key.default.iter().try_for_each(|value| opened.take(&key.name, value, line, links))?;
        }
        owner = if opens { opened } else { Owner::Graph };
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, String> {
    let found = tag.try_get_attribute(name).map_err(|error| error.to_string())?;
    found
        .map(|attribute| {
            attribute
                .unescape_value()
                .map(|value| value.trim().to_owned())
                .map_err(|error| error.to_string())
        })
        .transpose()
}
