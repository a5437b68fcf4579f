//! Reading the rows and columns of a folder's table that a figure or a sheet needs.

use cubenet_config::InputError;
use cubenet_plot::{Table, same_cell};
use cubenet_study::{Error, Filter, LISTED_TASKS, place};

use crate::Results;
use crate::folder::TableReader;

impl Results {
    /// Some columns of the rows of a table that pass a filter. Any that the table lacks come from
    /// the summary, or are empty.
    pub(crate) fn select(
        &self,

        table: &str,
        names: Vec<String>,
        filter: &Filter,
    ) -> Result<Table, Error> {
        let summary = self.summary.table();
        // The summary's own rows are in memory already.
        let mut file =
            (table != "summary").then(|| TableReader::open(&self.path, table)).transpose()?;
        let header = file.as_ref().map_or(&[][..], |file| &file.header);
        let places = |name: &String| (place(header, name), place(summary.columns(), name));
        let wanted: Vec<_> = names.iter().map(places).collect();
        let tests: Vec<_> = filter.iter().map(|(name, values)| (places(name), values)).collect();
        let tasks = names.iter().position(|name| name == LISTED_TASKS);
        let mut selected = Table::new(names);
        let mut take = |point: usize, row: Option<&TableReader>| {
            let cell = |(own, shared): (Option<usize>, Option<usize>)| {
                own.zip(row).map_or_else(
                    || shared.and_then(|place| summary.text(point, place)).unwrap_or(""),
                    |(place, row)| row.cell(place),
                )
            };
            if tests
                .iter()
                .all(|&(at, values)| values.iter().any(|value| same_cell(cell(at), value)))
            {
                let mut cells: Vec<&str> = wanted.iter().map(|&at| cell(at)).collect();
                if let Some(at) = tasks.filter(|&at| cells[at].starts_with("[{")) {
                    cells[at] = self.summary.label(point, LISTED_TASKS);
                }
                selected.push(&cells).map_err(InputError::new)?;
            }
            Ok::<_, Error>(())
        };
        match &mut file {
            None => (0..summary.rows()).try_for_each(|point| take(point, None))?,
            Some(rows) => {
                while let Some(point) = rows.next()? {
                    take(point as usize, Some(rows))?;
                }
            }
        }
        Ok(selected)
    }
}

/// Whether a mean leaves some replications out.
pub(crate) fn is_partial(count: &str, replications: &str) -> bool {
    !["", "0", replications].contains(&count)
}

pub(crate) fn push(table: &mut Table, cells: &[String]) -> Result<(), Error> {
    let cells: Vec<&str> = cells.iter().map(String::as_str).collect();
    Ok(table.push(&cells).map_err(InputError::new)?)
}
