//! An experiment or a plugin as it was given: a TOML file, TOML text, or values. Nothing is checked
//! yet but the syntax.

use std::path::Path;

use serde::Serialize;

use crate::raw::{self, Entry, Raw};
use crate::{InputError, InputFile, Origin};

/// The largest TOML file.
const MAX_BYTES: u64 = 16 << 20;

/// The keys and values of a TOML text, each with its place.
#[derive(Clone, Debug)]
pub struct Document {
    pub(crate) entries: Vec<Entry>,
    pub(crate) origin: Origin,
    pub(crate) file: Option<InputFile>,
}

impl Document {
    /// Reads a file. Paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        let unreadable =
            |error| InputError::new(format!("cannot read {}: {error}", path.display()));
        let (file, bytes) = InputFile::load(path, MAX_BYTES).map_err(unreadable)?;
        let origin = Origin::file(path, cubenet_text::decode(&bytes).map_err(unreadable)?);
        Ok(Self { entries: raw::parse(&origin)?, origin, file: Some(file) })
    }

    /// Reads text. Paths in it are relative to the working directory.
    pub fn from_text(text: &str) -> Result<Self, InputError> {
        let origin = Origin::file(Path::new("experiment"), text.to_owned());
        Ok(Self { entries: raw::parse(&origin)?, origin, file: None })
    }

    /// Takes a struct or a map. It is written out as TOML, which errors and manifests then quote.
    pub fn from_values(values: &impl Serialize) -> Result<Self, InputError> {
        let text = toml::to_string(values)
            .map_err(|error| InputError::new(format!("these values are no TOML table: {error}")))?;
        Self::from_text(&text)
    }

    /// A document of one key, whose value the JSON file at `path` has stored.
    pub fn stored(path: &Path, key: &str, value: &serde_json::Value) -> Self {
        let origin = Origin::file(path, String::new());
        let value = Raw::from_json(value, &origin);
        let entry = Entry { key: key.to_owned(), origin: origin.clone(), value };
        Self { entries: vec![entry], origin, file: None }
    }
}
