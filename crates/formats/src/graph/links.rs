//! From links between labels to a checked network.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use cubenet_topology::Tabulated;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::roles::{Placed, Roles};
use super::{ReadOptions, labels};
use crate::FormatError;
use crate::delimited::excerpt;
use cubenet_text::NOT_TEXT;

/// The most links that a file may list.
const MAX_LINKS: usize = Tabulated::MAX_ENTRIES as usize;

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The places of its two labels.
    pub(super) ends: [u32; 2],
    pub(super) line: u64,
    /// Whether it needs its opposite.
    directed: bool,
}

/// The number of links, with both directions of one counted once.
pub(super) fn distinct(links: &[Link]) -> u64 {
    let mut ends: Vec<[u32; 2]> =
        links.iter().map(|&Link { ends: [a, b], .. }| [a.min(b), a.max(b)]).collect();
    ends.sort_unstable();
    ends.dedup();
    ends.len() as u64
}

/// A checked network, the names of its nodes if they have any, notes for the user, and its switches.
pub(super) type Built = (Tabulated, Vec<String>, Vec<String>, Placed);

/// What a reader has found so far.
#[derive(Default)]
pub(super) struct Links {
    /// In the order of appearance. A label's index here is its *place*.
    pub(super) labels: Vec<String>,
    places: FxHashMap<String, u32>,
    /// By place: whether the file lists the node apart from its links.
    declared: Vec<bool>,
    pub(super) links: Vec<Link>,
    pub(super) roles: Roles,
    /// Each remark, and the first line that it is about.
    notes: BTreeMap<String, u64>,
}

impl Links {
    fn place(&mut self, label: &str) -> u32 {
        self.find(label).unwrap_or_else(|| {
            self.labels.push(label.to_owned());
            self.declared.push(false);
            *self.places.entry(label.to_owned()).or_insert(self.labels.len() as u32 - 1)
        })
    }

    pub(super) fn find(&self, label: &str) -> Option<u32> {
        self.places.get(label).copied()
    }

    /// Adds a node, which may have no link. False if it was declared before.
    pub(super) fn declare(&mut self, label: &str) -> bool {
        let place = self.place(label);
        !std::mem::replace(&mut self.declared[place as usize], true)
    }

    pub(super) fn link(
        &mut self,
        from: &str,
        to: &str,
        directed: bool,
        line: u64,
    ) -> Result<(), FormatError> {
        if self.links.len() == MAX_LINKS {
            return Err(FormatError::at(
                line,
                format!("a file may list at most {MAX_LINKS} links"),
            ));
        }
        let ends = [self.place(from), self.place(to)];
        self.links.push(Link { ends, line, directed });
        Ok(())
    }

    /// The first link to a node that was not declared, as its line and that node's label.
    pub(super) fn undeclared(&self) -> Option<(u64, &str)> {
        self.links.iter().find_map(|link| {
            let end = link.ends.into_iter().find(|&end| !self.declared[end as usize])?;
            Some((link.line, self.labels[end as usize].as_str()))
        })
    }

    pub(super) fn note(&mut self, remark: &str, line: u64) {
        if !self.notes.contains_key(remark) {
            self.notes.insert(remark.to_owned(), line);
        }
    }

    pub(super) fn build(mut self, options: ReadOptions) -> Result<Built, FormatError> {
        if self.links.is_empty() {
            return Err(FormatError::Invalid("it lists no links".to_owned()));
        }
        let labels = self.forget_unused_labels()?;
        let numbers = if options.names { None } else { labels::numbers(&labels)? };
        let addresses = match &numbers {
            Some(numbers) => by_number(numbers, options.renumber || options.largest_part)?,
            None => (0..labels.len() as u32).collect(),
        };
        let mut names =
            vec![String::new(); addresses.iter().max().map_or(0, |&highest| highest as usize + 1)];
        labels
            .into_iter()
            .zip(&addresses)
            .for_each(|(label, &address)| names[address as usize] = label);
        self.links
            .iter_mut()
            .for_each(|link| link.ends = link.ends.map(|end| addresses[end as usize]));
        let mut lists = self.neighbor_lists(&names, options.simplify)?;
        let mut notes: Vec<String> = self
            .notes
            .iter()
            .map(|(remark, line)| format!("{remark}, first on line {line}"))
            .collect();
        notes.extend(keep_largest_part(&mut lists, &mut names, options.largest_part)?);
        let (last, has_moved) = (names.len() - 1, self.roles.sort(&mut lists, &mut names));
        let placed = self.roles.place(&names);
        if has_moved {
            notes.push("the switches get the highest addresses".to_owned());
        } else if numbers.is_none() {
            notes.extend(labels::notes(&names));
        } else if labels::number(&names[0]).is_some() {
            if options.largest_part && labels::number(&names[last]) != Some(last as u64) {
                notes.push(format!(
                    "gaps in the numbers are closed, so node {} is now {last}",
                    names[last]
                ));
            }
            names.clear();
        }
        // Ports of a cube flip one address bit each, lowest first. This order gives them back.
        for (node, list) in (0..).zip(&mut lists) {
            list.sort_unstable_by_key(|next| node ^ next);
        }
        Ok((Tabulated::from_lists(&lists).map_err(FormatError::invalid)?, names, notes, placed))
    }

    /// A line that turned out to be a title leaves labels behind.
    fn forget_unused_labels(&mut self) -> Result<Vec<String>, FormatError> {
        let mut used = std::mem::take(&mut self.declared);
        for link in &self.links {
            for end in link.ends.map(|end| end as usize) {
                if !std::mem::replace(&mut used[end], true)
                    && self.labels[end].contains(char::REPLACEMENT_CHARACTER)
                {
                    return Err(FormatError::at(link.line, NOT_TEXT));
                }
            }
        }
        let places = retain(&mut self.labels, &used);
        self.links
            .iter_mut()
            .for_each(|link| link.ends = link.ends.map(|end| places[end as usize]));
        Ok(std::mem::take(&mut self.labels))
    }

    fn neighbor_lists(
        &mut self,
        names: &[String],
        simplify: bool,
    ) -> Result<Vec<Vec<u32>>, FormatError> {
        let mut links = std::mem::take(&mut self.links);
        links.sort_by_key(|link| link.ends);
        let mut lists = vec![Vec::new(); names.len()];
        for (index, &Link { ends: [from, to], line, directed }) in links.iter().enumerate() {
            let twin = links[..index].last().filter(|before| before.ends == [from, to]);
            let name = |end: u32| excerpt(&names[end as usize]);
            let fault = if from == to {
                Some((format!("node {} has a self-loop", name(from)), "self-loops are dropped"))
            } else if let Some(twin) = twin {
                let problem = format!(
                    "the link from {} to {} is on line {} too",
                    name(from),
                    name(to),
                    twin.line
                );
                Some((problem, "parallel links are merged"))
            } else if directed && links.binary_search_by_key(&[to, from], |link| link.ends).is_err()
            {
                let problem = format!("the link from {} to {} is one-way", name(from), name(to));
                Some((problem, "one-way links are read as two-way"))
            } else {
                None
            };
            match fault {
                Some((_, remedy)) if simplify => self.note(remedy, line),
                Some((problem, remedy)) => {
                    return Err(FormatError::at(
                        line,
                        format!("{problem}: with `simplify = true`, {remedy}"),
                    ));
                }
                None => {}
            }
            if from != to {
                lists[from as usize].push(to);
                lists[to as usize].push(from);
            }
        }
        for list in &mut lists {
            list.sort_unstable();
            list.dedup();
        }
        Ok(lists)
    }
}

/// Keeps the marked items, and gives the new index of each.
fn retain<T>(items: &mut Vec<T>, kept: &[bool]) -> Vec<u32> {
    let mut marks = kept.iter();
    items.retain(|_| marks.next() == Some(&true));
    kept.iter()
        .scan(0, |count, &kept| Some(std::mem::replace(count, *count + u32::from(kept))))
        .collect()
}

/// Of equally large parts, the one with the lowest node stays. Gives a note on what was left out.
fn keep_largest_part(
    lists: &mut Vec<Vec<u32>>,
    names: &mut Vec<String>,
    allowed: bool,
) -> Result<Option<String>, FormatError> {
    let mut parts = UnionFind::new(lists.len());
    for (node, list) in (0u32..).zip(lists.iter()) {
        for &next in list {
            parts.union(node, next);
        }
    }
    let (parts, mut sizes) = (parts.into_labeling(), vec![0usize; lists.len()]);
    parts.iter().for_each(|&part| sizes[part as usize] += 1);
    let largest = parts.iter().min_by_key(|&&part| Reverse(sizes[part as usize]));
    let kept: Vec<bool> = parts.iter().map(|part| Some(part) == largest).collect();
    let Some(lost) = kept.iter().position(|&kept| !kept) else { return Ok(None) };
    let part = format!(
        "{} of its {} nodes, and not node {}",
        kept.iter().filter(|&&kept| kept).count(),
        kept.len(),
        excerpt(&names[lost])
    );
    if !allowed {
        return Err(FormatError::Invalid(format!(
            "the network is disconnected: its largest part has {part}; set `largest_part = true` to keep that part"
        )));
    }
    retain(names, &kept);
    let addresses = retain(lists, &kept);
    lists.iter_mut().flatten().for_each(|next| *next = addresses[*next as usize]);
    Ok(Some(format!("the largest part is kept: {part}")))
}

fn by_number(numbers: &[u64], renumber: bool) -> Result<Vec<u32>, FormatError> {
    let mut sorted = numbers.to_vec();
    sorted.sort_unstable();
    sorted.dedup();
    match (0..).zip(&sorted).find(|(expected, found)| expected != *found) {
        Some((missing, next)) if !renumber => Err(FormatError::Invalid(format!(
            "it has node {next} but no node {missing}, which leaves the network disconnected or {next} out of range: addresses run from 0 without gaps; set `renumber = true` to close them"
        ))),
        _ => Ok(numbers
            .iter()
            .map(|number| sorted.partition_point(|other| other < number) as u32)
            .collect()),
    }
}
