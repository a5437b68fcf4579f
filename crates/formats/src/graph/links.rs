//! From links between labels to a checked network.

use std::collections::BTreeMap;

use cubenet_topology::Tabulated;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::FormatError;
use crate::table::excerpt;

/// The most links that a file may list.
const MAX_LINKS: usize = Tabulated::MAX_ENTRIES as usize;

struct Link {
    ends: [u32; 2],
    line: u64,
    /// Whether it needs its opposite.
    directed: bool,
}

#[derive(Default)]
pub(super) struct Links {
    /// The place of each label in the order of appearance.
    places: FxHashMap<String, u32>,
    links: Vec<Link>,
    /// Each kind of thing that was left out, and the first line that has it.
    notes: BTreeMap<&'static str, u64>,
}

/// A label as a number: `7`, `0b111`, `0x7`, a spreadsheet's `7.0` or `7e0`, or igraph's `n7`.
pub(super) fn number(label: &str) -> Option<u64> {
    let digits = label.strip_prefix('n').unwrap_or(label);
    let whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    let radix = [("0b", 2), ("0x", 16)]
        .into_iter()
        .find_map(|(prefix, radix)| u64::from_str_radix(label.strip_prefix(prefix)?, radix).ok());
    radix
        .or(digits.parse().ok())
        .or_else(|| label.parse().ok().filter(whole).map(|number| number as u64))
}

impl Links {
    pub(super) fn node(&mut self, label: &str) -> u32 {
        let count = self.places.len() as u32;
        self.places
            .get(label)
            .copied()
            .unwrap_or_else(|| *self.places.entry(label.to_owned()).or_insert(count))
    }

    pub(super) fn link(
        &mut self,
        from: &str,
        to: &str,
        directed: bool,
        line: u64,
    ) -> Result<(), FormatError> {
        if self.links.len() == MAX_LINKS {
            return Err(FormatError::Line {
                line,
                problem: format!("a file may list at most {MAX_LINKS} links"),
            });
        }
        let ends = [self.node(from), self.node(to)];
        self.links.push(Link { ends, line, directed });
        Ok(())
    }

    /// The first link to a node that is not among `declared`, as its line and that node's label.
    pub(super) fn undeclared(&self, declared: &FxHashSet<u32>) -> Option<(u64, &str)> {
        let (line, end) = self.links.iter().find_map(|link| {
            Some((link.line, *link.ends.iter().find(|end| !declared.contains(end))?))
        })?;
        self.places
            .iter()
            .find(|(_, place)| **place == end)
            .map(|(label, _)| (line, label.as_str()))
    }

    pub(super) fn note(&mut self, left_out: &'static str, line: u64) {
        self.notes.entry(left_out).or_insert(line);
    }

    pub(super) fn build(self, renumber: bool) -> Result<(Tabulated, Vec<String>), FormatError> {
        if self.links.is_empty() {
            return Err(FormatError::Invalid("it lists no links".to_owned()));
        }
        let mut notes: Vec<String> = self
            .notes
            .iter()
            .map(|(what, line)| format!("{what} left out, first on line {line}"))
            .collect();
        let mut labels = vec![""; self.places.len()];
        self.places.iter().for_each(|(label, &place)| labels[place as usize] = label);
        let addresses = match labels.iter().map(|label| number(label)).collect::<Option<Vec<u64>>>()
        {
            Some(numbers) => by_number(&numbers, renumber)?,
            None => {
                notes.push(format!(
                    "nodes have names, so they are numbered as they appear: `{}` is 0",
                    excerpt(labels[0])
                ));
                (0..labels.len() as u32).collect()
            }
        };
        let mut listed: Vec<([u32; 2], &Link)> = self
            .links
            .iter()
            .map(|link| (link.ends.map(|end| addresses[end as usize]), link))
            .collect();
        listed.sort_by_key(|(ends, _)| *ends);
        let mut lists =
            vec![Vec::new(); addresses.iter().max().map_or(0, |&highest| highest as usize + 1)];
        for (index, &([from, to], link)) in listed.iter().enumerate() {
            let [a, b] = link.ends.map(|end| excerpt(labels[end as usize]));
            let has_opposite = listed.binary_search_by_key(&[to, from], |(ends, _)| *ends).is_ok();
            let problem = match listed[..index].last().filter(|(before, _)| *before == [from, to]) {
                _ if from == to => format!("node {a} has a self-loop: remove it"),
                Some((_, first)) => format!(
                    "the link from {a} to {b} is on line {} too: two nodes share at most one link",
                    first.line
                ),
                None if link.directed && !has_opposite => {
                    format!("the link from {a} to {b} is one-way: list its opposite too")
                }
                None => {
                    lists[from as usize].push(to);
                    lists[to as usize].extend((!has_opposite).then_some(from));
                    continue;
                }
            };
            return Err(FormatError::Line { line: link.line, problem });
        }
        lists.iter_mut().for_each(|list| list.sort_unstable());
        Ok((Tabulated::from_lists(&lists)?, notes))
    }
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
