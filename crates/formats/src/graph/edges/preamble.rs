//! The first lines of an edge list, which look like links but may be counts or titles.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::layout::Layout;
use crate::FormatError;
use crate::graph::ReadOptions;
use crate::graph::links::{Links, distinct};
use crate::graph::records::Record;

pub(super) const MAX_TITLES: usize = 20;

pub(super) struct Preamble {
    /// The lines that hold counts, if the first does.
    counts: Vec<Record>,
    /// Whether the user said so. They are then never read as links.
    are_certain: bool,
    /// Whether the first line is as wide as the links.
    is_like_a_link: bool,
    /// The lines that are titles if their words never come again.
    titles: Vec<Record>,
}

impl Preamble {
    pub(super) fn take(
        sample: &mut VecDeque<Record>,
        layout: &Layout,
        options: &ReadOptions,
    ) -> Self {
        let length =
            count_lines(sample).max(usize::from(options.counts == Some(true))).min(sample.len());
        let is_like_a_link = sample
            .front()
            .zip(sample.get(length))
            .is_some_and(|(first, link)| first.cells.len() == link.cells.len());
        let counts = match options.counts {
            Some(true) => sample.drain(..length).collect(),
            Some(false) => Vec::new(),
            None => sample.iter().take(length).cloned().collect(),
        };
        let may_have_titles = !layout.is_numbered && !layout.has_header && options.header.is_none();
        let titles =
            sample.iter().take(if may_have_titles { MAX_TITLES } else { 0 }).cloned().collect();
        Self { counts, are_certain: options.counts == Some(true), is_like_a_link, titles }
    }

    /// Whether a line that is not like the other links may yet be explained.
    pub(super) fn may_hold(&self, record: &Record) -> bool {
        let titles = self.titles.iter().take_while(|title| title.cells.len() < 2);
        self.counts.iter().chain(titles).any(|held| held.line == record.line)
    }

    /// Takes the lines that are no links out of `links`, and gives their numbers.
    pub(super) fn settle(self, links: &mut Links) -> Result<Vec<u64>, FormatError> {
        let (skipped, what) = match self.holds_counts(links)? {
            true => (&self.counts[..], "counts"),
            false => (self.lone_titles(links), "a header or title"),
        };
        for record in skipped {
            links.note(&format!("`{}` is taken as {what}", record.excerpt()), record.line);
        }
        let lines: Vec<u64> = skipped.iter().map(|record| record.line).collect();
        links.links.retain(|link| !lines.contains(&link.line));
        Ok(lines)
    }

    fn holds_counts(&self, links: &mut Links) -> Result<bool, FormatError> {
        let Some(last) = self.counts.last() else { return Ok(false) };
        let rest = &links.links[links.links.partition_point(|link| link.line <= last.line)..];
        let nodes: FxHashSet<u32> = rest.iter().flat_map(|link| link.ends).collect();
        let (node_count, link_count) = (nodes.len() as u64, distinct(rest));
        let first = &self.counts[0];
        let stated: Vec<u64> = self.counts.iter().flat_map(Record::numbers).flatten().collect();
        // A link may be listed in both directions, and be counted once or twice.
        let is_link_count = |count: &u64| [link_count, rest.len() as u64].contains(count);
        let (has_nodes, has_links) =
            (stated.contains(&node_count), stated.iter().any(is_link_count));
        if self.are_certain {
            if !has_nodes && !has_links {
                links.note(
                    &format!(
                        "the counts fit neither the {node_count} nodes nor the {link_count} links"
                    ),
                    first.line,
                );
            }
            return Ok(true);
        }
        if rest.is_empty() {
            return Ok(false);
        }
        let is_node = |cell: &str| links.find(cell).is_some_and(|place| nodes.contains(&place));
        let fits = stated.first() == Some(&node_count) && stated[1..].iter().any(is_link_count);
        let could_be_a_link = first.cells.iter().take(2).any(|cell| is_node(cell));
        let is_doubtful = match (first.cells.len(), self.is_like_a_link) {
            (1, _) => return Ok(has_nodes || has_links),
            (_, false) if fits => return Ok(true),
            (_, false) => {
                stated.first() == Some(&node_count) || stated.last().is_some_and(is_link_count)
            }
            // With nodes from 1, the count of the nodes is one of them; but then the links' is not.
            (width, true)
                if fits && (!could_be_a_link || width == 2 && stated[1] > node_count + 1) =>
            {
                return Ok(true);
            }
            (_, true) => fits && link_count > 2,
        };
        if is_doubtful {
            return Err(FormatError::at(
                first.line,
                format!(
                    "`{}` could be a link, or the counts of the {node_count} nodes and {link_count} links below: set `counts` to true or false",
                    first.excerpt()
                ),
            ));
        }
        Ok(false)
    }

    /// A line whose words never come again would be a network of its own.
    fn lone_titles(&self, links: &Links) -> &[Record] {
        if self.titles.is_empty() {
            return &[];
        }
        let mut mentions = vec![0u32; links.labels.len()];
        links.links.iter().flat_map(|link| link.ends).for_each(|end| mentions[end as usize] += 1);
        let is_lone = |record: &&Record| {
            let once =
                |cell: &String| links.find(cell).is_none_or(|place| mentions[place as usize] == 1);
            links.links.last().is_some_and(|last| last.line > record.line)
                && record.cells.iter().all(once)
        };
        &self.titles[..self.titles.iter().take_while(is_lone).count()]
    }
}

/// How many lines the counts would take: `8 12`, `8 8 12`, or `8` and then `12`.
fn count_lines(sample: &VecDeque<Record>) -> usize {
    let numbers =
        |row: usize| sample.get(row).and_then(Record::numbers).map_or(0, |numbers| numbers.len());
    match (numbers(0), numbers(1)) {
        (1, 1) => 2,
        (1..=3, _) => 1,
        _ => 0,
    }
}
