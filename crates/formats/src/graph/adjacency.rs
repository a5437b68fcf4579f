//! Adjacency lists, with a node and its neighbours on each line, and square matrices of 0 and 1.

use std::io::Read;

use super::ReadOptions;
use super::labels::number;
use super::links::Links;
use super::records::{Record, Records};
use crate::FormatError;
use crate::table::{Lines, excerpt};

/// Whether the lines are all equally wide, and hold only 0 and 1. No list of three nodes does.
pub(super) fn is_matrix(sample: &[Record]) -> bool {
    let is_row = |record: &Record| {
        record.cells.len() == sample[0].cells.len()
            && record.numbers().is_some_and(|row| row.iter().all(|&cell| cell <= 1))
    };
    sample.len() > 2 && sample[0].cells.len() >= sample.len() && sample.iter().all(is_row)
}

pub(super) fn read(
    input: impl Read,
    options: ReadOptions,
    links: &mut Links,
) -> Result<(), FormatError> {
    let mut records = Records::new(Lines::new(input)?, options.delimiter)?;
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
        return read_matrix(records, links);
    }
    while let Some(record) = records.next()? {
        let node = head(&record);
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
    Ok(())
}

fn read_matrix(mut records: Records<impl Read>, links: &mut Links) -> Result<(), FormatError> {
    let (nodes, mut rows) = (records.sample[0].cells.len(), 0);
    while let Some(record) = records.next()? {
        let row =
            record.numbers().filter(|row| row.len() == nodes && row.iter().all(|&cell| cell <= 1));
        let row = row.ok_or_else(|| {
            FormatError::at(record.line, format!("a row of this matrix is {nodes} times 0 or 1"))
        })?;
        links.declare(&rows.to_string());
        for column in (0..nodes).filter(|&column| row[column] == 1) {
            links.link(&rows.to_string(), &column.to_string(), true, record.line)?;
        }
        rows += 1;
    }
    if rows != nodes {
        return Err(FormatError::Invalid(format!(
            "the matrix has {rows} rows and {nodes} columns: it must be square"
        )));
    }
    Ok(())
}
