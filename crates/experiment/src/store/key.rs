//! What makes two points, or two experiments, the same.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sha2::{Digest, Sha256};

use super::journal::{KEY_BYTES, Key};
use crate::input::sha256_of_file;
use crate::{Error, Experiment, Settings, Value};

/// Equal for two points exactly when a plugin could not tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PointKey(Key);

impl PointKey {
    pub(crate) fn new(kind: &str, settings: &Settings) -> Self {
        let mut hash = Pieces::default();
        hash.text(kind);
        hash.settings(settings);
        Self::of_row(hash.0.finalize().into())
    }

    /// The last bytes of a row's key are its replication.
    pub(super) fn of_row(key: Key) -> Self {
        Self(Self(key).row(0))
    }

    pub(super) fn row(self, replication: u64) -> Key {
        let mut key = self.0;
        key[KEY_BYTES - 8..].copy_from_slice(&replication.to_le_bytes());
        key
    }
}

impl Experiment {
    /// Equal for two experiments that have the same points in the same order, and the same figures.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hash = Pieces::default();
        hash.text(&format!("{} {}", self.kind_name, self.replications));
        for case in &self.sweep.cases {
            hash.text(&format!("case {:?}", case.name));
            for axis in &case.axes {
                hash.text(&format!("{} {}", axis.key, axis.values.len()));
                for (value, origin) in &axis.values {
                    hash.entry(value, origin.is_some());
                }
            }
        }
        self.plots.iter().for_each(|figure| hash.text(&figure.to_json().to_string()));
        if self.no_plots {
            hash.text("no plots");
        }
        format!("{:x}", hash.0.finalize())
    }
}

/// The hash of the running program, plugins included.
pub(crate) fn executable() -> Result<&'static str, Error> {
    static HASH: OnceLock<String> = OnceLock::new();
    if let Some(hash) = HASH.get() {
        return Ok(hash);
    }
    // On Linux this is the running program even if a rebuild has since replaced its file.
    let running = PathBuf::from("/proc/self/exe");
    let path = if running.exists() { Ok(running) } else { std::env::current_exe() };
    let path = path.map_err(Error::at(Path::new("the running program")))?;
    let hash = sha256_of_file(&path).map_err(Error::at(&path))?;
    Ok(HASH.get_or_init(|| hash))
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
