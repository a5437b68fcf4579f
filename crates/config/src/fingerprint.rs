//! Hashes that tell when two points, or two experiments, are the same. A file counts by its content.

use sha2::{Digest, Sha256};

use crate::{Design, Settings, Value};

impl Design {
    /// Equal for the settings of two points exactly when a plugin could not tell them apart.
    pub fn point_key(&self, settings: &Settings) -> [u8; 32] {
        let mut hash = Pieces::default();
        hash.text(self.kind.name);
        hash.settings(settings);
        hash.0.finalize().into()
    }

    /// Equal for two experiments that have the same points in the same order, and the same `more`.
    pub fn fingerprint(&self, more: impl IntoIterator<Item = String>) -> String {
        let mut hash = Pieces::default();
        hash.text(&format!("{} {}", self.kind.name, self.replications));
        for case in &self.sweep.cases {
            hash.text(&format!("case {:?}", case.name));
            for axis in &case.axes {
                hash.text(&format!("{} {}", axis.key, axis.values.len()));
                for (value, origin) in &axis.values {
                    hash.entry(value, origin.is_some());
                }
            }
        }
        more.into_iter().for_each(|text| hash.text(&text));
        format!("{:x}", hash.0.finalize())
    }
}

/// Every piece goes in with its length, so that no two sequences of pieces read alike.
#[derive(Default)]
struct Pieces(Sha256);

impl Pieces {
    fn text(&mut self, text: &str) {
        self.0.update((text.len() as u64).to_le_bytes());
        self.0.update(text);
    }

    fn settings(&mut self, settings: &Settings) {
        for (key, value, origin) in &settings.entries {
            self.text(key);
            self.entry(value, origin.is_some());
        }
        self.text("}");
    }

    /// A kind may treat a default differently from the same value written out.
    fn entry(&mut self, value: &Value, given: bool) {
        self.text(if given { "given" } else { "default" });
        match value {
            Value::List(items) => {
                self.text(&format!("list of {}", items.len()));
                items.iter().for_each(|item| self.entry(item, given));
            }
            Value::Table(table) => self.settings(table),
            Value::Plugin(plugin) => {
                let file = plugin.file.as_deref().unwrap_or("");
                [&plugin.name, &plugin.label, file].into_iter().for_each(|text| self.text(text));
                self.settings(&plugin.settings);
            }
            Value::File(file) => self.text(&format!("{} {value}", file.sha256)),
            Value::Text(text) => self.text(text),
            _ => self.text(&value.to_string()),
        }
    }
}
