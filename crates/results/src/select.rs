//! Reading the rows and columns of a table that a figure or a sheet needs.

use cubenet_config::InputError;
use cubenet_plot::same_cell;
use cubenet_study::{Content, Error, Filter, Unknown, place};
use cubenet_table::Table;

use crate::Results;

/// Where the cells of a column come from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Own(usize),
    Summary(usize),
    /// The short labels of a setting.
    Labels(&'a str),
    Nowhere,
}

impl Results {
    /// Some columns of the rows of a table that pass a filter, as people see them. Any that the table lacks come
    /// from the summary, or are empty.
    pub(crate) fn select(
        &self,
        table: &str,
        names: Vec<String>,
        filter: &Filter,
    ) -> Result<Table, Error> {
        let (summary, mut rows) = (self.summary.table(), self.rows(table)?);
        let source = |name: &String| {
            let shared = || place(summary.columns(), name).map(Source::Summary);
            place(rows.header(), name).map(Source::Own).or_else(shared).unwrap_or(Source::Nowhere)
        };
        let is_list = |name: &String| self.outline().meaning(name).content == Content::Tables;
        let wanted =
            names.iter().map(|it| if is_list(it) { Source::Labels(it) } else { source(it) });
        let wanted = Vec::from_iter(wanted);
        let tests: Vec<_> = filter.iter().map(|(name, values)| (source(name), values)).collect();
        let mut selected = Table::new(names.clone());
        let last = filter.iter().find(|(name, _)| name == "point").and_then(|(_, points)| {
            points.iter().try_fold(0, |last: usize, point| Some(last.max(point.parse().ok()?)))
        });
        // The rows are in order of their point, so a filter on that spares reading the rest.
        while let Some(point) = rows.next()?.filter(|&point| last.is_none_or(|last| point <= last))
        {
            let cell = |source| match source {
                Source::Own(place) => rows.text(place).trim(),
                Source::Summary(place) => summary.text(point, place).trim(),
                Source::Labels(name) => self.summary.label(point, name),
                Source::Nowhere => "",
            };
            if tests.iter().all(|&(at, values)| values.iter().any(|it| same_cell(cell(at), it))) {
                push(&mut selected, &Vec::from_iter(wanted.iter().map(|&at| cell(at))))?;
            }
        }
        Ok(selected)
    }
}

/// Whether a mean leaves some replications out.
pub(crate) fn is_partial(count: &str, replications: &str) -> bool {
    !["", "0", replications].contains(&count)
}

pub(crate) fn push(table: &mut Table, cells: &[impl AsRef<str>]) -> Result<(), Error> {
    Ok(table.push_text(cells).map_err(InputError::new)?)
}

pub(crate) fn unknown((problem, advice): Unknown) -> Error {
    InputError::new(problem).help(advice).into()
}
