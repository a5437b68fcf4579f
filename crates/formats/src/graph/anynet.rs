//! BookSim 2's `anynet`: a line for each router, such as `router 0 node 0 router 1 router 2`.
//!
//! Only nodes send, so they are the processors, and keep their numbers as addresses. A router with one node
//! is that processor's own. Any other router is a switch, and its nodes are terminals.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use super::links::Links;
use crate::FormatError;
use crate::delimited::{Lines, excerpt};

/// What a file says, by its own numbers.
#[derive(Default)]
struct Listing {
    routers: BTreeSet<u32>,
    /// For each link between routers, lower number first, its first line.
    links: BTreeMap<[u32; 2], u64>,
    /// For each node, its router and the line.
    nodes: BTreeMap<u32, (u32, u64)>,
    /// The latencies that are given: from one router to another, and between a node and its router.
    slow_links: Vec<([u32; 2], u16, u64)>,
    slow_nodes: Vec<(u32, u16, u64)>,
}

fn list(input: impl Read) -> Result<Listing, FormatError> {
    let (mut lines, mut listing) = (Lines::new(input)?, Listing::default());
    while lines.advance()? {
        let (items, line) =
            (items(lines.text()).map_err(|problem| lines.error(problem))?, lines.number());
        listing.routers.extend(items.iter().filter(|item| item.router).map(|item| item.number));
        let Some((head, rest)) = items.split_first() else { continue };
        for item in rest {
            let (node, router) = match (head.router, item.router) {
                (true, true) => {
                    // One mention makes both directions, and a second does no harm.
                    let ends = [head.number, item.number];
                    listing
                        .links
                        .entry([ends[0].min(ends[1]), ends[0].max(ends[1])])
                        .or_insert(line);
                    listing.slow_links.extend(item.latency.map(|cycles| (ends, cycles, line)));
                    continue;
                }
                (false, false) => return Err(lines.error("a node can be joined only to a router")),
                (true, false) => (item.number, head.number),
                (false, true) => (head.number, item.number),
            };
            let (first, first_line) = *listing.nodes.entry(node).or_insert((router, line));
            if first != router {
                return Err(lines.error(format!("node {node} is on router {router}, and on router {first} on line {first_line}: a node has one router")));
            }
            listing.slow_nodes.extend(item.latency.map(|cycles| (node, cycles, line)));
        }
    }
    Ok(listing)
}

pub(super) fn read(input: impl Read, links: &mut Links) -> Result<(), FormatError> {
    let Listing { routers, links: joined, mut nodes, slow_links, slow_nodes } = list(input)?;
    if let Some(&line) = joined.values().min().filter(|_| nodes.is_empty()) {
        links.note("it lists no `node`, so each router is taken as a processor", line);
        nodes.extend(routers.iter().map(|&router| (router, (router, line))));
    }
    let mut served: BTreeMap<u32, Vec<u32>> =
        routers.iter().map(|&router| (router, Vec::new())).collect();
    nodes.iter().for_each(|(&node, (router, _))| served.entry(*router).or_default().push(node));

    let mut switches = nodes.keys().last().map_or(0, |&last| u64::from(last) + 1)..;
    let mut labels = BTreeMap::new();
    links.attributes.marks_terminals = true;
    for (router, own) in served {
        let label = if let [node] = own[..] {
            node.to_string()
        } else {
            switches.next().unwrap_or_default().to_string()
        };
        links.declare(&label);
        if own.len() != 1 {
            links.attributes.node(&label).is_switch = true;
            for node in own {
                links.attributes.node(&node.to_string()).is_terminal = Some(true);
                links.link(&node.to_string(), &label, false, nodes[&node].1)?;
            }
        }
        labels.insert(router, label);
    }
    for ([a, b], line) in joined {
        links.link(&labels[&a], &labels[&b], false, line)?;
    }

    let between_routers = slow_links
        .into_iter()
        .map(|(ends, cycles, line)| (ends.map(|end| labels[&end].clone()), cycles, line));
    let of_nodes = slow_nodes.into_iter().flat_map(|(node, cycles, line)| {
        let (own, router) = (node.to_string(), labels[&nodes[&node].0].clone());
        [([own.clone(), router.clone()], cycles, line), ([router, own], cycles, line)]
    });
    for (ends, cycles, line) in between_routers.chain(of_nodes) {
        if cycles != 1 {
            links.note("link latencies count only in packet experiments", line);
        }
        links.cycles.push((ends, cycles));
    }
    Ok(())
}

struct Item {
    router: bool,
    number: u32,
    latency: Option<u16>,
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
        let cycles = |word: &str| {
            word.parse()
                .ok()
                .filter(|&cycles| cycles > 0)
                .ok_or_else(|| format!("a latency is from 1 to {} cycles, not {word}", u16::MAX))
        };
        items.push(Item { router, number, latency: latency.map(cycles).transpose()? });
    }
    Ok(items)
}
