//! Declaring what a file may say. Checking, help, the reference and the schema all come from these
//! declarations.

use std::fmt;

use crate::{Quantity, Role};

/// The values that a [`Parameter`] takes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Type {
    /// `true` or `false`.
    Bool,
    /// A whole number from the first bound to the second.
    Integer(i64, i64),
    /// A finite number from the first bound to the second.
    Real(f64, f64),
    /// A number with a unit, such as `"25 GB/s"`.
    Quantity(Quantity),
    /// A whole number from 1, or `"all"`.
    CountOrAll,
    /// One of some names.
    Choice(Vec<&'static str>),
    /// Any text.
    Text,
    /// The path of an input file, relative to the file that names it.
    File,
    /// Addresses and ranges, as a list or as text. The trait `NodeSettings` reads it on a network.
    Nodes,
    /// A list that is one value, not a sweep. A single item needs no brackets.
    List(Box<Type>),
    /// A table with these keys.
    Table(Vec<Parameter>),
    /// A table with any keys.
    Map(Box<Type>),
    /// An entry of the registry: a name, a shorthand, a table with a `kind`, or a TOML file.
    Plugin(Role),
}

impl Type {
    /// A whole number of at least `min`.
    pub fn at_least(min: i64) -> Self {
        Self::Integer(min, i64::MAX)
    }

    /// Whether a range can sweep it.
    pub(crate) fn is_numeric(&self) -> bool {
        matches!(self, Self::Integer(..) | Self::Real(..) | Self::Quantity(_) | Self::CountOrAll)
    }

    /// A list of `item`.
    pub fn list(item: Type) -> Self {
        Self::List(Box::new(item))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => write!(f, "true or false"),
            Self::Integer(i64::MIN, i64::MAX) => write!(f, "a whole number"),
            Self::Integer(min, i64::MAX) => write!(f, "a whole number from {min}"),
            Self::Integer(min, max) => write!(f, "a whole number from {min} to {max}"),
            Self::Real(min, max) if *max < f64::MAX => write!(f, "a number from {min} to {max}"),
            Self::Real(min, _) if *min > f64::MIN => write!(f, "a number from {min}"),
            Self::Real(..) => write!(f, "a number"),
            Self::Quantity(quantity) => quantity.fmt(f),
            Self::CountOrAll => write!(f, "a whole number from 1, or \"all\""),
            Self::Choice(names) => write!(f, "one of {}", names.join(", ")),
            Self::Text => write!(f, "text"),
            Self::File => write!(f, "the path of a file"),
            Self::Nodes => write!(f, "a list of nodes"),
            Self::List(item) => write!(f, "a list, each item {item}"),
            Self::Table(keys) => write!(
                f,
                "a table of {}",
                keys.iter().map(|key| key.name).collect::<Vec<_>>().join(", ")
            ),
            Self::Map(value) => write!(f, "a table, each value {value}"),
            Self::Plugin(role) => write!(f, "any {role}"),
        }
    }
}

/// A key that a file may set.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parameter {
    /// The key, in `snake_case`.
    pub name: &'static str,
    /// The values that it takes.
    pub takes: Type,
    /// One line for `cubenet list`.
    pub summary: &'static str,
    /// What stands in when the key is absent, as a user would write it.
    pub default: Option<&'static str>,
    /// Whether the key must be present.
    pub required: bool,
}

impl Parameter {
    /// The key, and the keys of its table if it has one, under names such as `task.sources`.
    pub fn with_inner_keys(&self) -> Vec<(String, &Parameter)> {
        let item = if let Type::List(item) = &self.takes { item } else { &self.takes };
        let inner = if let Type::Table(keys) = item { keys.as_slice() } else { &[] };
        let dotted = inner
            .iter()
            .flat_map(Self::with_inner_keys)
            .map(|(name, key)| (format!("{}.{name}", self.name), key));
        [(self.name.to_owned(), self)].into_iter().chain(dotted).collect()
    }
}
