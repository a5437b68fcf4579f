//! The schema of a study's tables: their columns, and what each means. It is known before the study runs, and
//! figures are checked against it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cubenet_config::{Design, Parameter, Quantity, Type};
use serde::{Deserialize, Serialize};

use crate::{Column, Content, DetailTable, Meaning};

/// The tables of a study, without their rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outline {
    /// The name of the kind of experiment.
    #[serde(skip)]
    pub kind: String,
    /// The columns that hold settings.
    pub parameters: Vec<String>,
    /// Those of them that differ between points.
    pub swept: Vec<String>,
    /// The measures that a short table shows.
    pub headline: Vec<String>,
    /// What each setting and measure means.
    pub columns: BTreeMap<String, Meaning>,
    /// The header of each table by its name. `results` has a row for each replication, `summary` one
    /// for each point, and any others hold details.
    pub tables: BTreeMap<String, Vec<String>>,
}

/// What the summary adds to the name of a measure, for each of its columns.
pub const STATISTICS: [&str; 4] = ["_count", "_mean", "_low", "_high"];

fn names<'a>(names: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    names.iter().map(|&name| name.to_owned())
}

fn of_key(design: &Design, key: &Parameter) -> Meaning {
    let content = match &key.takes {
        Type::List(item) if matches!(**item, Type::Table(_)) => Content::Tables,
        _ if design.sweep.is_set_by_cases(key.name) => Content::SettingOfCase,
        _ => Content::Setting,
    };
    let unit = match key.takes {
        Type::Quantity(Quantity::Bytes) => "bytes",
        Type::Quantity(Quantity::Bandwidth) => "bytes/s",
        Type::Quantity(Quantity::Time) => "seconds",
        _ => "",
    };
    Meaning { unit: unit.to_owned(), ..Meaning::of(content, key.summary) }
}

impl Outline {
    pub(crate) fn new(design: &Design, measures: &[Column], details: &[DetailTable]) -> Self {
        let (parameters, swept) = (design.sweep.columns.clone(), design.sweep.keys.clone());
        let row = || names(&["point", "replication"]);
        let own = measures.iter().map(|column| column.name.to_owned());
        // A measure takes the place of a key of its name.
        let results = row()
            .chain(parameters.iter().filter(|key| own.clone().all(|it| it != **key)).cloned())
            .chain(names(&["status", "reason"]))
            .chain(own.clone())
            .chain(names(&["note"]));
        let statistics = measures.iter().flat_map(|column| {
            let suffixes: &[&str] = if column.is_numeric() { &STATISTICS } else { &[""] };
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
        let of_keys = design.kind.parameters.iter().map(|key| (key.name, of_key(design, key)));
        let of_measures = measures.iter().map(|column| (column.name, column.meaning.clone()));
        let columns = Self::own_columns().into_iter().chain(of_keys).chain(of_measures);
        let headline = measures.iter().filter(|column| column.headline);
        Self {
            kind: design.kind.name.to_owned(),
            headline: headline.map(|column| column.name.to_owned()).collect(),
            columns: columns.map(|(name, meaning)| (name.to_owned(), meaning)).collect(),
            tables: tables.map(|(name, header)| (name.to_owned(), header)).collect(),
            parameters,
            swept,
        }
    }

    /// The columns that every study has, beside its settings and measures.
    pub fn own_columns() -> [(&'static str, Meaning); 3] {
        let status =
            "ok, refused by the allocator, skipped or failed; + joins those of the replications";
        [
            Column::text("point", "the number of this combination of settings"),
            Column::text("status", status).usually("ok"),
            Column::text("served", "the share of replications that were not refused").usually("1"),
        ]
        .map(|column| (column.name, column.meaning))
    }

    /// What a column means. One that was not declared means nothing special.
    pub fn meaning(&self, name: &str) -> &Meaning {
        static PLAIN: LazyLock<Meaning> = LazyLock::new(Meaning::default);
        self.columns.get(name).unwrap_or(&PLAIN)
    }

    /// The first column of `results` whose meaning passes a test.
    pub fn find(&self, test: impl Fn(&Meaning) -> bool) -> Option<&String> {
        self.header("results").iter().find(|name| test(self.meaning(name)))
    }

    /// Whether a column is a measure with a mean.
    pub fn is_number(&self, name: &str) -> bool {
        self.meaning(name).content == Content::Number
    }

    /// Adds a column of numbers to the ends of `results` and `summary`.
    pub(crate) fn add_measure(&mut self, name: &str, meaning: Meaning) {
        self.tables.entry("results".to_owned()).or_default().push(name.to_owned());
        let statistics = STATISTICS.map(|suffix| format!("{name}{suffix}"));
        self.tables.entry("summary".to_owned()).or_default().extend(statistics);
        self.columns.insert(name.to_owned(), meaning);
        self.headline.push(name.to_owned());
    }

    /// The header of a table; empty if there is no such table.
    pub fn header(&self, table: &str) -> &[String] {
        self.tables.get(table).map_or(&[], Vec::as_slice)
    }
}
