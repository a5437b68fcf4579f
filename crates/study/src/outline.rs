//! The names and columns of a study's tables. They are known before it runs, and figures are checked
//! against them.

use std::collections::BTreeMap;

use cubenet_config::Design;

use crate::{Column, DetailTable};

/// The tables of a study, without their rows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    /// The name of the kind of experiment.
    pub kind: String,
    /// The columns that hold settings.
    pub parameters: Vec<String>,
    /// Those of them that differ between points.
    pub swept: Vec<String>,
    /// The measures that a short table shows.
    pub headline: Vec<String>,
    /// What each setting and measure means.
    pub help: BTreeMap<String, String>,
    /// The [unit](Column::unit) of each measure that has one.
    pub units: BTreeMap<String, String>,
    /// The [qualifier](Column::qualifier) of each measure that has one.
    pub qualifiers: BTreeMap<String, String>,
    /// The measures that are [rough](Column::is_rough).
    pub rough: Vec<String>,
    /// The header of each table by its name. `results` has a row for each replication, `summary` one
    /// for each point, and any others hold details.
    pub tables: BTreeMap<String, Vec<String>>,
}

/// What the summary adds to the name of a measure, for each of its columns.
pub const STATISTICS: [&str; 4] = ["_count", "_mean", "_low", "_high"];

fn names<'a>(names: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    names.iter().map(|&name| name.to_owned())
}

impl Outline {
    pub(crate) fn new(design: &Design, measures: &[Column], details: &[DetailTable]) -> Self {
        let (parameters, swept) = (design.sweep.columns.clone(), design.sweep.keys.clone());
        let row = || names(&["point", "replication"]);
        let own = measures.iter().map(|column| column.name.to_owned());
        let results = row()
            .chain(parameters.clone())
            .chain(names(&["status", "reason"]))
            .chain(own)
            .chain(names(&["note"]));
        let statistics = measures.iter().flat_map(|column| {
            let suffixes: &[&str] = if column.numeric { &STATISTICS } else { &[""] };
            suffixes.iter().map(|suffix| format!("{}{suffix}", column.name))
        });
        let summary = names(&["point"])
            .chain(parameters.clone())
            .chain(names(&["status", "replications", "served"]))
            .chain(statistics);
        let details = details.iter().map(|table| {
            (table.name, row().chain(swept.clone()).chain(names(table.columns)).collect())
        });
        let tables =
            details.chain([("summary", summary.collect()), ("results", results.collect())]);
        let of_keys = design.kind.parameters.iter().map(|key| (key.name, key.summary));
        let help = of_keys.chain(measures.iter().map(|column| (column.name, column.summary)));
        let units = measures
            .iter()
            .map(|column| (column.name, column.unit))
            .filter(|(_, unit)| !unit.is_empty());
        let owned = |(name, text): (&str, &str)| (name.to_owned(), text.to_owned());
        Self {
            help: help.map(owned).collect(),
            units: units.map(owned).collect(),
            qualifiers: measures
                .iter()
                .filter_map(|it| Some((it.name, it.qualifier?)))
                .map(owned)
                .collect(),
            rough: measures.iter().filter(|it| it.is_rough).map(|it| it.name.to_owned()).collect(),
            kind: design.kind.name.to_owned(),
            headline: measures
                .iter()
                .filter(|column| column.headline)
                .map(|column| column.name.to_owned())
                .collect(),
            tables: tables.map(|(name, header)| (name.to_owned(), header)).collect(),
            parameters,
            swept,
        }
    }

    /// Adds a column of numbers to the ends of `results` and `summary`.
    pub fn add_measure(&mut self, name: &str) {
        self.tables.entry("results".to_owned()).or_default().push(name.to_owned());
        let statistics = STATISTICS.map(|suffix| format!("{name}{suffix}"));
        self.tables.entry("summary".to_owned()).or_default().extend(statistics);
    }

    /// The header of a table; empty if there is no such table.
    pub fn header(&self, table: &str) -> &[String] {
        self.tables.get(table).map_or(&[], Vec::as_slice)
    }
}
