//! Chooses the rows to draw and sorts them into panels and series.

mod keys;
pub(crate) mod reference;

use std::collections::HashMap;
use std::hash::Hash;

use crate::draw::notes::Notes;
use crate::spec::spaced;
use cubenet_table::Table;

use crate::{PlotError, PlotKind, PlotSpec, number};

const MAX_SERIES: usize = 12;
const MAX_PANELS: usize = 16;

pub(crate) fn allow_panels(count: usize) -> Result<(), PlotError> {
    PlotError::limit(
        "panels",
        count,
        MAX_PANELS,
        "filter the rows, or split them among several plots",
    )
}

/// A partition of the chosen rows, numbered in the order that is given, or else in that of first appearance.
pub(crate) struct Groups {
    pub of_row: Vec<usize>,
    pub labels: Vec<String>,
}

/// Where each chosen row lies along an axis.
pub(crate) enum Positions {
    Numbers(Vec<f64>),
    Names(Groups),
}

/// The rows that pass the filter, no two of them in the same place.
pub(crate) struct Data<'a> {
    pub rows: Rows<'a>,
    pub panels: Groups,
    pub series: Groups,
    /// The rows by the first column of the series, and by the others, if there are others.
    pub factors: Option<[Groups; 2]>,
}

impl<'a> Data<'a> {
    pub fn select(
        table: &'a Table,
        spec: &'a PlotSpec,
        notes: &mut Notes,
    ) -> Result<Self, PlotError> {
        let heat_map = spec.kind == PlotKind::HeatMap;
        let axes = if heat_map { vec![&spec.x, &spec.y[0]] } else { vec![&spec.x] };
        let mut rows =
            Rows { rename: &spec.rename, order: &spec.order, ..Rows::filter(table, &spec.filter)? };
        // In a distribution a row without a value still counts in the total.
        for axis in axes.iter().filter(|_| spec.kind != PlotKind::Distribution) {
            rows.drop_unplaced(axis, notes)?;
        }

        let (mut panel, mut series) = (rows.columns(&spec.panel)?, rows.columns(&spec.series)?);
        let axes = rows.columns(axes)?;
        let groups = [&panel[..], &series[..]].concat();
        let keys = keys::needed(&rows, &axes, &groups, spec, notes)?;
        series.extend(keys);
        if heat_map {
            series.retain(|column| !panel.contains(column));
            panel.append(&mut series);
        }

        for (word, _) in &spec.rename {
            let has = |&column: &usize| {
                table.columns()[column] == *word || rows.cells(column).any(|cell| cell == word)
            };
            if !panel.iter().chain(&series).chain(&axes).any(has) {
                notes.add(format!(
                    "`{word}` is to be renamed, but no series, panel or category has it"
                ));
            }
        }

        let panels = rows.group(&panel, allow_panels)?;
        let factors = match series.split_at_checked(1) {
            Some((first, rest @ [_, ..])) => {
                Some([rows.group(first, |_| Ok(()))?, rows.group(rest, |_| Ok(()))?])
            }
            _ => None,
        };
        let advice = "filter the rows, or move a column from the series to the panels";
        let series =
            rows.group(&series, |count| PlotError::limit("series", count, MAX_SERIES, advice))?;
        Ok(Data { rows, panels, series, factors })
    }
}

/// Some rows of a table. Every vector that its methods return has an entry for each.
pub(crate) struct Rows<'a> {
    table: &'a Table,
    pub chosen: Vec<usize>,
    rename: &'a [(String, String)],
    order: &'a [(String, Vec<String>)],
}

impl<'a> Rows<'a> {
    pub fn filter(table: &'a Table, filter: &[(String, Vec<String>)]) -> Result<Self, PlotError> {
        let mut rows = Rows { table, chosen: (0..table.rows()).collect(), rename: &[], order: &[] };
        if rows.chosen.is_empty() {
            return Err(PlotError::no_data("the table has no rows"));
        }
        for (name, values) in filter {
            let column = rows.column(name)?;
            let passes = |&row: &usize| {
                values
                    .iter()
                    .any(|value| crate::columns::same_cell(table.text(row, column), value.trim()))
            };
            let kept: Vec<usize> = rows.chosen.iter().copied().filter(passes).collect();
            if kept.is_empty() {
                let present = rows.names(column).labels;
                let more = if present.len() > 10 { ", ..." } else { "" };
                return Err(PlotError::no_data(format!(
                    "the filter wants `{name}` to be {}, but the rows have {}{more}",
                    values.join(" or "),
                    present[..present.len().min(10)].join(", "),
                )));
            }
            rows.chosen = kept;
        }
        Ok(rows)
    }

    /// Drops the rows that have no position along the axis of the column `name`.
    fn drop_unplaced(&mut self, name: &str, notes: &mut Notes) -> Result<(), PlotError> {
        let (table, column, before) = (self.table, self.column(name)?, self.chosen.len());
        self.chosen.retain(|&row| !table.text(row, column).is_empty());
        if self.cells(column).all(|cell| cell.parse::<f64>().is_ok()) {
            self.chosen.retain(|&row| table.text(row, column).parse().is_ok_and(number::drawable));
        }
        if self.chosen.is_empty() {
            return Err(PlotError::no_data(format!("no row has a usable `{name}`")));
        }
        let what = format!("left out because `{name}` is missing, NaN, infinite or too extreme");
        notes.count(&what, before - self.chosen.len(), "row");
        Ok(())
    }

    fn column(&self, name: &str) -> Result<usize, PlotError> {
        crate::columns::find(self.table.columns(), name)
    }

    pub fn columns<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> Result<Vec<usize>, PlotError> {
        names.into_iter().map(|name| self.column(name)).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.column(name).is_ok()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> {
        let table = self.table;
        self.chosen.iter().map(move |&row| table.text(row, column))
    }

    /// A column as it is written.
    pub fn texts(&self, name: &str) -> Result<Vec<&'a str>, PlotError> {
        Ok(self.cells(self.column(name)?).collect())
    }

    /// A column of measures, with `None` for what is missing or cannot be drawn.
    pub fn measures(&self, name: &str, notes: &mut Notes) -> Result<Vec<Option<f64>>, PlotError> {
        let mut values = Vec::with_capacity(self.chosen.len());
        let mut unusable = 0;
        for (cell, row) in self.cells(self.column(name)?).zip(&self.chosen) {
            values.push(match cell.parse::<f64>() {
                Ok(value) if number::drawable(value) => Some(value),
                Ok(_) => {
                    unusable += 1;
                    None
                }
                Err(_) if cell.is_empty() => None,
                Err(_) => {
                    return Err(PlotError::NotANumber {
                        column: name.to_owned(),
                        row: row + 1,
                        cell: cell.to_owned(),
                    });
                }
            });
        }
        notes.count(
            &format!("left out because `{name}` is NaN, infinite or too extreme"),
            unusable,
            "value",
        );
        Ok(values)
    }

    /// The number of rows in which the column `name` is empty.
    pub fn missing(&self, name: &str) -> Result<usize, PlotError> {
        Ok(self.cells(self.column(name)?).filter(|cell| cell.is_empty()).count())
    }

    pub fn positions(&self, name: &str) -> Result<Positions, PlotError> {
        let column = self.column(name)?;
        Ok(self
            .numbers(column)
            .map_or_else(|| Positions::Names(self.names(column)), Positions::Numbers))
    }

    pub fn numbers(&self, column: usize) -> Option<Vec<f64>> {
        // Adding zero turns −0 into 0, so that equal numbers have equal bits.
        self.cells(column).map(|cell| cell.parse::<f64>().ok().map(|value| value + 0.0)).collect()
    }

    fn names(&self, column: usize) -> Groups {
        let of_row = classes(self.cells(column));
        let labels = firsts(&of_row)
            .map(|at| self.table.text(self.chosen[at], column))
            .map(|cell| self.renamed(cell).unwrap_or(cell).to_owned())
            .collect();
        Groups { of_row, labels }
    }

    /// Splits the classes of `start` by the cells of `columns`.
    pub fn refine(&self, start: &[usize], columns: &[usize]) -> Vec<usize> {
        columns.iter().fold(start.to_vec(), |so_far, &column| {
            classes(so_far.into_iter().zip(self.cells(column)))
        })
    }

    /// As [`refine`](Self::refine) for an axis, on which `2` and `2.0` are the same place.
    pub fn refine_by_value(&self, start: &[usize], column: usize) -> Vec<usize> {
        let values = self.numbers(column).unwrap_or_default();
        classes(start.iter().zip(values.into_iter().map(f64::to_bits)))
    }

    pub fn one_class(&self) -> Vec<usize> {
        vec![0; self.chosen.len()]
    }

    /// Whether the rows of each class have the same cell in `column`.
    pub fn decides(&self, classes: &[usize], column: usize) -> bool {
        self.refine(classes, &[column]) == classes
    }

    pub fn name(&self, column: usize) -> &'a str {
        &self.table.columns()[column]
    }

    pub fn coinciding(
        &self,
        pair: (usize, usize),
        placing: &[usize],
        spec: &PlotSpec,
    ) -> PlotError {
        let (table, first, second) = (self.table, self.chosen[pair.0], self.chosen[pair.1]);
        let place: Vec<_> = placing
            .iter()
            .map(|&column| format!("{} = {}", table.columns()[column], table.text(first, column)))
            .collect();
        let differing = (table.columns().iter().enumerate())
            .filter(|&(column, _)| {
                !placing.contains(&column)
                    && table.text(first, column) != table.text(second, column)
            })
            .map(|(_, name)| name.clone())
            .filter(|name| !spec.y.contains(name) && spec.value.as_ref() != Some(name))
            .collect();
        PlotError::Coinciding { rows: (first + 1, second + 1), place: place.join(", "), differing }
    }

    fn group(
        &self,
        columns: &[usize],
        allow: impl Fn(usize) -> Result<(), PlotError>,
    ) -> Result<Groups, PlotError> {
        let of_row = self.refine(&self.one_class(), columns);
        allow(firsts(&of_row).count())?;
        let rank = |at: usize, column: usize| {
            let (_, values) = self.order.iter().find(|(name, _)| name == self.name(column))?;
            values.iter().position(|value| value == self.table.text(self.chosen[at], column))
        };
        let mut firsts = Vec::from_iter(firsts(&of_row));
        firsts.sort_by_cached_key(|&at| {
            Vec::from_iter(columns.iter().map(|&column| rank(at, column).unwrap_or(usize::MAX)))
        });
        let mut numbers = vec![0; firsts.len()];
        firsts.iter().zip(0..).for_each(|(&at, number)| numbers[of_row[at]] = number);
        let labels = firsts.iter().map(|&at| self.label(self.chosen[at], columns)).collect();
        Ok(Groups { of_row: of_row.into_iter().map(|class| numbers[class]).collect(), labels })
    }

    fn renamed(&self, word: &str) -> Option<&'a str> {
        self.rename.iter().find(|(old, _)| old == word).map(|(_, new)| new.as_str())
    }

    fn label(&self, row: usize, columns: &[usize]) -> String {
        let name = |column: usize| {
            let name = &self.table.columns()[column];
            self.renamed(name).map_or_else(|| spaced(name), str::to_owned)
        };
        let part = |&column: &usize| {
            let cell = self.table.text(row, column);
            // A bare `4`, `true` or `all` would not say what it is.
            let bare = cell.parse::<f64>().is_ok() || cell.parse::<bool>().is_ok() || cell == "all";
            let part = match self.renamed(cell) {
                Some(new) => new.to_owned(),
                None if bare && self.table.columns()[column] != reference::SOURCE => {
                    format!("{} = {cell}", name(column))
                }
                None => cell.to_owned(),
            };
            // An empty cell is a parameter that does not apply to this row.
            (!part.is_empty()).then_some(part)
        };
        let parts: Vec<_> = columns.iter().filter_map(part).collect();
        match columns.first() {
            Some(&column) if parts.is_empty() => format!("no {}", name(column)),
            _ => parts.join(", "),
        }
    }
}

/// Numbers the distinct items in order of first appearance.
fn classes<T: Hash + Eq>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut seen = HashMap::new();
    items
        .map(|item| {
            let next = seen.len();
            *seen.entry(item).or_insert(next)
        })
        .collect()
}

/// The index at which each class first appears.
fn firsts(classes: &[usize]) -> impl Iterator<Item = usize> {
    let mut next = 0;
    (0..classes.len()).filter(move |&at| {
        let new = classes[at] == next;
        next += usize::from(new);
        new
    })
}

/// The first two indices that share a class. Until a repeat, each class is its own index.
pub(crate) fn first_repeat(classes: &[usize]) -> Option<(usize, usize)> {
    classes.iter().copied().zip(0..).find(|(class, at)| class != at)
}
