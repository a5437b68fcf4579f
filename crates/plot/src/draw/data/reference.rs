//! Series from elsewhere, such as a paper's numbers, beside the simulated ones.

use std::collections::{HashMap, HashSet};

use crate::columns::{find, interval_columns, same_cell};
use crate::draw::data::{Rows, allow_panels};
use crate::draw::notes::Notes;
use cubenet_table::Table;

use crate::{PlotError, PlotSpec, Reference};

/// The column that tells where a row is from. A name from a file is trimmed, so none can clash.
pub(crate) const SOURCE: &str = " source";
/// The source of the table's own rows.
pub(crate) const OWN: &str = "simulated";

/// One table with the rows of all sources that pass the filter, and the spec that draws it.
pub(crate) fn join(
    table: &Table,
    spec: &PlotSpec,
    notes: &mut Notes,
) -> Result<(Table, PlotSpec), PlotError> {
    let mut columns = table.columns().to_vec();
    let width = columns.len();
    for end in spec.y.iter().flat_map(|y| interval_columns(y)) {
        if !columns.contains(&end) {
            columns.push(end);
        }
    }
    let mut joined = Table::new([&columns[..], &[SOURCE.to_owned()]].concat());
    let own = Rows::filter(table, &spec.filter)?.chosen;
    for &row in &own {
        let padding = std::iter::repeat_n("", columns.len() - width);
        joined.push_text(&table.row(row).chain(padding).chain([OWN]).collect::<Vec<_>>())?;
    }
    let places = |names: &[String]| -> Result<Vec<usize>, PlotError> {
        names.iter().map(|name| find(&columns, name)).collect()
    };
    let panel = places(&spec.panel)?;
    let mut seen = HashSet::new();
    let cells = |&row: &usize| panel.iter().map(|&column| table.text(row, column)).collect();
    let panels: Vec<Vec<&str>> =
        own.iter().map(cells).filter(|cells: &Vec<_>| seen.insert(cells.clone())).collect();

    allow_panels(panels.len())?;
    let x = find(&columns, &spec.x)?;
    // A file typed from a paper may spell a name with other capitals.
    let own_cells = own.iter().flat_map(|&row| table.row(row).enumerate());
    let names = own_cells.filter(|(_, cell)| !cell.is_empty() && cell.parse::<f64>().is_err());
    let spellings: HashMap<_, _> =
        names.map(|(column, cell)| ((column, cell.to_lowercase()), cell)).collect();
    let numeric = spellings.keys().all(|(column, _)| *column != x);

    for Reference { name, table: rows } in &spec.references {
        let source: Vec<_> = columns.iter().map(|name| find(rows.columns(), name).ok()).collect();
        let before = joined.rows();
        let mut homeless = 0;
        for row in 0..rows.rows() {
            let cell = |column: usize| {
                let cell = rows.text(row, source[column]?);
                Some(spellings.get(&(column, cell.to_lowercase())).copied().unwrap_or(cell))
            };
            let passes = spec.filter.iter().all(|(name, values)| {
                let cell = find(&columns, name).ok().and_then(cell);
                cell.is_none_or(|cell| values.iter().any(|value| same_cell(cell, value)))
            });
            let suits = |cells: &&Vec<&str>| {
                let mut pairs = panel.iter().zip(*cells);
                pairs.all(|(&column, own)| cell(column).is_none_or(|cell| same_cell(cell, own)))
            };
            homeless += usize::from(passes && !panels.iter().any(|cells| suits(&cells)));
            for home in panels.iter().filter(suits).filter(|_| passes) {
                let mut cells: Vec<&str> =
                    (0..columns.len()).map(|column| cell(column).unwrap_or("")).collect();
                panel.iter().zip(home).for_each(|(&column, own)| cells[column] = own);
                if numeric && !cells[x].is_empty() && cells[x].parse::<f64>().is_err() {
                    let reason = format!("`{name}` has `{}` on an axis of numbers", cells[x]);
                    return Err(PlotError::setting("reference", reason));
                }
                cells.push(name);
                joined.push_text(&cells)?;
            }
        }
        notes.count(&format!("left out because `{name}` has no panel for it"), homeless, "row");
        if joined.rows() == before && homeless == 0 {
            notes.add(format!("no row of `{name}` passes the filter"));
        }
    }
    let mut spec = PlotSpec { filter: Vec::new(), references: Vec::new(), ..spec.clone() };
    spec.series.insert(0, SOURCE.to_owned());
    Ok((joined, spec))
}
