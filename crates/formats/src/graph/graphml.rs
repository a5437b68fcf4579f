//! Reads the nodes and edges of a GraphML file, as a stream of XML events.

use std::io::Read;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::links::Links;
use super::roles::Role;
use crate::FormatError;
use crate::delimited::excerpt;
use cubenet_text as text;

const MAX_BYTES: u64 = 1 << 30;
/// The attribute that makes a node a switch or a terminal.
pub(super) const ROLE: &str = "cubenet_role";

pub(super) fn read(input: impl Read, links: &mut Links) -> Result<(), FormatError> {
    let bytes = text::up_to(text::stream(input)?, MAX_BYTES)?;
    let text = String::from_utf8_lossy(&bytes);
    if text.contains('\0') {
        return Err(FormatError::at(1, text::NOT_TEXT));
    }
    let mut reader = Reader::from_str(&text);
    let (mut line, mut counted, mut depth, mut directed) = (1, 0, 0u64, None);
    // The id of the key that gives roles, and the node that the reader is in.
    let (mut role_key, mut node) = (None, None);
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
                node.take_if(|_| tag.local_name().as_ref() == b"node");
                depth = depth.saturating_sub(1);
                continue;
            }
            Event::Eof if depth > 0 => {
                return Err(fail("the file ends in the middle: is it complete?".to_owned()));
            }
            Event::Eof => {
                let Some((line, label)) = links.undeclared() else { return Ok(()) };
                return Err(FormatError::Line {
                    line,
                    problem: format!("no <node> has the id `{}`", excerpt(label)),
                });
            }
            _ => continue,
        };
        let optional = |name: &str| attribute(&tag, name).map_err(fail);
        let required = |name: &str| {
            optional(name)?
                .ok_or_else(|| fail(format!("this element needs the attribute `{name}`")))
        };
        match tag.local_name().as_ref() {
            b"graph" if directed.is_some() => {
                return Err(fail("this is a second graph: keep one in each file".to_owned()));
            }
            b"graph" => {
                directed =
                    Some(optional("edgedefault")?.is_some_and(|default| default == "directed"))
            }
            b"node" => match required("id")? {
                id if id.contains(char::REPLACEMENT_CHARACTER) => {
                    return Err(fail(text::NOT_TEXT.to_owned()));
                }
                id if !links.declare(&id) => {
                    links.note("nodes with the same id are one node", line)
                }
                id => node = Some(id),
            },
            b"key" if optional("attr.name")?.is_some_and(|name| name == ROLE) => {
                role_key = optional("id")?
            }
            b"data" if role_key.is_some() && optional("key")? == role_key && opens => {
                let word = reader
                    .read_text(tag.name())
                    .map_err(|error| fail(format!("this is not valid XML: {error}")))?;
                depth -= 1;
                match (Role::ALL.iter().find(|role| role.0 == word.trim()), &node) {
                    (Some(&(_, role)), Some(node)) => links.roles.set(node, role),
                    _ => {
                        return Err(fail(format!(
                            "`{ROLE}` is `switch` or `terminal`, and belongs to a node"
                        )));
                    }
                }
            }
            b"edge" => {
                let one_way =
                    optional("directed")?.map_or(directed == Some(true), |flag| flag == "true");
                links.link(&required("source")?, &required("target")?, one_way, line)?;
            }
            b"hyperedge" => {
                return Err(fail(
                    "a link joins two nodes, so there can be no hyperedge".to_owned(),
                ));
            }
            b"data" if optional("key")?.is_none_or(|key| key != "name") => {
                links.note("attributes are left out", line)
            }
            _ => {}
        }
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
