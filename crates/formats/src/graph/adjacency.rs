//! Adjacency lists, with a node and its neighbours on each line, and square matrices that count links.

use std::io::Read;

use super::ReadOptions;
use super::labels::number;
use super::links::{Links, distinct};
use super::records::{Record, Records};
use crate::FormatError;
use crate::delimited::{Lines, excerpt};

/// The highest entry of a matrix.
const MAX_PARALLEL: u64 = 64;

/// Whether the lines are equally wide, and either hold only 0 and 1, or are symmetric with a diagonal of 0.
/// No list of three nodes does, but for one of a complete graph, which begins each line with its number.
pub(super) fn is_matrix(sample: &[Record]) -> bool {
    let rows: Option<Vec<Vec<u64>>> = sample.iter().map(Record::numbers).collect();
    let Some(rows) = rows.filter(|rows| {
        rows.len() > 2 && rows.iter().all(|it| it.len() == rows[0].len() && it.len() >= rows.len())
    }) else {
        return false;
    };
    let is_mirrored = |i: usize| rows[i][i] == 0 && (0..i).all(|j| rows[i][j] == rows[j][i]);
    rows.iter().flatten().all(|&cell| cell <= 1)
        || (0..rows.len()).all(is_mirrored)
            && !rows.iter().zip(0..).all(|(row, node)| row[0] == node)
}

pub(super) fn read(
    input: impl Read,
    options: &ReadOptions,
    links: &mut Links,
) -> Result<(), FormatError> {
    let mut records = Records::new(Lines::new(input)?, options.delimiter)?;
    // R and pandas label a matrix's rows and columns, and leave the corner blank.
    if records.sample.front().is_some_and(|first| first.cell(0).is_empty())
        && let Some(header) = records.next()?
    {
        return read_matrix(records, &header.cells[header.cells.len().min(1)..], 1, links);
    }
    let head = |record: &Record| record.cell(0).trim_end_matches(':').to_owned();
    let numbered = records.sample.iter().filter(|record| number(&head(record)).is_some()).count();
    let is_numbered = !options.names && 2 * numbered >= records.sample.len();
    let words = records
        .sample
        .iter()
        .take_while(|record| is_numbered && number(&head(record)).is_none())
        .count();
    let above = match options.header {
        Some(false) => 0,
        header => words.max(usize::from(header.is_some())),
    };
    for _ in 0..above + usize::from(options.counts == Some(true)) {
        records
            .next()?
            .into_iter()
            .for_each(|record| links.note("lines above the lists are left out", record.line));
    }
    if is_matrix(records.sample.make_contiguous()) {
        let labels: Vec<String> =
            (0..records.sample[0].cells.len()).map(|node| node.to_string()).collect();
        return read_matrix(records, &labels, 0, links);
    }
    let (first, mut lists) =
        (records.sample.front().cloned().filter(|_| options.counts.is_none()), 0);
    while let Some(record) = records.next()? {
        let node = head(&record);
        lists += 1;
        let neighbours =
            record.cells.iter().skip(1).filter(|cell| !["", ":"].contains(&cell.as_str()));
        let mut labels = std::iter::once(&node).chain(neighbours.clone());
        if let Some(odd) =
            labels.find(|label| label.is_empty() || is_numbered && number(label).is_none())
        {
            return Err(FormatError::at(
                record.line,
                format!(
                    "`{}` is not a node: begin each line with its node, and set `names = true` if all labels are names",
                    excerpt(odd)
                ),
            ));
        }
        if !links.declare(&node) {
            return Err(FormatError::at(
                record.line,
                format!(
                    "`{}` begins a second line: begin each with its own node, or use `kind = \"edges\"` if a line is one link",
                    excerpt(&node)
                ),
            ));
        }
        for neighbour in neighbours {
            links.link(&node, neighbour, options.directed, record.line)?;
        }
    }
    if let Some(first) = first
        && let Some(&[nodes, count]) = first.numbers().as_deref()
        && nodes == lists - 1
        && count == distinct(&links.links[1..])
        && count > 2
    {
        let problem = format!(
            "`{nodes} {count}` could be a node and its neighbour, or counts: set `counts` to true or false"
        );
        return Err(FormatError::at(first.line, problem));
    }
    Ok(())
}

/// Each row has `skip` cells of labels before its entries.
fn read_matrix(
    mut records: Records<impl Read>,
    labels: &[String],
    skip: usize,
    links: &mut Links,
) -> Result<(), FormatError> {
    let (nodes, mut rows) = (labels.len(), labels.iter());
    for label in labels {
        links.declare(label);
    }
    while let Some(record) = records.next()? {
        let entries: Option<Vec<u64>> = record
            .cells
            .iter()
            .skip(skip)
            .map(|cell| number(cell).filter(|&entry| entry <= MAX_PARALLEL))
            .collect();
        let node = rows.next().filter(|label| skip == 0 || *label == record.cell(0));
        let Some((node, entries)) = node.zip(entries).filter(|(_, entries)| entries.len() == nodes)
        else {
            let problem = format!(
                "this matrix has {nodes} rows, in the order of its columns, and each is {nodes} numbers of links, up to {MAX_PARALLEL}"
            );
            return Err(FormatError::at(record.line, problem));
        };
        for (neighbour, entry) in labels.iter().zip(entries) {
            (0..entry).try_for_each(|_| links.link(node, neighbour, true, record.line))?;
        }
    }
    match rows.len() {
        0 => Ok(()),
        missing => {
            Err(FormatError::Invalid(format!("the matrix lacks {missing} of its {nodes} rows")))
        }
    }
}
