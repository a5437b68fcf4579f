//! nauty's graph6: one line, with the number of nodes and then half of the matrix, at six bits a letter.

use std::io::Read;

use petgraph::graph6::from_graph6_representation;

use super::links::Links;
use crate::FormatError;
use crate::delimited::Lines;

/// Its size grows as the square of the nodes.
pub(super) const MAX_NODES: u64 = 1 << 12;

pub(super) fn read(input: impl Read, links: &mut Links) -> Result<(), FormatError> {
    let mut lines = Lines::new(input)?;
    lines.advance()?;
    let (text, line) =
        (lines.text().trim().trim_start_matches(">>graph6<<").to_owned(), lines.number());
    // petgraph's decoder trusts its input.
    let sixes: Option<Vec<u64>> =
        text.bytes().map(|byte| (63..=126).contains(&byte).then(|| u64::from(byte) - 63)).collect();
    let (nodes, letters) = match sixes.as_deref() {
        Some([63, a, b, c, rest @ ..]) => (a << 12 | b << 6 | c, rest.len() as u64),
        Some([nodes @ ..63, rest @ ..]) => (*nodes, rest.len() as u64),
        _ => return Err(lines.error("this is not graph6, whose letters run from ? to ~: convert sparse6 with nauty's `copyg -g`")),
    };
    let wanted = (nodes * nodes.saturating_sub(1) / 2).div_ceil(6);
    if nodes > MAX_NODES {
        return Err(
            lines.error(format!("graph6 may hold {MAX_NODES} nodes here: use an edge list"))
        );
    } else if letters != wanted {
        return Err(lines.error(format!(
            "{nodes} nodes need {wanted} letters after their number, and {letters} follow"
        )));
    } else if lines.advance()? {
        return Err(lines.error("this is a second graph: keep one in each file"));
    }
    (0..nodes).for_each(|node| _ = links.declare(&node.to_string()));
    let edges = if nodes < 2 { Vec::new() } else { from_graph6_representation::<u32>(text).1 };
    edges.into_iter().try_for_each(|(a, b)| links.link(&a.to_string(), &b.to_string(), false, line))
}
