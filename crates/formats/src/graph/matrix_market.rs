//! Matrix Market's coordinate format: a banner, the sizes, and an entry on each line, counted from 1.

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
    if !banner.contains("%matrixmarket") || !banner.contains("coordinate") {
        return Err(lines.error(
            "the file must start like `%%MatrixMarket matrix coordinate pattern symmetric`; without \
             such a line, use `kind = \"edges\"` with `counts` and `renumber`",
        ));
    }
    let mut records = Records::new(lines, None)?;
    let sizes = records
        .next()?
        .ok_or_else(|| FormatError::Invalid("it has no line of sizes".to_owned()))?;
    let (nodes, entries) = match sizes.numbers().as_deref() {
        Some(&[rows, columns, entries]) if rows == columns => (rows, entries),
        _ => {
            return Err(FormatError::at(
                sizes.line,
                "write the rows, as many columns, and the entries, as in `5 5 4`",
            ));
        }
    };
    Tabulated::check_size(nodes, 1).map_err(FormatError::invalid)?;
    let mut found = 0;
    while let Some(record) = records.next()? {
        found += 1;
        let end =
            |column: usize| number(record.cell(column)).filter(|index| (1..=nodes).contains(index));
        let Some((row, column)) = end(0).zip(end(1)) else {
            let problem = format!(
                "`{}` is no entry: write a row and a column from 1 to {nodes}",
                record.excerpt()
            );
            return Err(FormatError::at(record.line, problem));
        };
        if let values @ [_, ..] = &record.cells[2..] {
            if values.iter().all(|value| value.parse() == Ok(0.0)) {
                links.note("entries of 0 are no links", record.line);
                continue;
            }
            links.note("values are left out", record.line);
        }
        links.link(
            &(row - 1).to_string(),
            &(column - 1).to_string(),
            banner.contains("general"),
            record.line,
        )?;
    }
    if found != entries {
        return Err(FormatError::at(
            sizes.line,
            format!("this announces {entries} entries, but {found} follow"),
        ));
    }
    for node in 0..nodes {
        links.declare(&node.to_string());
    }
    Ok(())
}
