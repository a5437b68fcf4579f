//! Reading back the rows that a figure or a table needs.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use cubenet_plot::{Table, same_cell};

use crate::folder::TableReader;
use crate::input::find_name;
use crate::sweep::is_part;
use crate::{Error, InputError};

/// For each column, the values to keep.
pub(crate) type Filter = [(String, Vec<String>)];

/// `summary.csv`, from which an experiment kind chooses its default figures.
#[derive(Debug)]
pub struct Summary {
    /// In order of `point`.
    table: Table,
    swept: Vec<String>,
}

/// The place of a column. A measure's own name stands for its mean.
pub(crate) fn place(header: &[String], name: &str) -> Option<usize> {
    let find = |name: &str| header.iter().position(|column| column == name);
    find(&format!("{name}_mean")).or_else(|| find(name))
}

impl Summary {
    pub(super) fn read(folder: &Path, swept: &[String]) -> Result<Self, Error> {
        let mut rows = TableReader::open(folder, "summary")?;
        let mut table = Table::new(rows.header.clone());
        while let Some(point) = rows.next()? {
            if point != table.rows() as u64 {
                return Err(
                    rows.damaged(&format!("point {} is missing or out of order", table.rows()))
                );
            }
            table
                .push(&rows.cells().collect::<Vec<_>>())
                .map_err(|error| rows.damaged(&error.to_string()))?;
        }
        Ok(Self { table, swept: swept.to_vec() })
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        self.table.rows()
    }

    fn at(&self, point: usize, place: Option<usize>) -> &str {
        place.and_then(|place| self.table.get(point, place)).unwrap_or("")
    }

    pub(super) fn cell(&self, point: usize, name: &str) -> &str {
        self.at(point, place(self.table.columns(), name))
    }

    /// The swept settings of a point, in words.
    pub(crate) fn describe(&self, point: usize) -> String {
        describe(self.swept.iter().map(|key| (key.as_str(), self.cell(point, key))))
    }

    /// The parameters that differ between points.
    pub fn swept(&self) -> &[String] {
        &self.swept
    }

    /// A column, in order of `point`; empty cells if there is none. A measure's name gives its means.
    pub fn column(&self, name: &str) -> Vec<&str> {
        let place = place(self.table.columns(), name);
        (0..self.points()).map(|point| self.at(point, place)).collect()
    }

    /// What to put along the x axis: the first of `preferred` that is swept, or else the swept
    /// number with the most values, or else anything swept, or else one of `preferred` that is set.
    pub fn x_axis<'a>(&'a self, preferred: &[&'a str]) -> &'a str {
        let swept = || self.swept.iter().map(String::as_str);
        // `topology.m` is no axis if it runs across different kinds of network.
        let within_one_plugin = |key: &str| {
            key.rsplit_once('.')
                .is_none_or(|(parent, _)| !swept().any(|key| key == format!("{parent}.kind")))
        };
        let is_axis = |key: &&str| {
            *key != "case"
                && self.is_numeric(key)
                && !self.column(key).contains(&"")
                && within_one_plugin(key)
        };
        let numeric = swept().filter(is_axis).max_by_key(|key| self.distinct(&[key]));
        let chosen = preferred.iter().copied().find(|name| swept().any(|key| key == *name));
        chosen
            .or(numeric)
            .or(swept().next())
            .or(preferred
                .iter()
                .copied()
                .find(|name| self.column(name).iter().any(|cell| !cell.is_empty())))
            .unwrap_or("point")
    }

    /// The number of different combinations of values that some columns take.
    pub fn distinct(&self, names: &[&str]) -> usize {
        let places: Vec<_> = names.iter().map(|name| place(self.table.columns(), name)).collect();
        let cells = |point| places.iter().map(|&place| self.at(point, place)).collect::<Vec<_>>();
        (0..self.points()).map(cells).collect::<HashSet<_>>().len()
    }

    /// Respells the values of a filter as the results spell them, and says which match nothing.
    pub(crate) fn respell(&self, filter: &mut Filter) -> Vec<String> {
        let mut notes = Vec::new();
        for (column, values) in
            filter.iter_mut().filter(|(column, _)| place(self.table.columns(), column).is_some())
        {
            // The replications of a point may differ, and its cell then joins their words by `+`.
            let cells: BTreeSet<&str> = self.column(column).into_iter().collect();
            let known: Vec<&str> = cells
                .iter()
                .flat_map(|cell| cell.split('+'))
                .chain(cells.clone())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
            let numeric = self.is_numeric(column);
            for value in
                values.iter_mut().filter(|value| !known.iter().any(|cell| same_cell(cell, value)))
            {
                match find_name(value, known.iter().copied()) {
                    Ok(index) => *value = known[index].to_owned(),
                    // A measure's single rows have other values than its means.
                    Err(_) if self.table.columns().contains(&format!("{column}_mean")) => {}
                    Err(_) if numeric => notes.push(format!("no point has {column} = {value}")),
                    Err(advice) => {
                        notes.push(format!("no point has {column} = `{value}`; {advice}"))
                    }
                }
            }
        }
        notes
    }

    /// Whether a column holds nothing but numbers and empty cells.
    pub fn is_numeric(&self, name: &str) -> bool {
        self.column(name).iter().all(|cell| cell.is_empty() || cell.parse::<f64>().is_ok())
    }

    /// Some columns of the rows of a table that pass a filter. Any that the table lacks come from
    /// the summary, or are empty.
    pub(crate) fn select(
        &self,
        folder: &Path,
        table: &str,
        names: Vec<String>,
        filter: &Filter,
    ) -> Result<Table, Error> {
        // The summary's own rows are in memory already.
        let mut file =
            (table != "summary").then(|| TableReader::open(folder, table)).transpose()?;
        let header = file.as_ref().map_or(&[][..], |file| &file.header);
        let places = |name: &String| (place(header, name), place(self.table.columns(), name));
        let wanted: Vec<_> = names.iter().map(places).collect();
        let tests: Vec<_> = filter.iter().map(|(name, values)| (places(name), values)).collect();
        let mut selected = Table::new(names);
        let mut take = |point: usize, row: Option<&TableReader>| {
            let cell = |(own, shared): (Option<usize>, _)| {
                own.zip(row).map_or_else(|| self.at(point, shared), |(place, row)| row.cell(place))
            };
            if tests
                .iter()
                .all(|&(at, values)| values.iter().any(|value| same_cell(cell(at), value)))
            {
                let cells: Vec<&str> = wanted.iter().map(|&at| cell(at)).collect();
                selected.push(&cells).map_err(InputError::new)?;
            }
            Ok::<_, Error>(())
        };
        match &mut file {
            None => (0..self.points()).try_for_each(|point| take(point, None))?,
            Some(rows) => {
                while let Some(point) = rows.next()? {
                    take(point as usize, Some(rows))?;
                }
            }
        }
        Ok(selected)
    }
}

/// Swept settings in words.
pub(crate) fn describe<'a>(settings: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let telling = settings.filter(|(key, cell)| !is_part(key) && !cell.is_empty());
    telling.map(|(key, cell)| format!("{key} = {cell}")).collect::<Vec<_>>().join(", ")
}
