//! What a reader has found in a graph file: links between labels, and what the file says of both.

use std::collections::BTreeMap;

use cubenet_topology::Tabulated;
use rustc_hash::FxHashMap;

use super::attributes::Attributes;
use crate::FormatError;

/// The most links that a file may list.
const MAX_LINKS: usize = Tabulated::MAX_ENTRIES as usize;

#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The places of its two labels.
    pub(super) ends: [u32; 2],
    pub(super) line: u64,
    /// Whether it needs its opposite.
    pub(super) directed: bool,
    /// Where its attributes are kept; 0 if it has none.
    pub(super) facts: u32,
}

/// The number of links, with both directions of one counted once.
pub(super) fn distinct(links: &[Link]) -> u64 {
    let mut ends: Vec<[u32; 2]> =
        links.iter().map(|&Link { ends: [a, b], .. }| [a.min(b), a.max(b)]).collect();
    ends.sort_unstable();
    ends.dedup();
    ends.len() as u64
}

pub(super) struct Links {
    /// In the order of appearance. A label's index here is its *place*.
    pub(super) labels: Vec<String>,
    places: FxHashMap<String, u32>,
    /// By place: whether the file lists the node apart from its links.
    pub(super) declared: Vec<bool>,
    pub(super) links: Vec<Link>,
    pub(super) attributes: Attributes,
    /// Whether the labels are the ids of declared nodes. They are then strings, and a gap in them is no mistake.
    pub(super) has_ids: bool,
    /// The cycles that some directed links take in a packet run.
    pub(super) cycles: Vec<([String; 2], u16)>,
    /// Each remark, and the first line that it is about.
    notes: BTreeMap<String, u64>,
}

impl Links {
    pub(super) fn new(attributes: Attributes) -> Self {
        let (labels, declared, links, cycles) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let (places, notes) = Default::default();
        Self { labels, places, declared, links, attributes, has_ids: false, cycles, notes }
    }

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
        self.links.push(Link { ends, line, directed, facts: 0 });
        Ok(())
    }

    /// Gives the last link an attribute. False if it means nothing here.
    pub(super) fn describe_link(&mut self, key: &str, value: &str) -> Result<bool, FormatError> {
        self.links.last_mut().map_or(Ok(false), |link| {
            self.attributes.of_link(&mut link.facts, link.line, key, value)
        })
    }

    /// As [`describe_link`](Self::describe_link), with a note on what means nothing.
    pub(super) fn link_attribute(&mut self, key: &str, value: &str) -> Result<(), FormatError> {
        if !self.describe_link(key, value)? {
            self.attributes.leave_out(key);
        }
        Ok(())
    }

    /// Fails for a link to a node that was not declared.
    pub(super) fn check_declared(&self) -> Result<(), FormatError> {
        for link in &self.links {
            if let Some(end) = link.ends.into_iter().find(|&end| !self.declared[end as usize]) {
                let label = cubenet_text::excerpt(&self.labels[end as usize]);
                return Err(FormatError::at(link.line, format!("no node has the id `{label}`")));
            }
        }
        Ok(())
    }

    /// Line 0 stands for a place that has none.
    pub(super) fn note(&mut self, remark: &str, line: u64) {
        if !self.notes.contains_key(remark) {
            self.notes.insert(remark.to_owned(), line);
        }
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let placed = |(remark, &line): (&String, &u64)| match line {
            0 => remark.clone(),
            _ => format!("{remark}, first on line {line}"),
        };
        self.notes.iter().map(placed).chain(self.attributes.notes()).collect()
    }
}
