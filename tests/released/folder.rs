//! Running an experiment, and reading its tables.

use std::path::{Path, PathBuf};

use cubenet::Registry;
use cubenet::experiment::Experiment;
use tempfile::TempDir;

/// A path inside this package.
pub fn here(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Runs an experiment into a temporary folder, as the only shard, so that no figure is drawn.
pub fn run(registry: &Registry, file: &Path) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut experiment = Experiment::load(registry, file, &[])
        .unwrap_or_else(|error| panic!("{} does not load: {error}", file.display()));
    experiment.options.shard = Some("0/1".parse().unwrap());
    if let Err(error) = experiment.run(folder.path(), &()) {
        panic!("{} does not run: {error}", file.display());
    }
    folder
}

pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<csv::StringRecord>,
}

impl Table {
    pub fn read(file: &Path) -> Self {
        let mut reader = csv::Reader::from_path(file)
            .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let header = reader.headers().unwrap().iter().map(str::to_owned).collect();
        Self { header, rows: reader.records().map(Result::unwrap).collect() }
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|heading| heading == name)
    }
}
