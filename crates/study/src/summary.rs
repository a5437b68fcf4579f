//! The summary of a study, with a typed row for each point. Kinds of experiment choose their default
//! figures from it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use cubenet_config::{find_name, is_part};
use cubenet_plot::same_cell;
use cubenet_table::{Cell, Table};

use crate::{Content, Outline};

/// For each column, the values to keep.
pub type Filter = [(String, Vec<String>)];

/// The table `summary`, from which an experiment kind chooses its default figures.
#[derive(Debug)]
pub struct Summary {
    /// In order of `point`.
    table: Table,
    swept: Vec<String>,
    /// For each column that lists tables, the short label of each point.
    labels: HashMap<String, OnceLock<Vec<String>>>,
}

/// The place of a column. A measure's own name stands for its mean.
pub fn place(header: &[String], name: &str) -> Option<usize> {
    let find = |name: &str| header.iter().position(|column| column == name);
    find(&format!("{name}_mean")).or_else(|| find(name))
}

impl Summary {
    /// Takes the table `summary` of a study with this outline.
    pub fn new(table: Table, outline: &Outline) -> Self {
        let lists = outline.columns.iter().filter(|(_, it)| it.content == Content::Tables);
        let labels = lists.map(|(name, _)| (name.clone(), OnceLock::new())).collect();
        Self { table, swept: outline.swept.clone(), labels }
    }

    /// All its rows.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The number of points.
    pub fn points(&self) -> usize {
        self.table.rows()
    }

    fn at(&self, point: usize, place: Option<usize>) -> &str {
        place.map_or("", |place| self.table.text(point, place).trim())
    }

    /// One cell as it prints; empty if there is none.
    pub fn text(&self, point: usize, name: &str) -> &str {
        self.at(point, place(self.table.columns(), name))
    }

    /// The swept settings of a point, in words.
    pub fn describe(&self, point: usize) -> String {
        describe(self.swept.iter().map(|key| (key.as_str(), self.label(point, key))))
    }

    /// As [`text`](Self::text), for people: `[[task]]` tables become `list 1 (2 tasks)` and so on.
    pub fn label(&self, point: usize, name: &str) -> &str {
        let Some(labels) = self.labels.get(name) else { return self.text(point, name) };
        let labels = labels.get_or_init(|| short_labels(name, self.column(name).into_iter()));
        labels.get(point).map_or("", String::as_str)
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

    /// As [`column`](Self::column), but with the types of the cells.
    pub fn cells(&self, name: &str) -> Vec<Cell> {
        let place = place(self.table.columns(), name);
        let cell = |point| place.map_or(Cell::Empty, |place| self.table.cell(point, place));
        (0..self.points()).map(cell).collect()
    }

    /// For each point, its number in a column, if it has one.
    pub fn numbers(&self, name: &str) -> Vec<Option<f64>> {
        self.cells(name).iter().map(Cell::number).collect()
    }

    /// For each point, whether a setting is true.
    pub fn flags(&self, name: &str) -> Vec<bool> {
        self.cells(name).into_iter().map(|cell| cell == Cell::Bool(true)).collect()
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
    pub fn respell(&self, filter: &mut Filter) -> Vec<String> {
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
        place(self.table.columns(), name).is_none_or(|at| self.table.column_type(at).is_numeric())
    }
}

/// Swept settings in words.
pub fn describe<'a>(settings: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let telling = settings.filter(|(key, cell)| !is_part(key) && !cell.is_empty());
    telling.map(|(key, cell)| format!("{key} = {cell}")).collect::<Vec<_>>().join(", ")
}

/// For the cells of a key that lists tables, `list 1 (2 tasks)` and so on.
pub(crate) fn short_labels<'a>(key: &str, cells: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut numbers = HashMap::new();
    let label = |cell: &'a str| {
        let next = numbers.len() + 1;
        let mut list = || format!("list {}", numbers.entry(cell).or_insert(next));
        match cell.matches('{').count() {
            0 => String::from(cell),
            _ if !cell.ends_with(']') => list(),
            1 => format!("{} (1 {key})", list()),
            tables => format!("{} ({tables} {key}s)", list()),
        }
    };
    cells.map(label).collect()
}
