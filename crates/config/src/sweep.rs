//! The points of an experiment, in order, and the columns that tell them apart.
//!
//! Points are never listed. The settings of a point are worked out from its number, as the digits of
//! a number whose places are the axes.

use std::collections::{HashMap, HashSet};

use cubenet_table::Cell;
use serde_json::json;

use crate::expand::{Axis, Expander, check_rows, choose};
use crate::names::same_name;
use crate::range::least_count;
use crate::raw::{Entry, Raw, Shape};
use crate::{InputError, Origin, Parameter, Settings, Type, Value, sha256};

/// The keys of an experiment that belong to no point.
pub(crate) const RUN_KEYS: [&str; 5] = ["kind", "name", "replications", "case", "plot"];
/// A longer value is cut short in the tables. The manifest has it whole.
const MAX_CELL: usize = 120;
const KIND: &str = ".kind";

/// Settings that are swept together.
#[derive(Debug)]
pub(crate) struct Case {
    /// `None` if the experiment has no `[[case]]`.
    pub(crate) name: Option<String>,
    pub(crate) axes: Vec<Axis>,
    /// The index of its first point.
    first: u64,
    /// The cells that all its points have.
    fixed: Vec<Cell>,
}

/// Every combination of settings that an experiment asks for. Each is a point, numbered from 0.
#[derive(Debug)]
pub struct Sweep {
    pub(crate) cases: Vec<Case>,
    /// The number of points.
    pub points: u64,
    /// The parameter columns of the results.
    pub columns: Vec<String>,
    /// Those of them that differ between points.
    pub keys: Vec<String>,
    /// The keys and labels that stand for several values, such as two files of one name.
    ambiguous: HashSet<(String, String)>,
}

impl Sweep {
    /// `changes` come from `--set`, and win over the file and over every case.
    pub(crate) fn new(
        expander: &mut Expander,
        mut base: Vec<Entry>,
        changes: &[Entry],
        declared: &[Parameter],
        replications: u64,
        file: &Origin,
    ) -> Result<Self, InputError> {
        let tables = match Entry::take(&mut base, "case") {
            None => vec![None],
            Some(Entry { value: Raw { shape: Shape::List(items), .. }, .. })
                if !items.is_empty() =>
            {
                items.into_iter().map(Some).collect()
            }
            Some(Entry { value, .. }) => vec![Some(value)],
        };
        let (mut cases, mut points) = (Vec::new(), 0u64);
        for (number, table) in tables.into_iter().enumerate() {
            let mut entries = base.clone();
            let name = table
                .as_ref()
                .map(|table| overlay(expander, &mut entries, table, number))
                .transpose()?;
            changes.iter().for_each(|change| change.clone().set_in(&mut entries));
            let origin = table.as_ref().map_or(file, |table| &table.origin);
            let counts =
                || entries.iter().map(|entry| (least_count(&entry.value), &entry.value.origin));
            let longest = counts().max_by_key(|(count, _)| *count).filter(|(count, _)| *count > 1);
            let check = |more: u64| {
                check_rows(
                    more.saturating_add(points),
                    replications,
                    longest.map_or(origin, |(_, origin)| origin),
                )
            };
            check(counts().map(|(count, _)| count).fold(1, u64::saturating_mul))?;
            let axes = expander.axes(&entries, declared, &RUN_KEYS, origin)?;
            let count = Axis::combinations(&axes, origin)?;
            check(count)?;
            cases.push(Case { name, axes, first: points, fixed: Vec::new() });
            points += count;
        }
        let mut sweep = Self {
            ambiguous: ambiguous(&cases),
            cases,
            points,
            columns: Vec::new(),
            keys: Vec::new(),
        };
        sweep.find_columns(declared);
        for at in 0..sweep.cases.len() {
            let (case, mut cells) = (&sweep.cases[at], vec![Cell::Empty; sweep.columns.len()]);
            for axis in case.axes.iter().filter(|axis| axis.values.len() == 1) {
                sweep.fill(&mut cells, &axis.key, &axis.values[0].0);
            }
            if let Some(name) = &case.name {
                cells[0] = name.as_str().into();
            }
            sweep.cases[at].fixed = cells;
        }
        Ok(sweep)
    }

    fn find_columns(&mut self, declared: &[Parameter]) {
        for parameter in declared {
            let mut cells = Vec::new();
            for case in &self.cases {
                match case.axes.iter().find(|axis| &*axis.key == parameter.name) {
                    Some(axis) => cells.extend(
                        axis.values.iter().map(|(value, _)| self.flatten(parameter.name, value)),
                    ),
                    None => cells.push(Vec::new()),
                }
            }
            let mut names = vec![parameter.name.to_owned()];
            for (name, _) in cells.iter().flatten() {
                if !names.contains(name) {
                    names.push(name.clone());
                }
            }
            let varies = |name: &&String| {
                let values = cells.iter().map(|row| {
                    row.iter().find(|(column, _)| column == *name).map(|(_, cell)| cell.to_string())
                });
                values.collect::<HashSet<_>>().len() > 1
            };
            // The kind earns a column where it alone tells `topology.m` of one network from another's.
            let kinds: Vec<String> =
                names.iter().filter(|name| name.ends_with(KIND)).cloned().collect();
            for kind in kinds {
                let parent = &kind[..=kind.len() - KIND.len()];
                if !varies(&&kind)
                    || !names.iter().any(|name| *name != kind && name.starts_with(parent))
                {
                    names.retain(|name| *name != kind);
                }
            }
            self.keys.extend(names.iter().filter(varies).cloned());
            self.columns.extend(names);
        }
        // Unnamed cases come last, so that a legend prefers the settings themselves.
        let unnamed = self
            .cases
            .iter()
            .enumerate()
            .all(|(number, case)| case.name == Some((number + 1).to_string()));
        if self.cases[0].name.is_some() {
            self.columns.insert(0, "case".to_owned());
        }
        if self.cases.len() > 1 {
            self.keys.insert(if unnamed { self.keys.len() } else { 0 }, "case".to_owned());
        }
    }

    /// The values that a key takes in any case, each with its place unless it is the default.
    pub fn values(&self, key: &str) -> impl Iterator<Item = &(Value, Option<Origin>)> {
        let axes = self.cases.iter().flat_map(|case| &case.axes);
        axes.filter(move |axis| &*axis.key == key).flat_map(|axis| &axis.values)
    }

    /// Whether there are several cases, and none of them sweeps a key.
    pub fn is_set_by_cases(&self, key: &str) -> bool {
        let mut axes = self.cases.iter().flat_map(|case| &case.axes);
        self.cases.len() > 1 && axes.all(|axis| &*axis.key != key || axis.values.len() == 1)
    }

    /// Each case with its name and the values of each key, for a manifest.
    pub fn to_json(&self) -> Vec<serde_json::Value> {
        let values = |axis: &Axis| {
            json!(Vec::from_iter(axis.values.iter().map(|(value, _)| value.to_json())))
        };
        let case = |case: &Case| {
            let axes = case.axes.iter().map(|axis| (&*axis.key, values(axis)));
            json!({ "name": case.name, "sweep": axes.collect::<serde_json::Value>() })
        };
        self.cases.iter().map(case).collect()
    }

    fn flatten(&self, key: &str, value: &Value) -> Vec<(String, Cell)> {
        let mut cells = flatten(key, value);
        if !self.ambiguous.is_empty()
            && self.ambiguous.contains(&(key.to_owned(), value.to_string()))
        {
            let hash = sha256(value.identity().as_bytes());
            cells[0].1 = format!("{} #{}", cells[0].1, &hash[..8]).into();
        }
        cells
    }

    fn case(&self, index: u64) -> &Case {
        &self.cases[self.cases.partition_point(|case| case.first <= index) - 1]
    }

    /// The settings of a point.
    pub fn settings(&self, index: u64) -> Settings {
        let case = self.case(index);
        choose(&case.axes, index - case.first)
    }

    /// A point's cell for each of [`columns`](Self::columns).
    pub fn cells(&self, index: u64) -> Vec<Cell> {
        let case = self.case(index);
        let (mut cells, mut rest) = (case.fixed.clone(), index - case.first);
        for axis in case.axes.iter().rev().filter(|axis| axis.values.len() > 1) {
            let count = axis.values.len() as u64;
            self.fill(&mut cells, &axis.key, &axis.values[(rest % count) as usize].0);
            rest /= count;
        }
        cells
    }

    fn fill(&self, cells: &mut [Cell], key: &str, value: &Value) {
        for (column, cell) in self.flatten(key, value) {
            if let Some(place) = self.columns.iter().position(|name| *name == column) {
                cells[place] = cell;
            }
        }
    }
}

fn ambiguous(cases: &[Case]) -> HashSet<(String, String)> {
    let (mut first, mut found) = (HashMap::new(), HashSet::new());
    for axis in cases.iter().flat_map(|case| &case.axes) {
        let values = axis.values.iter().map(|(value, _)| value);
        for value in values.filter(|value| !matches!(value, Value::Integer(_) | Value::Real(_))) {
            let (label, identity) = ((axis.key.to_string(), value.to_string()), value.identity());
            if *first.entry(label.clone()).or_insert_with(|| identity.clone()) != identity {
                found.insert(label);
            }
        }
    }
    found
}

/// Whether a key is one such as `topology.m`, which says nothing that `topology` does not.
pub fn is_part(key: &str) -> bool {
    key.contains('.')
}

/// Lays a `[[case]]` over the file's own keys, and gives its name.
fn overlay(
    expander: &mut Expander,
    entries: &mut Vec<Entry>,
    table: &Raw,
    number: usize,
) -> Result<String, InputError> {
    let Shape::Table(own) = &table.shape else {
        return Err(table
            .origin
            .error(format!("a case cannot be {}", table.describe()))
            .help("write a [[case]] table for each"));
    };
    let mut own = own.clone();
    let name = Entry::take(&mut own, "name")
        .map(|entry| expander.single("name", &Type::Text, &entry.value))
        .transpose()?;
    for (index, entry) in own.iter().enumerate() {
        if RUN_KEYS.iter().any(|key| same_name(key, &entry.key)) {
            return Err(entry
                .origin
                .error(format!("`{}` cannot differ between cases", entry.key))
                .help("move it above the first [[case]]"));
        }
        if own[..index].iter().any(|earlier| same_name(&earlier.key, &entry.key)) {
            return Err(entry.origin.error(format!("`{}` is set twice", entry.key)));
        }
        entry.clone().set_in(entries);
    }
    Ok(name.map_or((number + 1).to_string(), |name| name.to_string()))
}

/// The cell of a value, and a cell such as `topology.m` for each number or choice given inside it.
fn flatten(key: &str, value: &Value) -> Vec<(String, Cell)> {
    let mut text = value.to_string();
    if text.len() > MAX_CELL {
        text = format!(
            "{}... #{}",
            &text[..text.floor_char_boundary(MAX_CELL / 2)],
            &sha256(text.as_bytes())[..8]
        );
    }
    let cell = match *value {
        Value::Bool(flag) => flag.into(),
        Value::Integer(number) => u64::try_from(number).map_or((number as f64).into(), Cell::from),
        Value::Real(number) if number.to_string() == text => number.into(),
        _ => text.into(),
    };
    let mut cells = vec![(key.to_owned(), cell)];
    let inner = match value {
        Value::Plugin(plugin) => {
            cells.push((format!("{key}{KIND}"), plugin.name.as_str().into()));
            &plugin.settings
        }
        Value::Table(table) => table,
        _ => return cells,
    };
    for (name, value) in inner.iter().filter(|(name, value)| {
        *name != "name" && inner.is_given(name) && !matches!(value, Value::List(_))
    }) {
        cells.extend(flatten(&format!("{key}.{name}"), value));
    }
    cells
}
