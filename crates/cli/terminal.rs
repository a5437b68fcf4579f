//! Aligned tables for the terminal.

use std::io::{self, Write};

/// Prints rows in columns: numbers to the right, text to the left.
pub(crate) fn print(out: &mut dyn Write, indent: &str, rows: &[Vec<String>]) -> io::Result<()> {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| readable(cell)).collect()).collect();
    let columns = 0..rows.iter().map(Vec::len).max().unwrap_or(0);
    let cells = |column: usize| rows.iter().filter_map(move |row| row.get(column));
    let width = |column| cells(column).map(|cell| cell.chars().count()).max().unwrap_or(0);
    // A number may be followed by its unit.
    let is_number =
        |cell: &String| cell.rsplit_once(' ').map_or(&**cell, |it| it.0).parse::<f64>().is_ok();
    let numeric = |column| {
        rows.len() > 1 && cells(column).skip(1).all(|cell| cell.is_empty() || is_number(cell))
    };
    let layout: Vec<(usize, bool)> =
        columns.map(|column| (width(column), numeric(column))).collect();
    for row in &rows {
        let padded = row.iter().zip(&layout).map(|(cell, &(width, right))| {
            if right { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        });
        writeln!(out, "{indent}{}", padded.collect::<Vec<_>>().join("  ").trim_end())?;
    }
    Ok(())
}

/// Six significant digits are enough to read; the files have them all.
fn readable(cell: &str) -> String {
    cubenet_report::rounded(cell, 6).replace(char::is_control, " ")
}
