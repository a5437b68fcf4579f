//! From what was written to the checked values that it sweeps. Each key becomes an axis of values,
//! and a table or a plugin that holds a sweep becomes one value for each combination.

mod plugins;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use crate::names::find_name;
use crate::range::{self, MAX_POINTS};
use crate::raw::{Entry, Raw, Shape};
use crate::scalar::{self, wrong_type};
use crate::{Catalog, InputError, InputFile, Origin, Parameter, Settings, Type, Value};

/// A key with all the values that it takes.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(crate) key: Arc<str>,
    /// Its place among the declared parameters.
    place: usize,
    /// A default has no origin.
    pub(crate) values: Vec<(Value, Option<Origin>)>,
}

/// Combination number `index` of some axes, of which the last changes fastest.
pub(crate) fn choose(axes: &[Axis], mut index: u64) -> Settings {
    let mut chosen = Vec::with_capacity(axes.len());
    for axis in axes.iter().rev() {
        let count = axis.values.len() as u64;
        chosen.push((axis, &axis.values[(index % count) as usize]));
        index /= count;
    }
    chosen.sort_by_key(|(axis, _)| axis.place);
    Settings {
        entries: chosen
            .into_iter()
            .map(|(axis, (value, origin))| (axis.key.clone(), value.clone(), origin.clone()))
            .collect(),
    }
}

impl Axis {
    /// The number of combinations of some axes.
    pub(crate) fn combinations(axes: &[Axis], origin: &Origin) -> Result<u64, InputError> {
        let count =
            axes.iter().fold(1u64, |count, axis| count.saturating_mul(axis.values.len() as u64));
        let longest = axes
            .iter()
            .max_by_key(|axis| axis.values.len())
            .and_then(|axis| axis.values[0].1.as_ref());
        check_rows(count, 1, longest.unwrap_or(origin)).map(|()| count)
    }
}

/// Fails if a sweep is past [`MAX_POINTS`].
pub(crate) fn check_rows(
    points: u64,
    replications: u64,
    origin: &Origin,
) -> Result<(), InputError> {
    if points.saturating_mul(replications) <= MAX_POINTS {
        return Ok(());
    }
    let times = if replications > 1 {
        format!(" times {replications} replications")
    } else {
        String::new()
    };
    Err(origin
        .error(format!(
            "the sweep has at least {points} points{times}, and the limit is {MAX_POINTS} rows"
        ))
        .help("shorten the lists, pair settings with [[case]], or split the experiment"))
}

/// Checks input against a catalog, and notes the files that it reads.
pub(crate) struct Expander<'a> {
    catalog: &'a Catalog,
    pub(crate) files: BTreeSet<InputFile>,
}

impl<'a> Expander<'a> {
    pub(crate) fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, files: BTreeSet::new() }
    }

    /// An axis for each entry, in the order written, then one for each default.
    ///
    /// `also` lists keys that the caller has taken out already, so that they can be suggested.
    pub(crate) fn axes(
        &mut self,
        entries: &[Entry],
        declared: &[Parameter],
        also: &[&str],
        table: &Origin,
    ) -> Result<Vec<Axis>, InputError> {
        let mut axes: Vec<Axis> = Vec::new();
        for Entry { key, origin, value } in entries {
            let known = declared.iter().map(|parameter| parameter.name).chain(also.iter().copied());
            let place = find_name(key, known)
                .map_err(|advice| origin.error(format!("unknown key `{key}`")).help(advice))?;
            let parameter =
                declared.get(place).filter(|_| axes.iter().all(|axis| axis.place != place));
            let parameter =
                parameter.ok_or_else(|| origin.error(format!("`{key}` is set twice")))?;
            axes.push(self.axis(parameter.name, place, &parameter.takes, value)?);
            Axis::combinations(&axes, table)?;
        }
        for (place, parameter) in declared.iter().enumerate() {
            if axes.iter().any(|axis| axis.place == place) {
                continue;
            }
            if parameter.required {
                let help =
                    format!("add `{}`, {}: {}", parameter.name, parameter.takes, parameter.summary);
                return Err(table.error(format!("`{}` is missing", parameter.name)).help(help));
            }
            if let Some(default) = parameter.default {
                let mut axis =
                    self.axis(parameter.name, place, &parameter.takes, &Raw::text(default, table))?;
                axis.values.iter_mut().for_each(|(_, origin)| *origin = None);
                axes.push(axis);
            }
        }
        Ok(axes)
    }

    fn axis(
        &mut self,
        key: &str,
        place: usize,
        takes: &Type,
        raw: &Raw,
    ) -> Result<Axis, InputError> {
        let items = match &raw.shape {
            Shape::List(items) if !matches!(takes, Type::Nodes | Type::List(_)) => items.as_slice(),
            _ => std::slice::from_ref(raw),
        };
        let (mut values, mut seen) = (Vec::new(), HashSet::new());
        for item in items {
            let found = match &item.shape {
                Shape::Table(entries) if takes.is_numeric() => {
                    range::values(entries, &item.origin, takes)?
                        .map(|raw| scalar::check(key, takes, &raw))
                        .collect::<Result<_, _>>()?
                }
                _ => self.alternatives(key, takes, item)?,
            };
            for value in found {
                if !seen.insert((value.identity(), value.to_string())) {
                    return Err(item
                        .origin
                        .error(format!("`{key}` takes the value {value} twice"))
                        .help("to repeat a point, set `replications`"));
                }
                values.push((value, Some(item.origin.clone())));
            }
            if values.len() as u64 > MAX_POINTS {
                return Err(item.origin.error(format!(
                    "`{key}` takes more than {MAX_POINTS} values, which is the limit"
                )));
            }
        }
        if values.is_empty() {
            return Err(raw
                .origin
                .error(format!("`{key}` has no value to take"))
                .help(format!("write {takes}")));
        }
        Ok(Axis { key: key.into(), place, values })
    }

    /// The values of one item. A table or a plugin has several if it holds a sweep.
    fn alternatives(
        &mut self,
        key: &str,
        takes: &Type,
        raw: &Raw,
    ) -> Result<Vec<Value>, InputError> {
        let axes = match (takes, &raw.shape) {
            (Type::Plugin(role), _) => {
                return Ok(self
                    .plugins(*role, raw)?
                    .into_iter()
                    .map(|plugin| Value::Plugin(plugin.into()))
                    .collect());
            }
            (Type::File, Shape::Text(path)) => return Ok(vec![self.file(path, &raw.origin)?]),
            // A shorthand has only text, as in `columns=2,3`.
            (Type::List(item), Shape::Text(text)) if item.is_numeric() => {
                let numbers = text
                    .trim_matches(['[', ']'])
                    .split(',')
                    .map(|number| Raw::text(number, &raw.origin));
                let numbers = numbers.map(|number| scalar::check(key, item, &number));
                return Ok(vec![Value::List(numbers.collect::<Result<_, _>>()?)]);
            }
            (Type::List(item), shape) => {
                let items = if let Shape::List(items) = shape {
                    items.as_slice()
                } else {
                    std::slice::from_ref(raw)
                };
                return Ok(vec![Value::List(
                    items
                        .iter()
                        .map(|raw| self.single(key, item, raw))
                        .collect::<Result<_, _>>()?,
                )]);
            }
            (Type::Table(declared), Shape::Table(entries)) => {
                self.axes(entries, declared, &[], &raw.origin)?
            }
            (Type::Map(value), Shape::Table(entries)) => entries
                .iter()
                .enumerate()
                .map(|(place, entry)| self.axis(&entry.key, place, value, &entry.value))
                .collect::<Result<_, _>>()?,
            _ => return Ok(vec![scalar::check(key, takes, raw)?]),
        };
        Ok((0..Axis::combinations(&axes, &raw.origin)?)
            .map(|index| Value::Table(choose(&axes, index).into()))
            .collect())
    }

    /// One value, where a sweep has no meaning.
    pub(crate) fn single(
        &mut self,
        key: &str,
        takes: &Type,
        raw: &Raw,
    ) -> Result<Value, InputError> {
        let only = <[Value; 1]>::try_from(self.alternatives(key, takes, raw)?);
        only.map(|[value]| value).map_err(|_| {
            let error = match &raw.shape {
                Shape::Table(_) => {
                    raw.origin.error(format!("a key in this `{key}` has a list of values"))
                }
                _ => wrong_type(key, takes, raw),
            };
            error.help("nothing in here can be swept: give single values, or a `[[case]]` for each")
        })
    }

    fn file(&mut self, path: &str, origin: &Origin) -> Result<Value, InputError> {
        let path = origin.resolve(path);
        let file = InputFile::find(&path)
            .map_err(|error| origin.error(format!("cannot read {}: {error}", path.display())))?;
        self.files.insert(file.clone());
        Ok(Value::File(file.into()))
    }
}
