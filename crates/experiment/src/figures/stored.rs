//! `[[plot]]` tables apart from their experiment: in a manifest, or in a file of their own.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{FigureSpec, references};
use crate::folder::{Manifest, NAME};
use crate::input::{Entry, Expander, Origin, Raw, same_name};
use crate::{InputError, Registry, Settings, Type, Value};

impl FigureSpec {
    /// The keys that were given, for the manifest.
    pub(crate) fn to_json(&self) -> Json {
        given(&self.written)
    }

    /// Checks the value of the key `plot`.
    pub(crate) fn read_raw(
        expander: &mut Expander,
        raw: &Raw,
        manifest: &Manifest,
    ) -> Result<Vec<Self>, InputError> {
        let list = expander.single("plot", &Type::list(Type::Table(Self::parameters())), raw)?;
        Self::read_all(&list, &raw.origin, manifest)
    }

    pub(crate) fn read_stored(
        registry: &Registry,
        folder: &Path,
        manifest: &Manifest,
    ) -> Result<Vec<Self>, InputError> {
        let origin = Origin::file(&folder.join(NAME), String::new());
        let plots = if manifest.later_plots.is_empty() {
            &manifest.experiment.plots
        } else {
            &manifest.later_plots
        };
        let raw = Raw::from_json(&json!(plots), &origin);
        Self::read_raw(&mut Expander::new(registry), &raw, manifest)
    }

    /// The file may be a whole experiment, whose other keys are then not this command's business.
    pub(crate) fn read_file(
        registry: &Registry,
        path: &Path,
        manifest: &Manifest,
    ) -> Result<Vec<Self>, InputError> {
        let (mut entries, origin, _) = Raw::read(path)?;
        let plots = Entry::take(&mut entries, "plot").ok_or_else(|| {
            origin
                .error("this file has no [[plot]] table")
                .help("`cubenet list --markdown` ends with their keys")
        })?;
        let is_experiment = entries.iter().any(|entry| same_name(&entry.key, "kind"));
        if let Some(Entry { key, origin, .. }) = entries.first().filter(|_| !is_experiment) {
            return Err(origin
                .error(format!("unknown key `{key}`"))
                .help("move it into a [[plot]] table"));
        }
        Self::read_raw(&mut Expander::new(registry), &plots.value, manifest)
    }
}

fn given(settings: &Settings) -> Json {
    let entries = settings.iter().filter(|(key, _)| settings.is_given(key));
    Json::Object(entries.map(|(key, value)| (key.to_owned(), stored(value))).collect())
}

fn stored(value: &Value) -> Json {
    match value {
        Value::File(file) => json!(references::stored_name(file)),
        Value::List(items) => items.iter().map(stored).collect(),
        Value::Table(table) => given(table),
        _ => value.to_json(),
    }
}
