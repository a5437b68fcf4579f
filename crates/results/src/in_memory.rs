//! Results without a folder, and their passage to another process.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cubenet_config::InputError;
use cubenet_study::{Error, FigureSpec, MemoryStore, Observer, Outcomes, Report};
use cubenet_table::Table;

use crate::folder::Manifest;
use crate::{Experiment, Results};

impl Experiment {
    /// Runs the points on the current rayon pool, and keeps all tables and files in memory.
    pub fn collect(&self, observer: &dyn Observer) -> Result<(Results, Report), Error> {
        let mut outcomes = Outcomes::new(self.study.outline());
        let report =
            self.study.run(self.limits(), &MemoryStore::default(), &mut outcomes, observer)?;
        let mut manifest = self.description();
        manifest.experiment.plots =
            self.figures().iter().map(FigureSpec::to_json_in_place).collect();
        let summary = outcomes.tables.remove("summary").unwrap_or_default();
        let empty = Results::new(Path::new(""), manifest, summary);
        Ok((Results { tables: outcomes.tables, files: outcomes.files, ..empty }, report))
    }
}

/// The folder, the manifest as JSON, the summary, the other tables, and the files.
type Packed = (PathBuf, String, Table, BTreeMap<String, Table>, BTreeMap<String, Vec<u8>>);

impl Results {
    /// All that is in memory, for [`unpack`](Self::unpack) in the same build.
    pub fn pack(&self) -> Result<Vec<u8>, Error> {
        let manifest = serde_json::to_string(&self.manifest).map_err(InputError::new)?;
        let packed = (&self.path, manifest, self.summary.table(), &self.tables, &self.files);
        Ok(postcard::to_allocvec(&packed).map_err(InputError::new)?)
    }

    /// The results that gave these bytes.
    pub fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        let (path, manifest, summary, tables, files): Packed =
            postcard::from_bytes(bytes).map_err(InputError::new)?;
        let mut manifest: Manifest = serde_json::from_str(&manifest).map_err(InputError::new)?;
        manifest.outline.kind.clone_from(&manifest.experiment.kind);
        Ok(Self { tables, files, ..Self::new(&path, manifest, summary) })
    }
}
