//! BookSim 2's `anynet`: a line for each router, such as `router 0 node 0 router 1 router 2`.

use std::collections::BTreeMap;
use std::io::Read;

use rustc_hash::FxHashSet;

use super::links::Links;
use crate::FormatError;
use crate::delimited::{Lines, excerpt};

pub(super) fn read(input: impl Read, links: &mut Links) -> Result<(), FormatError> {
    let (mut lines, mut seen, mut terminals) =
        (Lines::new(input)?, FxHashSet::default(), BTreeMap::new());
    while lines.advance()? {
        let (items, line) = (items(lines.text()), lines.number());
        let items = items.map_err(|problem| lines.error(problem))?;
        let Some((head, rest)) = items.split_first() else { continue };
        if head.router {
            links.declare(&head.number.to_string());
        }
        for item in rest {
            if item.slow {
                links.note("link latencies are left out", line);
            }
            match (head.router, item.router) {
                // One mention makes both directions, and a second does no harm.
                (true, true)
                    if !seen
                        .insert((head.number.min(item.number), head.number.max(item.number))) => {}
                (true, true) => {
                    links.link(&head.number.to_string(), &item.number.to_string(), false, line)?
                }
                (false, false) => return Err(lines.error("a node can be joined only to a router")),
                (true, false) => drop(terminals.insert(item.number, (head.number, line))),
                (false, true) => drop(terminals.insert(head.number, (item.number, line))),
            }
        }
    }
    if let Some((_, &(_, line))) = terminals.iter().find(|(node, (router, _))| *node != router) {
        links.note(
            "each router is one processor, so `node` numbers that differ from it are left out",
            line,
        );
    }
    Ok(())
}

struct Item {
    router: bool,
    number: u32,
    /// Whether it has a latency other than 1.
    slow: bool,
}

fn items(line: &str) -> Result<Vec<Item>, String> {
    let (mut words, mut items) =
        (line.split('#').next().unwrap_or(line).split_whitespace().peekable(), Vec::new());
    while let Some(word) = words.next() {
        let router = word.eq_ignore_ascii_case("router");
        let number = words
            .next()
            .and_then(|number| number.parse().ok())
            .filter(|_| router || word.eq_ignore_ascii_case("node"));
        let number = number.ok_or_else(|| {
            format!("at `{}`: write `router N` or `node N`, with a whole number", excerpt(word))
        })?;
        let latency = words.next_if(|word| word.parse::<u32>().is_ok());
        items.push(Item { router, number, slow: latency.is_some_and(|latency| latency != "1") });
    }
    Ok(items)
}
