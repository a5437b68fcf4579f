//! Matrix Market: a banner, the sizes, and then an entry on each line. A sparse matrix gives each with its row and
//! column, counted from 1. A dense one lists them column by column, from the diagonal on if it is symmetric.

use std::io::Read;

use cubenet_topology::Tabulated;

use super::labels::number;
use super::links::Links;
use super::records::Records;
use crate::FormatError;
use crate::delimited::Lines;

pub(super) fn read(input: impl Read, links: &mut Links) -> Result<(), FormatError> {
    let mut lines = Lines::new(input)?;
    lines.advance()?;
    let banner = lines.text().to_lowercase();
    let [is_dense, is_general, is_skew] =
        ["array", "general", "skew"].map(|word| banner.contains(word));
    if !banner.contains("%matrixmarket") || !is_dense && !banner.contains("coordinate") {
        return Err(lines.error(
            "the file must start like `%%MatrixMarket matrix coordinate pattern symmetric`; without \
             such a line, use `kind = \"edges\"` with `counts` and `renumber`",
        ));
    }
    let mut records = Records::new(lines, None)?;
    let sizes = records
        .next()?
        .ok_or_else(|| FormatError::Invalid("it has no line of sizes".to_owned()))?;
    let (nodes, listed) = match (sizes.numbers().as_deref(), is_dense) {
        (Some(&[rows, columns, entries]), false) if rows == columns => (rows, entries),
        (Some(&[rows, columns]), true) if rows == columns => (rows, 0),
        _ => {
            let problem = "write the rows, as many columns, and for a sparse matrix the entries, as in `5 5 4`";
            return Err(FormatError::at(sizes.line, problem));
        }
    };
    Tabulated::check_size(nodes, 1).map_err(FormatError::invalid)?;
    let first_row = |column: u64| if is_general { 1 } else { column + u64::from(is_skew) };
    let entries = if is_dense {
        (1..=nodes).map(|column| nodes + 1 - first_row(column)).sum()
    } else {
        listed
    };
    let mut places =
        (1..=nodes).flat_map(|column| (first_row(column)..=nodes).map(move |row| (row, column)));
    let mut found = 0;
    while let Some(record) = records.next()? {
        found += 1;
        let end =
            |column: usize| number(record.cell(column)).filter(|index| (1..=nodes).contains(index));
        let place = if is_dense { places.next() } else { end(0).zip(end(1)) };
        // Fortran writes its exponents with a D.
        let value =
            |cell: &String| cell.replace(['D', 'd'], "e").replace(',', ".").parse::<f64>().ok();
        let values: Option<Vec<f64>> =
            record.cells.iter().skip(if is_dense { 0 } else { 2 }).map(value).collect();
        let Some(((row, column), values)) = place.zip(values) else {
            let form = if is_dense {
                format!("{entries} numbers")
            } else {
                format!("a row and a column from 1 to {nodes}, and perhaps a number")
            };
            return Err(FormatError::at(
                record.line,
                format!("`{}` is no entry: write {form}", record.excerpt()),
            ));
        };
        if !values.is_empty() && values.iter().all(|&value| value == 0.0) {
            links.note("entries of 0 are no links", record.line);
            continue;
        } else if !values.is_empty() {
            links.note("values are left out", record.line);
        }
        links.link(&(row - 1).to_string(), &(column - 1).to_string(), is_general, record.line)?;
    }
    if found != entries {
        return Err(FormatError::at(
            sizes.line,
            format!("this announces {entries} entries, but {found} follow"),
        ));
    }
    (0..nodes).for_each(|node| _ = links.declare(&node.to_string()));
    Ok(())
}
