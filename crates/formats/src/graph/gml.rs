//! GML, as the Topology Zoo, networkx and igraph write it: `graph [ node [ id 0 ] edge [ source 0 target 1 ] ]`.

use super::links::Links;
use super::tokens::{Syntax, Token, Tokens};
use crate::FormatError;

const SYNTAX: Syntax = Syntax { marks: &["[", "]"], comments: &[("#", "\n")], has_escapes: false };

/// A key's value. Of a list, which is a drawing's as a rule, nothing is kept.
fn value(tokens: &mut Tokens) -> Result<Option<String>, FormatError> {
    if !tokens.skip("[")? {
        let text = tokens.text("a value")?;
        return Ok(Some(quick_xml::escape::unescape(&text).map_or(text.clone(), Into::into)));
    }
    let mut depth = 1;
    while depth > 0 {
        match tokens.advance()? {
            Token::Mark(mark) => depth += if mark == "[" { 1 } else { -1 },
            Token::End => return Err(tokens.unexpected("`]`")),
            _ => {}
        }
    }
    Ok(None)
}

pub(super) fn read(text: &str, links: &mut Links) -> Result<(), FormatError> {
    let (mut tokens, mut has_graph) = (Tokens::new(text, &SYNTAX)?, false);
    while tokens.next != Token::End {
        let line = tokens.line;
        if tokens.text("`graph [`")? != "graph" || !tokens.skip("[")? {
            value(&mut tokens)?;
        } else if std::mem::replace(&mut has_graph, true) {
            return Err(FormatError::at(line, "this is a second graph: keep one in each file"));
        } else {
            graph(&mut tokens, links)?;
        }
    }
    if has_graph { Ok(()) } else { Err(tokens.unexpected("`graph [`")) }
}

fn graph(tokens: &mut Tokens, links: &mut Links) -> Result<(), FormatError> {
    let mut is_directed = false;
    while !tokens.skip("]")? {
        let (line, key) = (tokens.line, tokens.text("a key or `]`")?);
        if !["node", "edge"].contains(&&*key) || !tokens.skip("[")? {
            is_directed |= value(tokens)?.is_some_and(|flag| key == "directed" && flag == "1");
            continue;
        }
        let mut pairs = Vec::new();
        while !tokens.skip("]")? {
            let name = tokens.text("a key or `]`")?;
            match value(tokens)? {
                Some(value) => pairs.push((name, value)),
                None => links.attributes.leave_out(&name),
            }
        }
        let mut take = |name: &str| {
            let place = pairs.iter().position(|pair| pair.0 == name);
            place
                .map(|at| pairs.remove(at).1)
                .ok_or_else(|| FormatError::at(line, format!("this {key} has no `{name}`")))
        };
        if key == "edge" {
            links.link(&take("source")?, &take("target")?, false, line)?;
            pairs.iter().try_for_each(|(name, value)| links.link_attribute(name, value))?;
            continue;
        }
        let id = take("id")?;
        if !links.declare(&id) {
            return Err(FormatError::at(line, "another node has the same `id`"));
        }
        pairs
            .iter()
            .try_for_each(|(name, value)| links.attributes.of_node(&id, name, value, line))?;
    }
    links.links.iter_mut().for_each(|link| link.directed = is_directed);
    Ok(())
}
