//! Traffic matrices: a row of weights for each source, with a column for each destination.

use std::io::Read;

use crate::FormatError;
use crate::table::{Table, excerpt};

/// Reads `nodes` rows of `nodes` numbers, separated by commas, semicolons, tabs or spaces.
pub fn read(input: impl Read, nodes: u64) -> Result<Vec<Vec<f64>>, FormatError> {
    let (mut table, mut rows) = (Table::new(input), Vec::new());
    while let Some(line) = table.next_line()? {
        // Where there are semicolons or tabs, a comma would be a decimal one, and is an error.
        let commas = !line.contains([';', '\t']);
        let cells = line
            .split(|c: char| c.is_whitespace() || c == ';' || commas && c == ',')
            .filter(|cell| !cell.is_empty());
        let weight = |cell: &str| {
            cell.trim_matches('"')
                .parse()
                .ok()
                .filter(|weight| (0.0..1e300).contains(weight))
                .ok_or_else(|| excerpt(cell))
        };
        match cells.map(weight).collect::<Result<Vec<f64>, String>>() {
            Err(cell) => return Err(table.error(format!("`{cell}` is not a weight: write numbers from 0 with a decimal point, and put # before a title"))),
            Ok(row) if row.len() as u64 != nodes => return Err(table.error(format!("this row has {} weights, and the network has {nodes} nodes", row.len()))),
            Ok(row) => rows.push(row),
        }
    }
    if rows.len() as u64 != nodes {
        return Err(FormatError::Invalid(format!(
            "it has {} rows, and the network has {nodes} nodes",
            rows.len()
        )));
    }
    Ok(rows)
}
