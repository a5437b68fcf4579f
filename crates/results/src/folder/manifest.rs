//! `manifest.json`: what was run, on what, and what the folder holds.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::fs;
use std::path::{Component, Path};

use cubenet_study::{Error, Outline, Shard};
use cubenet_table::ColumnType;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{WORK, file_of, migration};

pub(crate) const NAME: &str = "manifest.json";
/// The version of the result folder as a whole.
const FORMAT_VERSION: u64 = 1;
const PRODUCT: &str = "cubenet";

pub(crate) type Types = BTreeMap<String, Vec<ColumnType>>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Manifest {
    pub(crate) product: String,
    pub(crate) format_version: u64,
    pub(crate) version: String,
    pub(crate) experiment: Described,
    /// The folders whose tables were joined into this one's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) combined_from: Vec<String>,
    #[serde(flatten)]
    pub(crate) outline: Outline,
    /// For each table that has a file, the type of each column. A folder of commit fc31e63 or before has none.
    pub(crate) types: Types,
    pub(crate) inputs: Vec<Input>,
    /// The hash of the program that ran it, or of the name that its caller gave the build.
    pub(crate) executable_sha256: String,
    /// Shared by the shards of one experiment.
    pub(crate) fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) shard: Option<Shard>,
    /// Of the whole experiment, even in a shard.
    pub(crate) points: u64,
    pub(crate) points_computed: u64,
    pub(crate) points_reused: u64,
    /// Rows whose answer is no, such as deadlocked runs.
    pub(crate) negative_verdicts: u64,
    pub(crate) timings: Timings,
    /// Those that `plot --plots` put in place of the experiment's own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) later_plots: Vec<Value>,
    pub(crate) figures: Vec<Drawn>,
    /// The files that cubenet wrote, relative to the folder.
    pub(crate) files: Vec<String>,
    /// In a shard, the hash of each, so that a merge notices one that was edited or half copied.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) sha256: BTreeMap<String, String>,
}

/// The resolved experiment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Described {
    pub(crate) name: String,
    pub(crate) kind: String,
    pub(crate) replications: u64,
    pub(crate) cases: Vec<Value>,
    pub(crate) plots: Vec<Value>,
    /// Whether it asks for no figures at all, as opposed to the default ones.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_plots: bool,
    /// The file as it was written, and each `--set`.
    pub(crate) source: String,
    pub(crate) overrides: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Input {
    pub(crate) path: String,
    pub(crate) sha256: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timings {
    pub(crate) simulation_seconds: f64,
    pub(crate) total_seconds: f64,
}

/// A figure under `plots/`, and what it leaves out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Drawn {
    pub(crate) name: String,
    pub(crate) notes: Vec<String>,
}

impl Manifest {
    pub(crate) fn new() -> Self {
        Self {
            product: PRODUCT.to_owned(),
            format_version: FORMAT_VERSION,
            version: env!("CARGO_PKG_VERSION").to_owned(),
            ..Self::default()
        }
    }

    /// `None` unless the folder has a manifest that cubenet wrote.
    pub(crate) fn read(folder: &Path) -> Result<Option<Self>, Error> {
        #[derive(Deserialize)]
        struct Stamp {
            product: String,
            format_version: u64,
        }
        let path = folder.join(NAME);
        let bytes =
            if path.is_file() { fs::read(&path).map_err(Error::at(&path))? } else { Vec::new() };
        let damaged = |cause: &dyn Display| {
            let remedy = "restore it from a copy, or move the folder's files away and run again";
            Error::folder(&path, format!("is damaged ({cause}); {remedy}"))
        };
        let looks_ours = path.is_file()
            && (folder.join(WORK).is_dir()
                || ["results", "summary"].iter().all(|table| folder.join(file_of(table)).exists()));
        let stamp = match serde_json::from_slice::<Stamp>(&bytes) {
            Err(error) if looks_ours => return Err(damaged(&error)),
            stamp => stamp.ok(),
        };
        match stamp.filter(|stamp| stamp.product == PRODUCT) {
            None if looks_ours => Err(damaged(&"it names another product")),
            None => Ok(None),
            Some(stamp) if stamp.format_version > FORMAT_VERSION => {
                Err(Error::folder(folder, "was written by a later version of cubenet"))
            }
            Some(_) => {
                let mut manifest: Self =
                    serde_json::from_slice(&bytes).map_err(|error| damaged(&error))?;
                manifest.files.retain(|name| is_inside(name));
                let outline = &mut manifest.outline;
                outline.tables.retain(|name, _| is_inside(name));
                outline.kind.clone_from(&manifest.experiment.kind);
                if outline.columns.is_empty() {
                    migration::declare_columns(outline, &bytes).map_err(|error| damaged(&error))?;
                }
                Ok(Some(manifest))
            }
        }
    }

    pub(super) fn write(&self, folder: &Path) -> Result<(), Error> {
        let path = folder.join(NAME);
        let text = serde_json::to_string_pretty(self).map_err(Error::at(&path))?;
        fs::write(&path, text + "\n").map_err(Error::at(&path))
    }
}

/// Whether a name from a file stays within the folder that it is relative to.
pub(crate) fn is_inside(name: &str) -> bool {
    !name.is_empty()
        && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}
