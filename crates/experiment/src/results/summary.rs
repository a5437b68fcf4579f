//! Reading back the rows that a figure needs.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use csv::StringRecord;
use cubenet_plot::{PlotSpec, Table};

use crate::Error;
use crate::input::find_name;
use crate::run::unguard;

/// `summary.csv`, from which an experiment kind chooses its default figures.
#[derive(Debug)]
pub struct Summary {
    header: Vec<String>,
    /// In order of `point`.
    rows: Vec<StringRecord>,
    pub(super) swept: Vec<String>,
}

/// The place of a column. A measure's own name stands for its mean.
pub(super) fn place(header: &[String], name: &str) -> Option<usize> {
    let find = |name: &str| header.iter().position(|column| column == name);
    find(&format!("{name}_mean")).or_else(|| find(name))
}

fn open(path: &Path) -> Result<(Vec<String>, csv::StringRecordsIntoIter<std::fs::File>), Error> {
    let mut reader = csv::Reader::from_path(path).map_err(Error::at(path))?;
    let header = reader.headers().map_err(Error::at(path))?.iter().map(str::to_owned).collect();
    Ok((header, reader.into_records()))
}

impl Summary {
    pub(super) fn read(folder: &Path, swept: &[String]) -> Result<Self, Error> {
        let path = folder.join("summary.csv");
        let (header, rows) = open(&path)?;
        Ok(Self {
            header,
            rows: rows.collect::<Result<_, _>>().map_err(Error::at(&path))?,
            swept: swept.to_vec(),
        })
    }

    /// The parameters that differ between points.
    pub fn swept(&self) -> &[String] {
        &self.swept
    }

    /// A column, in order of `point`; nothing if there is none. A measure's name gives its means.
    pub fn column(&self, name: &str) -> Vec<&str> {
        let cells = |place| self.rows.iter().map(|row| unguard(&row[place])).collect();
        place(&self.header, name).map(cells).unwrap_or_default()
    }

    /// What to put along the x axis: the first of `preferred` that is swept, or else the swept
    /// number with the most values, or else anything swept, or else one of `preferred` that is set.
    pub fn x_axis<'a>(&'a self, preferred: &[&'a str]) -> &'a str {
        let swept = || self.swept.iter().map(String::as_str);
        // `topology.m` is no axis if it runs across different kinds of network.
        let within_one_plugin = |key: &str| {
            let labels =
                key.rsplit_once('.').map(|(parent, _)| self.column(parent)).unwrap_or_default();
            labels
                .iter()
                .map(|label| label.split([':', '(', '{']).next())
                .collect::<HashSet<_>>()
                .len()
                <= 1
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
        let places: Vec<usize> =
            names.iter().filter_map(|name| place(&self.header, name)).collect();
        self.rows
            .iter()
            .map(|row| places.iter().map(|&place| &row[place]).collect::<Vec<_>>())
            .collect::<HashSet<_>>()
            .len()
    }

    /// Respells the values of filters as the results spell them, and says which match nothing.
    pub(super) fn respell_filters(&self, plot: &mut PlotSpec) -> Vec<String> {
        let mut notes = Vec::new();
        for (column, values) in
            plot.filter.iter_mut().filter(|(column, _)| !self.is_numeric(column))
        {
            let known: BTreeSet<&str> = self.column(column).into_iter().collect();
            for value in values.iter_mut().filter(|value| !known.contains(value.as_str())) {
                match find_name(value, known.iter().copied()) {
                    Ok(index) => {
                        *value =
                            known.iter().nth(index).map(ToString::to_string).unwrap_or_default()
                    }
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

    /// The columns of a table that `plot` uses. Any that the table lacks come from the summary.
    pub(super) fn select(
        &self,
        folder: &Path,
        table: &str,
        plot: &mut PlotSpec,
    ) -> Result<Table, Error> {
        let path = match table {
            "summary" | "results" => folder.join(format!("{table}.csv")),
            _ => folder.join(format!("details/{table}.csv")),
        };
        // A detail table to which no point added a row has no file.
        let (header, rows) = path.exists().then(|| open(&path)).transpose()?.unzip();
        let header = header.unwrap_or_default();
        plot.keys.extend(place(&header, "replication").map(|_| "replication".to_owned()));
        let intervals = plot
            .y
            .iter()
            .flat_map(|y| [format!("{y}_low"), format!("{y}_high")])
            .filter(|end| header.contains(end));
        let lists = [&plot.y, &plot.series, &plot.panel, &plot.keys].into_iter().flatten();
        let used = [&plot.x]
            .into_iter()
            .chain(lists)
            .chain(&plot.value)
            .chain(plot.filter.iter().map(|(column, _)| column));
        let mut names: Vec<String> = used.cloned().chain(intervals).collect();
        names.sort();
        names.dedup();
        let places: Vec<_> =
            names.iter().map(|name| (place(&header, name), place(&self.header, name))).collect();
        // Rows that a filter would drop are dropped here already: a detail table can be long.
        let filters = plot.filter.iter().filter_map(|(column, values)| {
            Some((names.iter().position(|name| name == column)?, values))
        });
        let filters: Vec<_> = filters.collect();
        let same = |a: &str, b: &str| a == b || a.parse::<f64>().is_ok_and(|a| b.parse() == Ok(a));
        let mut selected = Table::new(names);
        for row in rows.into_iter().flatten() {
            let row = row.map_err(Error::at(&path))?;
            let point = row[0].parse().ok().and_then(|point: usize| self.rows.get(point));
            let cell = |&(own, shared): &(Option<usize>, Option<usize>)| {
                own.and_then(|place| row.get(place)).or_else(|| point?.get(shared?))
            };
            let cells: Vec<&str> =
                places.iter().map(|place| unguard(cell(place).unwrap_or(""))).collect();
            if filters
                .iter()
                .all(|(place, values)| values.iter().any(|value| same(cells[*place], value)))
            {
                selected
                    .push(&cells)
                    .map_err(|error| Error::at(&path)(std::io::Error::other(error)))?;
            }
        }
        Ok(selected)
    }
}
