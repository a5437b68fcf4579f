//! Checked values, as plugins see them. Each remembers where it was written, for later errors.

use std::fmt;
use std::sync::Arc;

use serde_json::json;

use crate::{InputFile, Origin, SettingError};

/// A value that suits its [`Type`](crate::Type).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// A finite number.
    Real(f64),
    /// Text, a choice in its declared spelling, or a list of nodes.
    Text(Arc<str>),
    /// An input file.
    File(Arc<InputFile>),
    /// A list.
    List(Arc<[Value]>),
    /// A table.
    Table(Arc<Settings>),
    /// An entry of the registry with its own settings.
    Plugin(Arc<Plugin>),
}

/// A choice from the registry.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plugin {
    /// The name under which it is registered.
    pub name: String,
    /// Its parameters, defaults included.
    pub settings: Settings,
    /// What results and figures call it.
    pub label: String,
    /// What they call it whatever its parameters: its given name, its file, or its kind.
    pub family: String,
    /// The hash of the TOML file that defines it, if one does.
    pub(crate) file: Option<String>,
}

impl Plugin {
    /// Whether a file defines it, or one of its keys names a file.
    pub fn reads_files(&self) -> bool {
        let mut reads = self.file.is_some();
        self.settings.given(&mut |_| {
            reads = true;
            String::new()
        });
        reads
    }

    /// Equal for two choices exactly when they behave alike, whatever they are called.
    pub fn identity(&self) -> String {
        let parameters = self.settings.iter().filter(|(key, _)| *key != "name");
        let parameters: Vec<String> =
            parameters.map(|(key, value)| format!("{key}={}", value.identity())).collect();
        format!("{}({})", self.name, parameters.join(","))
    }
}

impl Value {
    /// Equal for two values exactly when they behave alike. A file counts by its content.
    pub fn identity(&self) -> String {
        let join = |parts: Vec<String>| format!("[{}]", parts.join(","));
        match self {
            Self::Text(text) => format!("{text:?}"),
            Self::File(file) => file.sha256.clone(),
            Self::List(items) => join(items.iter().map(Self::identity).collect()),
            Self::Table(table) => join(
                table.iter().map(|(key, value)| format!("{key:?}={}", value.identity())).collect(),
            ),
            Self::Plugin(plugin) => plugin.identity(),
            _ => self.to_string(),
        }
    }

    /// An input file within the value that is no longer what was hashed.
    pub fn changed_file(&self) -> Option<&InputFile> {
        match self {
            Self::File(file) => file.has_changed().then_some(file),
            Self::List(items) => items.iter().find_map(Self::changed_file),
            Self::Table(table) => table.changed_file(),
            Self::Plugin(plugin) => plugin.settings.changed_file(),
            _ => None,
        }
    }

    fn given(&self, path: &mut dyn FnMut(&InputFile) -> String) -> serde_json::Value {
        match self {
            Self::File(file) => json!(path(file)),
            Self::List(items) => items.iter().map(|item| item.given(path)).collect(),
            Self::Table(table) => table.given(path),
            _ => self.to_json(),
        }
    }

    /// The value for a manifest. A file is its name, and a plugin is a table with a `kind`.
    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Bool(flag) => json!(flag),
            Self::Integer(number) => json!(number),
            Self::Real(number) => json!(number),
            Self::Text(_) | Self::File(_) => json!(self.to_string()),
            Self::List(items) => items.iter().map(Self::to_json).collect(),
            Self::Table(table) => table.iter().map(|(key, value)| (key, value.to_json())).collect(),
            Self::Plugin(plugin) => {
                let parameters = plugin.settings.iter().map(|(key, value)| (key, value.to_json()));
                [("kind", json!(plugin.name))].into_iter().chain(parameters).collect()
            }
        }
    }
}

/// The value as a cell of the results.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let join = |parts: Vec<String>| parts.join(" ");
        match self {
            Self::Bool(flag) => flag.fmt(f),
            Self::Integer(number) => number.fmt(f),
            Self::Real(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::File(file) => file.name().fmt(f),
            Self::List(items) => {
                write!(f, "[{}]", join(items.iter().map(Self::to_string).collect()))
            }
            Self::Table(table) => write!(
                f,
                "{{{}}}",
                join(table.iter().map(|(key, value)| format!("{key}={value}")).collect())
            ),
            Self::Plugin(plugin) => plugin.label.fmt(f),
        }
    }
}

/// One value for each key that is set or has a default, in the order of declaration.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// A default has no origin.
    pub(crate) entries: Vec<(Arc<str>, Value, Option<Origin>)>,
}

impl Settings {
    /// The keys with their values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().map(|(key, value, _)| (&**key, value))
    }

    /// The value of a key, whatever its type.
    pub fn value(&self, key: &str) -> Option<&Value> {
        self.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    /// The value of a key that may be absent.
    pub fn optional<'a, T: FromValue<'a>>(&'a self, key: &str) -> Result<Option<T>, SettingError> {
        let wrong = |value| SettingError::Unfit {
            reason: format!("`{key}` cannot be {value} here"),
            key: Some(key.to_owned()),
        };
        self.value(key).map(|value| T::from_value(value).ok_or_else(|| wrong(value))).transpose()
    }

    /// The value of a key that must be present.
    pub fn get<'a, T: FromValue<'a>>(&'a self, key: &str) -> Result<T, SettingError> {
        self.optional(key)?
            .ok_or_else(|| SettingError::Unfit { reason: format!("`{key}` is missing"), key: None })
    }

    /// Whether the user wrote the key, as opposed to leaving it at its default.
    pub fn is_given(&self, key: &str) -> bool {
        self.origin(key).is_some()
    }

    /// The keys that the user wrote, as JSON. `path` says what stands for each file.
    pub fn given(&self, path: &mut dyn FnMut(&InputFile) -> String) -> serde_json::Value {
        let entries = self.iter().filter(|(key, _)| self.is_given(key));
        serde_json::Value::Object(
            entries.map(|(key, it)| (key.to_owned(), it.given(path))).collect(),
        )
    }

    fn changed_file(&self) -> Option<&InputFile> {
        self.iter().find_map(|(_, value)| value.changed_file())
    }

    /// Where a key was set. `task.2.sources` reaches into lists, tables and plugins.
    pub fn origin(&self, path: &str) -> Option<&Origin> {
        let (key, rest) = path.split_once('.').unwrap_or((path, ""));
        let (_, value, origin) = self.entries.iter().find(|(name, ..)| &**name == key)?;
        let (value, rest) = match (value, rest.split_once('.')) {
            (Value::List(items), Some((index, rest))) => {
                (index.parse().ok().and_then(|index: usize| items.get(index)), rest)
            }
            _ => (Some(value), rest),
        };
        let inner = match value {
            Some(Value::Table(table)) => table.origin(rest),
            Some(Value::Plugin(plugin)) => plugin.settings.origin(rest),
            _ => None,
        };
        inner.or(origin.as_ref())
    }
}

/// A Rust type that [`Settings::get`] can give.
pub trait FromValue<'a>: Sized {
    /// `None` if the value is of another type, or does not fit.
    fn from_value(value: &'a Value) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $pattern:pat => $result:expr;)*) => {$(
        impl<'a> FromValue<'a> for $type {
            fn from_value(value: &'a Value) -> Option<Self> {
                let $pattern = value else { return None };
                $result
            }
        }
    )*};
}

from_value! {
    bool: Value::Bool(flag) => Some(*flag);
    i64: Value::Integer(number) => Some(*number);
    u64: Value::Integer(number) => (*number).try_into().ok();
    u32: Value::Integer(number) => (*number).try_into().ok();
    u16: Value::Integer(number) => (*number).try_into().ok();
    f64: Value::Real(number) => Some(*number);
    &'a str: Value::Text(text) => Some(text);
    String: Value::Text(text) => Some(text.to_string());
    &'a InputFile: Value::File(file) => Some(file);
    &'a Settings: Value::Table(table) => Some(table);
    &'a Plugin: Value::Plugin(plugin) => Some(plugin);
}

impl<'a, T: FromValue<'a>> FromValue<'a> for Vec<T> {
    fn from_value(value: &'a Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.iter().map(T::from_value).collect()
    }
}
