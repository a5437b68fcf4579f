//! A `[[plot]]` table as JSON, so that a result folder can be redrawn without its experiment.

use cubenet_config::{Settings, Value};
use serde_json::{Value as Json, json};

use super::{FigureSpec, references};

impl FigureSpec {
    /// The keys that were given, for the manifest.
    pub fn to_json(&self) -> Json {
        given(&self.written)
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
