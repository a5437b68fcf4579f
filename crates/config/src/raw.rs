//! TOML as written, with the place of every key and value.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::names::same_name;
use crate::{InputError, Origin};

#[derive(Clone, Debug)]
pub(crate) struct Raw {
    pub(crate) shape: Shape,
    pub(crate) origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Bool(bool),
    Integer(i64),
    Real(f64),
    Text(String),
    List(Vec<Raw>),
    Table(Vec<Entry>),
    /// A plugin given by name or file, with parameters that `--set` changes.
    Amended(Box<Raw>, Vec<Entry>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) key: String,
    pub(crate) origin: Origin,
    pub(crate) value: Raw,
}

impl Raw {
    pub(crate) fn text(text: &str, origin: &Origin) -> Self {
        Self { shape: Shape::Text(text.to_owned()), origin: origin.clone() }
    }

    /// What a manifest stored of a TOML value.
    pub(crate) fn from_json(json: &serde_json::Value, origin: &Origin) -> Self {
        use serde_json::Value as Json;
        let shape = match json {
            Json::Array(items) => {
                Shape::List(items.iter().map(|item| Self::from_json(item, origin)).collect())
            }
            Json::Object(entries) => {
                let entry = |(key, value): (&String, _)| Entry {
                    key: key.clone(),
                    origin: origin.clone(),
                    value: Self::from_json(value, origin),
                };
                Shape::Table(entries.iter().map(entry).collect())
            }
            Json::String(text) => Shape::Text(text.clone()),
            // Every scalar type can be read from its text.
            _ => Shape::Text(json.to_string()),
        };
        Self { shape, origin: origin.clone() }
    }

    /// Reads `KEY=VALUE`. A value that is not TOML is taken as text, so names need no quotes.
    pub(crate) fn assignment(argument: &str) -> Result<Entry, InputError> {
        let whole = Origin::argument(argument);
        let (key, text) =
            argument.split_once('=').ok_or_else(|| whole.error("--set needs KEY=VALUE"))?;
        let offset = argument.len() - text.trim_start().len();
        let (text, origin) = (text.trim(), whole.at(offset..argument.len()));
        let bare_list = text
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
            .filter(|items| !items.contains(['"', '{', '[']));
        let value = match (DeValue::parse(text), bare_list) {
            (Ok(value), _) => convert(&value, &whole, offset)?,
            (Err(_), Some(items)) => Raw {
                shape: Shape::List(
                    items.split(',').map(|item| Raw::text(item.trim(), &origin)).collect(),
                ),
                origin,
            },
            (Err(_), None) => Raw::text(text, &origin),
        };
        Ok(Entry { key: key.trim().to_owned(), origin: whole.at(0..key.len()), value })
    }

    /// The value in words, for errors.
    pub(crate) fn describe(&self) -> String {
        match &self.shape {
            Shape::Bool(flag) => flag.to_string(),
            Shape::Integer(number) => number.to_string(),
            Shape::Real(number) => format!("{number:?}"),
            Shape::Text(text) => format!("`{}`", text.chars().take(80).collect::<String>()),
            Shape::List(_) => "a list".to_owned(),
            Shape::Table(_) | Shape::Amended(..) => "a table".to_owned(),
        }
    }

    fn amend(&mut self, change: Entry) {
        match &mut self.shape {
            Shape::Table(entries) => change.set_in(entries),
            Shape::Amended(_, changes) => changes.push(change),
            Shape::List(items) => items.iter_mut().for_each(|item| item.amend(change.clone())),
            _ => self.shape = Shape::Amended(Box::new(self.clone()), vec![change]),
        }
    }
}

impl Entry {
    /// The part of a dotted key before the first dot.
    pub(crate) fn head(&self) -> &str {
        self.key.split_once('.').map_or(&self.key, |(head, _)| head)
    }

    /// Replaces the entry of this key, or adds it. A dotted key reaches into a table or a plugin.
    pub(crate) fn set_in(self, entries: &mut Vec<Entry>) {
        let index = entries
            .iter()
            .position(|entry| same_name(&entry.key, self.head()))
            .unwrap_or_else(|| {
                let value = Raw { shape: Shape::Table(Vec::new()), origin: self.origin.clone() };
                entries.push(Entry {
                    key: self.head().to_owned(),
                    origin: self.origin.clone(),
                    value,
                });
                entries.len() - 1
            });
        match self.key.split_once('.') {
            // Keys are short, but a hostile one must not recurse without end.
            Some((_, rest)) if self.key.len() < 200 => {
                entries[index].value.amend(Entry { key: rest.to_owned(), ..self })
            }
            _ => entries[index] = self,
        }
    }

    /// Removes and returns the entry of a key.
    pub(crate) fn take(entries: &mut Vec<Entry>, key: &str) -> Option<Entry> {
        entries
            .iter()
            .position(|entry| same_name(&entry.key, key))
            .map(|index| entries.remove(index))
    }
}

/// The entries of the TOML text that `source` holds.
pub(crate) fn parse(source: &Origin) -> Result<Vec<Entry>, InputError> {
    let table = DeTable::parse(source.source_text()).map_err(|error| {
        let place = source.at(error.span().unwrap_or_default());
        place.error(format!("this is not valid TOML: {}", error.message()))
    })?;
    entries(table.get_ref(), source, 0)
}

fn entries(table: &DeTable, source: &Origin, offset: usize) -> Result<Vec<Entry>, InputError> {
    let mut sorted: Vec<_> = table.iter().collect();
    sorted.sort_by_key(|(key, _)| key.span().start);
    let entry = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| {
        let origin = source.at(key.span().start + offset..key.span().end + offset);
        Ok(Entry { key: key.get_ref().to_string(), origin, value: convert(value, source, offset)? })
    };
    sorted.into_iter().map(entry).collect()
}

fn convert(value: &Spanned<DeValue>, source: &Origin, offset: usize) -> Result<Raw, InputError> {
    let origin = source.at(value.span().start + offset..value.span().end + offset);
    let too_large = || origin.error("this number is too large");
    let shape = match value.get_ref() {
        DeValue::Boolean(flag) => Shape::Bool(*flag),
        DeValue::Integer(number) => Shape::Integer(
            i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| too_large())?,
        ),
        DeValue::Float(number) => Shape::Real(number.as_str().parse().map_err(|_| too_large())?),
        DeValue::String(text) => Shape::Text(text.to_string()),
        DeValue::Datetime(date) => Shape::Text(date.to_string()),
        DeValue::Array(items) => Shape::List(
            items.iter().map(|item| convert(item, source, offset)).collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => Shape::Table(entries(table, source, offset)?),
    };
    Ok(Raw { shape, origin })
}
