//! Graphviz's DOT language. A subgraph whose name begins with `cluster` is a cluster.
//!
//! petgraph reads DOT through a crate under the GPL, and the other crates refuse common forms such as `a -- {b c}`.

use rustc_hash::FxHashSet;

use super::links::Links;
use super::tokens::{Syntax, Token, Tokens};
use crate::FormatError;

const SYNTAX: Syntax = Syntax {
    marks: &["--", "->", "{", "}", "[", "]", "=", ";", ",", ":"],
    comments: &[("#", "\n"), ("//", "\n"), ("/*", "*/")],
    has_escapes: true,
};
const MAX_DEPTH: usize = 64;

type Pairs = Vec<(String, String)>;

/// What a graph or subgraph gives the nodes and links that first appear in it.
#[derive(Clone, Default)]
struct Scope {
    node: Pairs,
    edge: Pairs,
    cluster: Option<String>,
    depth: usize,
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    links: &'a mut Links,
    /// In a `strict` graph, the links so far. It has each once, however often it is named.
    named: Option<FxHashSet<[String; 2]>>,
}

pub(super) fn read(text: &str, links: &mut Links) -> Result<(), FormatError> {
    let mut tokens = Tokens::new(text, &SYNTAX)?;
    let named = tokens.keyword("strict")?.then(FxHashSet::default);
    if !tokens.keyword("graph")? && !tokens.keyword("digraph")? {
        return Err(tokens.unexpected("`graph` or `digraph`"));
    }
    let mut parser = Parser { tokens, links, named };
    parser.body(&Scope::default())?;
    parser.tokens.skip(";")?;
    match parser.tokens.next {
        Token::End => Ok(()),
        _ => Err(FormatError::at(
            parser.tokens.line,
            "this follows the graph: keep one in each file",
        )),
    }
}

impl Parser<'_> {
    /// An optional name, and statements in braces. Gives the nodes that they name.
    fn body(&mut self, outer: &Scope) -> Result<Vec<String>, FormatError> {
        let (mut scope, mut nodes) =
            (Scope { depth: outer.depth + 1, ..outer.clone() }, Vec::new());
        if scope.depth > MAX_DEPTH {
            return Err(FormatError::at(
                self.tokens.line,
                format!("subgraphs may nest {MAX_DEPTH} deep"),
            ));
        }
        if !self.tokens.skip("{")? {
            let name = self.tokens.text("a name or `{`")?;
            scope.cluster = Some(name)
                .filter(|it| outer.depth > 0 && it.starts_with("cluster"))
                .or(scope.cluster);
            self.expect("{")?;
        }
        while !self.tokens.skip("}")? {
            if self.tokens.keyword("node")? {
                scope.node.extend(self.attributes()?);
            } else if self.tokens.keyword("edge")? {
                scope.edge.extend(self.attributes()?);
            } else if self.tokens.keyword("graph")? {
                self.attributes()?;
            } else if !self.tokens.skip(";")? {
                nodes.extend(self.statement(&scope)?);
            }
        }
        let mut seen = FxHashSet::default();
        nodes.retain(|node| seen.insert(node.clone()));
        Ok(nodes)
    }

    /// Nodes, or a chain of links, with their attributes.
    fn statement(&mut self, scope: &Scope) -> Result<Vec<String>, FormatError> {
        let (line, mut chain, mut is_directed) = (self.tokens.line, vec![self.end(scope)?], false);
        while let Token::Mark(mark @ ("--" | "->")) = self.tokens.next {
            is_directed = mark == "->";
            self.tokens.advance()?;
            chain.push(self.end(scope)?);
        }
        let own = self.attributes()?;
        if let [nodes] = &chain[..] {
            nodes.iter().try_for_each(|node| self.describe(node, &own))?;
        }
        let attributes = || scope.edge.iter().chain(&own);
        let is_directed = is_directed
            && !attributes().any(|(key, it)| key == "dir" && ["both", "none"].contains(&&**it));
        for ends in chain.windows(2) {
            for (from, to) in
                ends[0].iter().flat_map(|from| ends[1].iter().map(move |to| (from, to)))
            {
                let key = || {
                    if is_directed || from < to { [from, to] } else { [to, from] }
                        .map(String::clone)
                };
                if self.named.as_mut().is_some_and(|named| !named.insert(key())) {
                    self.links.note(
                        "of a link that a strict graph repeats, the first mention counts",
                        line,
                    );
                    continue;
                }
                self.links.link(from, to, is_directed, line)?;
                attributes()
                    .filter(|it| it.0 != "dir")
                    .try_for_each(|(key, value)| self.links.link_attribute(key, value))?;
            }
        }
        Ok(chain.concat())
    }

    /// A subgraph, or nodes with commas between them. A setting such as `rankdir=LR` has none.
    fn end(&mut self, scope: &Scope) -> Result<Vec<String>, FormatError> {
        if self.tokens.keyword("subgraph")? || self.tokens.next == Token::Mark("{") {
            return self.body(scope);
        }
        let mut nodes = Vec::new();
        while nodes.is_empty() || self.tokens.skip(",")? {
            let node = self.tokens.text("a node")?;
            if self.tokens.skip("=")? {
                return self.tokens.text("a value").map(|_| nodes);
            }
            while self.tokens.skip(":")? {
                self.tokens.text("a port")?;
            }
            if node.contains(char::REPLACEMENT_CHARACTER) {
                return Err(FormatError::at(self.tokens.line, cubenet_text::NOT_TEXT));
            }
            if self.links.declare(&node) {
                self.describe(&node, &scope.node)?;
            }
            if let Some(cluster) = &scope.cluster {
                self.links.attributes.node(&node).cluster.get_or_insert_with(|| cluster.clone());
            }
            nodes.push(node);
        }
        Ok(nodes)
    }

    fn describe(&mut self, node: &str, attributes: &Pairs) -> Result<(), FormatError> {
        // `\N` stands for the node's own name.
        let mut own = attributes.iter().filter(|(_, value)| value != "\\N");
        own.try_for_each(|(key, value)| {
            self.links.attributes.of_node(node, key, value, self.tokens.line)
        })
    }

    fn attributes(&mut self) -> Result<Pairs, FormatError> {
        let mut pairs = Vec::new();
        while self.tokens.skip("[")? {
            while !self.tokens.skip("]")? {
                let key = self.tokens.text("an attribute or `]`")?;
                self.expect("=")?;
                pairs.push((key, self.tokens.text("a value")?));
                _ = self.tokens.skip(",")? || self.tokens.skip(";")?;
            }
        }
        Ok(pairs)
    }

    fn expect(&mut self, mark: &'static str) -> Result<(), FormatError> {
        if self.tokens.skip(mark)? {
            Ok(())
        } else {
            Err(self.tokens.unexpected(&format!("`{mark}`")))
        }
    }
}
