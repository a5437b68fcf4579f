//! What a column means. Shared code asks this, and never looks at the name of a kind's column.

use serde::{Deserialize, Serialize};

/// What a [qualifier](Meaning::qualifier) holds where the number needs no caveat.
pub const EXACT: &str = "exact";

/// The significant digits of a [rough](Meaning::is_rough) measure.
pub const ROUGH_DIGITS: u8 = 3;

/// What the cells of a column are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// The value of a key.
    #[default]
    Setting,
    /// The value of a key that each `[[case]]` fixes, so that the case's name stands for it.
    SettingOfCase,
    /// A list of tables, which people see under a short label.
    Tables,
    /// A measure, with a mean and an interval.
    Number,
    /// A measure in words.
    Words,
    /// The path of a file within the results.
    File,
    /// That of the row's stored network.
    Scene,
    /// That of its trace.
    Trace {
        /// The column that counts the links crossed in it.
        hops: String,
        /// The column that names its collision model, if it has one.
        model: Option<String>,
    },
}

/// The declaration of a column, as a result folder keeps it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Meaning {
    /// What its cells are.
    pub content: Content,
    /// One line.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub help: String,
    /// What its numbers count, or the name of the column that says so in each row.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unit: String,
    /// A column of words that says where this one is not [`EXACT`]. Tables and figures then say so too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub qualifier: Option<String>,
    /// A key whose values this column sorts into families. Against a size, a family is one curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family_of: Option<String>,
    /// What it holds when all is well. A short table leaves it out if it holds nothing else.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub usual: String,
    /// The words that mark a row without a value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<String>,
    /// Whether its model supports only [`ROUGH_DIGITS`], so that tables print no more unasked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_rough: bool,
    /// Whether the table at the end of a run leaves it out, since another column says nearly the same.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_minor: bool,
    /// Whether `best` takes the greatest, and not the least.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub more_is_better: bool,
    /// Whether `best` compares it, when the user names no measure.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_main: bool,
}

impl Meaning {
    /// A meaning that says no more than this.
    pub fn of(content: Content, help: &str) -> Self {
        Self { content, help: help.to_owned(), ..Self::default() }
    }

    /// Whether its cells name files.
    pub fn is_file(&self) -> bool {
        matches!(self.content, Content::File | Content::Scene | Content::Trace { .. })
    }

    /// Whether these cells are worth showing: they are not empty, and do not only say that all is well.
    pub fn is_worth_showing(&self, mut cells: impl Iterator<Item = impl AsRef<str>>) -> bool {
        cells.any(|cell| !cell.as_ref().is_empty() && cell.as_ref() != self.usual)
    }
}
