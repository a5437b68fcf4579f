//! From what a file lists to a checked network.
//!
//! The nodes get their order from their labels. Then the links are merged, a disconnected part may be dropped, and
//! the switches move behind the processors. A node's place in that last order is its address.

use std::cmp::Reverse;

use cubenet_text::{NOT_TEXT, excerpt};
use cubenet_topology::{Network, Node, OwnSpeed, Port, Tabulated, Topology, TopologyError};
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::ReadOptions;
use super::attributes::Attributes;
use super::labels::NodeFacts;
use super::labels::{self, Naming};
use super::links::Links;
use super::merge::Merged;
use crate::{FormatError, parse_nodes};

/// Nodes without links, among which a list of switches can be read.
#[derive(Debug)]
struct Unlinked(u64);

impl Topology for Unlinked {
    fn nodes(&self) -> u64 {
        self.0
    }

    fn ports(&self) -> u16 {
        0
    }

    fn neighbor(&self, _: Node, _: Port) -> Option<Node> {
        None
    }
}

impl Links {
    pub(super) fn build(mut self, options: &ReadOptions) -> Result<Network, FormatError> {
        if self.links.is_empty() {
            return Err(FormatError::Invalid("it lists no links".to_owned()));
        }
        self.attributes.check_sources()?;
        let (labels, numbers) = self.ordered_labels(options)?;
        let mut links = self.merged(&labels, options.simplify)?;
        let mut facts: Vec<NodeFacts> = labels
            .iter()
            .map(|label| self.attributes.nodes.remove(label).unwrap_or_default())
            .collect();
        let (naming, mut notes) = (Naming::new(&labels, numbers, &facts), self.notes());
        if let Some(listed) = &options.switches {
            let nodes = naming.apply(
                Network::new(Unlinked(labels.len() as u64)),
                &Vec::from_iter(0..labels.len()),
            );
            let switches = parse_nodes(&nodes, listed)
                .map_err(|it| FormatError::Invalid(format!("in `switches`, {it}")))?;
            switches.into_iter().for_each(|node| facts[node.index()].is_switch = true);
        }

        let mut order = largest_part(&links, &labels, options.largest_part, &mut notes)?;
        order.sort_by_key(|&node| facts[node].is_switch);
        let mut addresses = vec![None; labels.len()];
        (0..).zip(&order).for_each(|(address, &node)| addresses[node] = Some(address));
        links.retain_mut(|link| match link.ends.map(|end| addresses[end as usize]) {
            [Some(a), Some(b)] => {
                link.ends = [u32::min(a, b), u32::max(a, b)];
                true
            }
            _ => false,
        });
        links.sort_unstable_by_key(|link| link.ends);
        let facts = Vec::from_iter(order.iter().map(|&node| &facts[node]));
        let network = assemble(&links, &facts, &self.attributes).map_err(FormatError::invalid)?;
        let network = naming.apply(network, &order);
        notes.extend(naming.notes(&network));

        let by_label: FxHashMap<&String, Option<u32>> =
            labels.iter().zip(addresses).filter(|_| !self.cycles.is_empty()).collect();
        let node = |label: &String| Some(Node(by_label.get(label).copied()??.into()));
        let cycles = self
            .cycles
            .iter()
            .filter_map(|([from, to], cycles)| Some(((node(from)?, node(to)?), *cycles)));
        Ok(network.with_latencies(cycles.collect()).with_notes(notes))
    }

    /// The labels in ascending order of their numbers, which come with them, or else as they appear.
    /// The links then have places in that order as their ends.
    fn ordered_labels(
        &mut self,
        options: &ReadOptions,
    ) -> Result<(Vec<String>, Option<Vec<u64>>), FormatError> {
        // A line that turned out to be a title leaves labels behind.
        let mut is_used = self.declared.clone();
        for link in &self.links {
            for end in link.ends.map(|end| end as usize) {
                if !std::mem::replace(&mut is_used[end], true)
                    && self.labels[end].contains(char::REPLACEMENT_CHARACTER)
                {
                    return Err(FormatError::at(link.line, NOT_TEXT));
                }
            }
        }
        let used = Vec::from_iter((0..is_used.len()).filter(|&place| is_used[place]));
        let mut labels =
            Vec::from_iter(used.iter().map(|&place| std::mem::take(&mut self.labels[place])));
        let mut numbers =
            if options.names { None } else { labels::numbers(&labels, self.has_ids)? };
        let mut ranks = Vec::from_iter(0..used.len());
        if let Some(numbers) = &mut numbers {
            let own = numbers.clone();
            numbers.sort_unstable();
            numbers.dedup();
            if !(options.renumber || options.largest_part || self.has_ids) {
                check_gaps(numbers)?;
            }
            ranks =
                own.iter().map(|number| numbers.partition_point(|other| other < number)).collect();
            let mut sorted = vec![String::new(); numbers.len()];
            labels.into_iter().zip(&ranks).for_each(|(label, &rank)| sorted[rank] = label);
            labels = sorted;
        }
        let mut by_place = vec![0; is_used.len()];
        used.into_iter().zip(ranks).for_each(|(place, rank)| by_place[place] = rank as u32);
        self.links
            .iter_mut()
            .for_each(|link| link.ends = link.ends.map(|end| by_place[end as usize]));
        Ok((labels, numbers))
    }
}

fn check_gaps(numbers: &[u64]) -> Result<(), FormatError> {
    match (0..).zip(numbers).find(|(expected, found)| expected != *found) {
        Some((missing, next)) => Err(FormatError::Invalid(format!(
            "it has node {next} but no node {missing}, which leaves the network disconnected or {next} out of range: addresses run from 0 without gaps; set `renumber = true` to close them"
        ))),
        None => Ok(()),
    }
}

/// Its nodes, in ascending order. Of equally large parts, it is the one with the lowest node.
fn largest_part(
    links: &[Merged],
    labels: &[String],
    may_drop: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, FormatError> {
    let mut parts = UnionFind::new(labels.len());
    links.iter().for_each(|link| _ = parts.union(link.ends[0], link.ends[1]));
    let (parts, mut sizes) = (parts.into_labeling(), vec![0usize; labels.len()]);
    parts.iter().for_each(|&part| sizes[part as usize] += 1);
    let largest = parts.iter().min_by_key(|&&part| Reverse(sizes[part as usize]));
    let (kept, lost): (Vec<usize>, Vec<usize>) =
        (0..parts.len()).partition(|&node| Some(&parts[node]) == largest);
    if let Some(&lost) = lost.first() {
        let part = format!(
            "{} of its {} nodes, and not node {}",
            kept.len(),
            labels.len(),
            excerpt(&labels[lost])
        );
        if !may_drop {
            return Err(FormatError::Invalid(format!(
                "the network is disconnected: its largest part has {part}; set `largest_part = true` to keep that part"
            )));
        }
        notes.push(format!("the largest part is kept: {part}"));
    }
    Ok(kept)
}

/// The links are sorted, and `nodes` is by address.
fn assemble(
    links: &[Merged],
    nodes: &[&NodeFacts],
    attributes: &Attributes,
) -> Result<Network, TopologyError> {
    let between = |a: Node, b: Node| {
        let ends = [a.min(b), a.max(b)].map(|end| end.0 as u32);
        &links[links.partition_point(|link| link.ends < ends)]
    };
    let rows = ports(links, nodes.len(), attributes)?;
    let width = rows.iter().map(Vec::len).max().unwrap_or(0).max(1);
    let table = Tabulated::new(nodes.len() as u64, width as u64, |node, slots| {
        slots
            .iter_mut()
            .zip(&rows[node.index()])
            .for_each(|(slot, next)| *slot = next.map(i64::from));
        Ok::<_, TopologyError>(())
    })?;
    // A node that names no cluster is one by itself.
    let cluster = |(node, address): (&&'_ NodeFacts, usize)| node.cluster.clone().ok_or(address);
    let clusters = nodes
        .iter()
        .any(|node| node.cluster.is_some())
        .then(|| nodes.iter().zip(0..).map(cluster).collect());
    let has_facts = attributes.links.len() > 1;
    let is_external =
        |a, b| has_facts.then(|| attributes.links[between(a, b).facts as usize].is_external)?;
    let processors = nodes.partition_point(|node| !node.is_switch) as u64;
    let is_terminal =
        |node: Node| nodes[node.index()].is_terminal.unwrap_or(!attributes.marks_terminals);
    let network = table
        .with_clusters(clusters, is_external)
        .into_network()
        .with_switches(processors, is_terminal)?;
    if let Some(doubt) = &attributes.doubt {
        return Ok(
            network.with_unclear_speeds(format!("the network's speeds are unclear: {doubt}"))
        );
    }
    if links.iter().all(|link| link.speed == OwnSpeed::default()) {
        return Ok(network);
    }
    network.with_speeds(|node, port| {
        rows[node.index()][port.index()]
            .map_or_else(OwnSpeed::default, |next| between(node, Node(next.into())).speed)
    })
}

/// The neighbour at each port of each node. A link gets the port that it asks for if that is free. The others follow
/// in ascending order of `node ^ neighbour`, which gives a cube its own ports back.
fn ports(
    links: &[Merged],
    nodes: usize,
    attributes: &Attributes,
) -> Result<Vec<Vec<Option<u32>>>, TopologyError> {
    let asked = attributes.links.iter().flat_map(|facts| facts.ports).flatten().max();
    Tabulated::check_size(nodes as u64, asked.map_or(1, |port| u64::from(port) + 1))?;
    let (mut rows, mut waiting) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for link in links {
        for (end, port) in attributes.links[link.facts as usize].ports.into_iter().enumerate() {
            let (node, next) = (link.ends[end] as usize, link.ends[1 - end]);
            let row: &mut Vec<Option<u32>> = &mut rows[node];
            row.resize(row.len().max(port.map_or(0, |port| usize::from(port) + 1)), None);
            match port.map(|port| &mut row[usize::from(port)]) {
                Some(slot @ None) => *slot = Some(next),
                _ => waiting[node].push(next),
            }
        }
    }
    for ((node, row), mut waiting) in (0..).zip(&mut rows).zip(waiting) {
        waiting.sort_unstable_by_key(|next: &u32| node ^ next);
        let mut waiting = waiting.into_iter();
        row.iter_mut().filter(|slot| slot.is_none()).for_each(|slot| *slot = waiting.next());
        row.extend(waiting.map(Some));
    }
    Ok(rows)
}
