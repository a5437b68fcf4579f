//! Works out the [`Derived`] columns of a figure or a table, in memory.

use std::collections::{HashMap, HashSet};

use cubenet_config::InputError;
use cubenet_plot::same_cell;
use cubenet_study::{
    Cell, Column, Derived, Error, Formula, Observation, STATISTICS, is_excused, statistics,
};
use cubenet_table::Table;

use crate::Results;
use crate::folder::FOLDER;
use crate::select::unknown;

/// A row of `results`.
#[derive(Clone)]
struct Row {
    point: usize,
    cells: Vec<Cell>,
    /// Whether a mean may leave it out.
    is_excused: bool,
}

fn number(cell: &Cell) -> Option<f64> {
    if let Cell::Bool(flag) = cell { Some(u8::from(*flag).into()) } else { cell.number() }
}

impl Results {
    /// Calls `then` with results that have the derived columns, and with notes on them.
    pub(crate) fn with_derived<T>(
        &self,
        derived: &Derived,
        table: &str,
        then: impl FnOnce(&Self, Vec<String>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if derived.is_empty() {
            return then(self, Vec::new());
        }
        let (mut derived, mut manifest) = (derived.clone(), self.manifest.clone());
        let (outline, formulas) = derived.check(&manifest.outline, table).map_err(unknown)?;
        let (header, summary_header) = (outline.header("results"), outline.header("summary"));
        let mut rows = self.rows_with(&formulas, header)?;

        let first = if derived.baseline.is_some() { 0 } else { header.len() - formulas.len() };
        let changed: Vec<usize> =
            (first..header.len()).filter(|&at| outline.is_number(&header[at])).collect();
        let mut notes = Vec::new();
        if let Some((key, value)) = &derived.baseline {
            let baselines = self.baselines(key, value)?;
            subtract(&mut rows, &baselines, &changed);
            let unmatched = baselines.iter().filter(|baseline| baseline.is_none()).count();
            notes.extend(
                (unmatched > 0).then(|| {
                    format!("points that have no match with {key} = {value}: {unmatched}")
                }),
            );
        }

        let (mut summary, mut results) =
            (Table::new(summary_header.to_vec()), Table::new(header.to_vec()));
        for of_point in rows.chunk_by(|a, b| a.point == b.point) {
            let (old, point) = (self.summary.table(), of_point[0].point);
            let mut cells: Vec<Cell> =
                (0..summary_header.len()).map(|at| old.cell(point, at)).collect();
            for &at in &changed {
                let observe = |row: &Row| Observation {
                    value: number(&row.cells[at]),
                    is_excused: row.is_excused,
                };
                let sample: Vec<Observation> = of_point.iter().map(observe).collect();
                for (suffix, cell) in
                    STATISTICS.iter().zip(statistics(&Column::number("", ""), &sample, true))
                {
                    let place = summary_header
                        .iter()
                        .position(|name| name.strip_suffix(suffix) == Some(&header[at]));
                    if let Some(place) = place {
                        cells[place] = cell;
                    }
                }
            }
            summary.push(&cells).map_err(InputError::new)?;
            of_point
                .iter()
                .try_for_each(|row| results.push(&row.cells))
                .map_err(InputError::new)?;
        }
        manifest.outline = outline;
        let mut derived = Self::new(&self.path, manifest, summary);
        derived.tables.insert("results".to_owned(), results);
        then(&derived, notes)
    }

    /// The rows of `results`, each with the value of every formula at its end.
    fn rows_with(&self, formulas: &[Formula], header: &[String]) -> Result<Vec<Row>, Error> {
        let place = |name: &String| header.iter().position(|column| column == name);
        let places: Vec<Vec<usize>> = formulas
            .iter()
            .map(|formula| formula.columns.iter().filter_map(place).collect())
            .collect();
        let (mut reader, mut rows) = (self.rows("results")?, Vec::new());
        let own = header[..header.len() - formulas.len()].iter().map(|name| reader.place(name));
        let own: Vec<Option<usize>> = own.collect();
        while let Some(point) = reader.next()? {
            let mut cells =
                Vec::from_iter(own.iter().map(|at| at.map_or(Cell::Empty, |at| reader.cell(at))));
            for (formula, places) in formulas.iter().zip(&places) {
                if let Some(&at) =
                    places.iter().find(|&&at| !cells[at].is_empty() && number(&cells[at]).is_none())
                {
                    let problem = format!(
                        "a formula needs numbers, and `{}` holds `{}`",
                        header[at], cells[at]
                    );
                    return Err(InputError::new(problem).into());
                }
                let values: Option<Vec<f64>> =
                    places.iter().map(|&at| number(&cells[at])).collect();
                cells.push(values.and_then(|values| formula.value(&values)).into());
            }
            let is_excused =
                is_excused(&reader.named("status").to_string(), |key| reader.named(key).number());
            rows.push(Row { point, cells, is_excused });
        }
        Ok(rows)
    }

    /// For each point, the one that has `value` for `key`, and is otherwise the same.
    fn baselines(&self, key: &str, value: &str) -> Result<Vec<Option<usize>>, Error> {
        let (summary, mut wanted) = (&self.summary, [(key.to_owned(), vec![value.to_owned()])]);
        if let Some(problem) = summary.respell(&mut wanted).pop() {
            return Err(InputError::new(problem).into());
        }
        let own: Vec<usize> = (0..summary.points())
            .filter(|&point| same_cell(summary.text(point, key), &wanted[0].1[0]))
            .collect();
        // A case or a folder is only a name for other settings.
        let is_label = |name: &str| name == "case" || name == FOLDER;
        let is_fixed = |name: &str| {
            own.windows(2).all(|pair| summary.text(pair[0], name) == summary.text(pair[1], name))
        };
        let is_compared = |name: &str| {
            let is_part =
                name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
            let is_whole = key.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
            is_part || is_whole || is_label(name) || is_label(key) && is_fixed(name)
        };
        let others: Vec<&String> =
            summary.swept().iter().filter(|name| !is_compared(name)).collect();
        let settings =
            |point: usize| Vec::from_iter(others.iter().map(|name| summary.text(point, name)));
        let mut by_settings = HashMap::new();
        for &point in &own {
            if let Some(earlier) = by_settings.insert(settings(point), point) {
                let problem = format!(
                    "points {earlier} and {point} are both the baseline for the same settings"
                );
                return Err(InputError::new(problem).into());
            }
        }
        Ok((0..summary.points()).map(|point| by_settings.get(&settings(point)).copied()).collect())
    }
}

/// Takes from some cells of each row those of the same replication of its point's baseline, or of
/// the only one.
fn subtract(rows: &mut [Row], baselines: &[Option<usize>], places: &[usize]) {
    let is_same = |a: &Row, b: &Row| a.point == b.point;
    let wanted: HashSet<usize> = baselines.iter().flatten().copied().collect();
    let kept = rows.chunk_by(is_same).filter(|rows| wanted.contains(&rows[0].point));
    let before: HashMap<usize, Vec<Row>> =
        kept.map(|rows| (rows[0].point, rows.to_vec())).collect();
    for of_point in rows.chunk_by_mut(is_same) {
        for (replication, row) in of_point.iter_mut().enumerate() {
            let theirs = baselines
                .get(row.point)
                .and_then(|&baseline| before.get(&baseline?))
                .and_then(|rows| rows.get(if rows.len() == 1 { 0 } else { replication }));
            row.is_excused |= theirs.is_some_and(|theirs| theirs.is_excused);
            for &at in places {
                let both = number(&row.cells[at]).zip(theirs.and_then(|it| number(&it.cells[at])));
                row.cells[at] = both.map(|(own, theirs)| own - theirs).into();
            }
        }
    }
}
