//! Finding the header of an edge list, and the two columns that hold its nodes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::LIST_OF_NEIGHBOURS;
use crate::FormatError;
use crate::delimited::{END_HEADINGS, folded};
use crate::graph::labels::number;
use crate::graph::links::Links;
use crate::graph::records::Record;
use crate::graph::{ReadOptions, adjacency};

pub(super) struct Layout {
    pub(super) columns: [usize; 2],
    pub(super) has_header: bool,
    /// By column.
    pub(super) headings: Vec<String>,
    /// Whether the nodes are numbers, so that a word among them is a mistake.
    pub(super) is_numbered: bool,
}

fn heading_rank(cell: &str) -> Option<usize> {
    let cell = folded(cell);
    END_HEADINGS.iter().filter_map(|names| names.iter().position(|name| *name == cell)).min()
}

/// Whether a line among the links has headings that hardly anyone would call two nodes.
pub(super) fn begins_a_table(record: &Record) -> bool {
    let is_word = |cell: &&String| cell.starts_with(char::is_alphabetic);
    record.cells.len() > 2
        && record
            .cells
            .iter()
            .filter(is_word)
            .filter(|cell| heading_rank(cell).is_some_and(|rank| rank < 4))
            .count()
            > 1
}

/// Removes the titles and the header from the sample.
pub(super) fn find(
    sample: &mut VecDeque<Record>,
    options: &ReadOptions,
    links: &mut Links,
) -> Result<Layout, FormatError> {
    let above = match options.header {
        Some(false) => 0,
        Some(true) => lines_above(sample, options.columns).max(1).min(sample.len()),
        None => lines_above(sample, options.columns),
    };
    let above: Vec<Record> = sample.drain(..above).collect();
    if let [first, .., _] = &above[..] {
        links.note("titles are left out", first.line);
    }
    let header = above.last();
    if let Some(header) = header.filter(|_| options.header.is_none()) {
        links.note(&format!("`{}` is taken as a header or title", header.excerpt()), header.line);
    }
    let sample = &*sample.make_contiguous();
    let columns = match options.columns {
        Some(columns) => columns,
        None => node_columns(header, sample)?,
    };
    let is_numbered = !options.names && are_numbered(sample.iter(), columns);
    let mut headings = header.map(|header| header.cells.clone()).unwrap_or_default();
    if columns[0].min(columns[1]) > 0
        && sample.first().is_some_and(|first| first.cells.len() == headings.len() + 1)
    {
        headings.insert(0, String::new());
    }
    Ok(Layout { columns, has_header: header.is_some(), headings, is_numbered })
}

fn are_numbered<'a>(
    records: impl ExactSizeIterator<Item = &'a Record>,
    columns: [usize; 2],
) -> bool {
    let count = records.len();
    let is_numeric =
        |record: &&Record| columns.iter().all(|&column| number(record.cell(column)).is_some());
    count > 0 && 2 * records.filter(is_numeric).count() >= count
}

/// Up to a line with two usual headings, and on through the lines of words that stand above numbers.
fn lines_above(sample: &VecDeque<Record>, columns: Option<[usize; 2]>) -> usize {
    let is_header = |(row, record): (usize, &Record)| {
        let headings: Vec<&String> =
            record.cells.iter().filter(|cell| heading_rank(cell).is_some()).collect();
        // `u v` is a link if another line links one of those names.
        let others = sample.iter().enumerate().filter(|(other, it)| {
            *other > row || *other < row && it.cells.len() == record.cells.len()
        });
        let recurs =
            || others.flat_map(|(_, other)| &other.cells).any(|cell| headings.contains(&cell));
        // R and pandas leave the heading of their row names blank.
        let has_index = record.cell(0).is_empty()
            && record.cells.len() > 2
            && sample.iter().skip(row + 1).all(|later| !later.cell(0).is_empty())
            && row + 1 < sample.len();
        has_index && row == 0
            || headings.len() >= 2 && !record.cells.contains(&"{}".to_owned()) && !recurs()
    };
    if let Some(row) = sample.iter().take(20).enumerate().position(is_header) {
        return row + 1;
    }
    let is_word = |cell: &str| cell.parse::<f64>().is_err() && number(cell).is_none();
    let is_title = |record: &&Record| match columns {
        Some([from, _]) => is_word(record.cell(from)),
        None => record.cells.iter().take(2).all(|cell| is_word(cell)),
    };
    let is_numbered = are_numbered(sample.iter(), columns.unwrap_or([0, 1]));
    if is_numbered { sample.iter().take_while(is_title).count() } else { 0 }
}

/// The columns that the header names. Failing that they are the first two, and further ones are
/// weights, unless those make as good a network.
fn node_columns(header: Option<&Record>, sample: &[Record]) -> Result<[usize; 2], FormatError> {
    let Some(first) = sample.first() else { return Ok([0, 1]) };
    let headings = header.map_or(&[][..], |header| &header.cells);
    let counts_up = |from: u64| {
        sample.iter().zip(from..).all(|(record, count)| number(record.cell(0)) == Some(count))
    };
    // R's write.table gives its row names no heading at all.
    let lacks_a_heading =
        headings.len() >= 2 && headings.len() + 1 == first.cells.len() && counts_up(1);
    let mut named: Vec<(usize, usize)> = headings
        .iter()
        .zip(0..)
        .filter_map(|(cell, column)| Some((heading_rank(cell)?, column)))
        .collect();
    named.sort_unstable();
    if let [(_, a), (_, b), ..] = named[..]
        && !lacks_a_heading
    {
        return Ok([a.min(b), a.max(b)]);
    }
    if lacks_a_heading && headings[0] == "V1"
        || headings.len() > 2 && headings[0].is_empty()
        || sample.iter().all(|record| record.cell(0).is_empty())
    {
        return Ok([1, 2]);
    }
    let are_wide = |records: &[Record]| {
        sample.len() > 2 && records.iter().all(|record| record.cells.len() > 2)
    };
    let has_ids =
        headings.len() > 2 && ["id", "index", "edge", "link"].contains(&&*folded(&headings[0]));
    let is_listed_by_number =
        (counts_up(0) || counts_up(1)) && !are_numbered(sample.iter(), [0, 1]);
    // DIMACS begins each link with `e`.
    let later = &sample[sample.len() / 2..];
    let has_a_tag = later.iter().all(|record| record.cell(0) == later[0].cell(0))
        && later[0].cell(0).len() == 1
        && number(later[0].cell(0)).is_none()
        && are_numbered(later.iter(), [1, 2]);
    let other = if are_wide(sample) && adjacency::is_matrix(sample) {
        "use `kind = \"adjacency\"` if it is a matrix, with `simplify = true` if an entry above 1 counts parallel links"
    } else if are_wide(sample) && lists_neighbours(sample) {
        LIST_OF_NEIGHBOURS
    } else if lacks_a_heading
        || has_ids
        || are_wide(later) && has_a_tag
        || are_wide(sample) && (is_listed_by_number || numbers_its_links(sample))
    {
        "set `columns = [2, 3]` if the first column only numbers or marks the links"
    } else {
        return Ok([0, 1]);
    };
    Err(FormatError::at(
        first.line,
        format!(
            "this file has two readings: set `columns = [1, 2]` if a line is one link and its weights, or {other}"
        ),
    ))
}

/// Whether each node heads one line, and is listed back by those that it lists.
fn lists_neighbours(sample: &[Record]) -> bool {
    let lists: BTreeMap<&str, &[String]> =
        sample.iter().map(|record| (record.cell(0), &record.cells[1..])).collect();
    let listed_back = |from: usize| -> Vec<bool> {
        let pairs = sample.iter().flat_map(|record| {
            record.cells[from..].iter().map(move |next| (&record.cells[0], next))
        });
        pairs
            .filter_map(|(node, next)| {
                Some(node != next && lists.get(next.as_str())?.contains(node))
            })
            .collect()
    };
    lists.len() == sample.len() && !listed_back(2).is_empty() && !listed_back(1).contains(&false)
}

/// Whether the first column counts up past the nodes of the next two, which make links of their own.
fn numbers_its_links(sample: &[Record]) -> bool {
    let row = |record: &Record| {
        Some([number(record.cell(0))?, number(record.cell(1))?, number(record.cell(2))?])
    };
    let Some(rows) = sample.iter().map(row).collect::<Option<Vec<[u64; 3]>>>() else {
        return false;
    };
    let links: BTreeSet<[u64; 2]> =
        rows.iter().filter(|[_, a, b]| a != b).map(|&[_, a, b]| [a, b]).collect();
    let nodes: BTreeSet<&u64> = links.iter().flatten().collect();
    rows.windows(2).all(|pair| pair[0][0].checked_add(1) == Some(pair[1][0]))
        && links.len() == rows.len()
        && nodes.len() < rows.len()
}
