//! Finding the header of an edge list, and the two columns that hold its nodes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::LIST_OF_NEIGHBOURS;
use crate::FormatError;
use crate::graph::labels::number;
use crate::graph::links::Links;
use crate::graph::records::Record;
use crate::graph::{ReadOptions, adjacency};
use crate::table::folded;

const HEADINGS: [&str; 14] = [
    "source",
    "target",
    "from",
    "to",
    "src",
    "dst",
    "destination",
    "node1",
    "node2",
    "u",
    "v",
    "dest",
    "start",
    "end",
];

pub(super) struct Layout {
    pub(super) columns: [usize; 2],
    pub(super) has_header: bool,
    /// Whether the nodes are numbers, so that a word among them is a mistake.
    pub(super) is_numbered: bool,
}

fn is_heading(cell: &str) -> bool {
    HEADINGS.contains(&folded(cell).as_str())
}

/// Removes the titles and the header from the sample.
pub(super) fn find(
    sample: &mut VecDeque<Record>,
    options: ReadOptions,
    links: &mut Links,
) -> Result<Layout, FormatError> {
    let above = match options.header {
        Some(false) => 0,
        Some(true) => lines_above(sample).max(1).min(sample.len()),
        None => lines_above(sample),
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
    let columns = options.columns.or_else(|| named_columns(header?, sample.first()?));
    if columns.is_none() {
        refuse_other_readings(sample)?;
    }
    let columns = columns.unwrap_or([0, 1]);
    let is_numbered = !options.names && are_numbered(sample.iter(), columns);
    Ok(Layout { columns, has_header: header.is_some(), is_numbered })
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
fn lines_above(sample: &VecDeque<Record>) -> usize {
    let is_header = |(row, record): (usize, &Record)| {
        let headings: Vec<&String> = record.cells.iter().filter(|cell| is_heading(cell)).collect();
        // `u v` is a link if those names come again.
        let recurs = || {
            sample
                .iter()
                .skip(row + 1)
                .flat_map(|later| &later.cells)
                .any(|cell| headings.contains(&cell))
        };
        headings.len() >= 2 && !record.cells.contains(&"{}".to_owned()) && !recurs()
    };
    if let Some(row) = sample.iter().take(20).enumerate().position(is_header) {
        return row + 1;
    }
    let is_words = |record: &&Record| {
        record
            .cells
            .iter()
            .take(2)
            .all(|cell| cell.parse::<f64>().is_err() && number(cell).is_none())
    };
    match are_numbered(sample.iter(), [0, 1]) {
        true => sample.iter().take_while(is_words).count(),
        // R and pandas leave the heading of their row names blank.
        false => usize::from(
            sample.front().is_some_and(|first| first.cell(0).is_empty() && first.cells.len() > 2),
        ),
    }
}

fn named_columns(header: &Record, first: &Record) -> Option<[usize; 2]> {
    let mut named = (0..header.cells.len()).filter(|&column| is_heading(header.cell(column)));
    // R's write.table gives the row names no heading at all.
    let has_row_names = header.cells.len() + 1 == first.cells.len() && header.cells == ["V1", "V2"];
    match named.next().zip(named.next()) {
        Some((from, to)) => Some([from, to]),
        None => {
            (has_row_names || header.cell(0).is_empty() && header.cells.len() > 2).then_some([1, 2])
        }
    }
}

/// Further columns are weights, unless they make as good a network as the first two.
fn refuse_other_readings(sample: &[Record]) -> Result<(), FormatError> {
    let Some(first) = sample
        .first()
        .filter(|_| sample.len() > 2 && sample.iter().all(|record| record.cells.len() > 2))
    else {
        return Ok(());
    };
    let other = if adjacency::is_matrix(sample) {
        "use `kind = \"adjacency\"` if it is a matrix"
    } else if lists_neighbours(sample) {
        LIST_OF_NEIGHBOURS
    } else if numbers_its_links(sample) {
        "set `columns = [2, 3]` if the first column numbers the links"
    } else {
        return Ok(());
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
