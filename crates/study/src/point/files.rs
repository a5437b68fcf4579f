//! The files that a row writes, such as its trace. They go to the run's folder, or else stay in memory.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::Point;
use crate::PointError;

/// A file that one row wrote.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PointFile {
    subfolder: String,
    extension: String,
    /// The name that the row was given, relative to the folder.
    pub name: String,
    /// For the [`Store`](crate::Store) to fill in, and to find the file by.
    pub sha256: String,
    /// Its bytes, in a run without a folder.
    pub(crate) content: Option<Vec<u8>>,
}

impl PointFile {
    pub(crate) fn name_for(&self, index: u64, replication: u64) -> String {
        let Self { subfolder, extension, .. } = self;
        match replication {
            0 => format!("{subfolder}/point-{index:04}.{extension}"),
            _ => format!("{subfolder}/point-{index:04}-{replication}.{extension}"),
        }
    }
}

/// Bytes that a row writes while its point keeps hold of them.
#[derive(Clone, Default)]
struct SharedBytes(Arc<Mutex<Vec<u8>>>);

impl Write for SharedBytes {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A file of a row that is still running.
pub(crate) struct OpenFile {
    file: PointFile,
    in_memory: Option<SharedBytes>,
}

impl OpenFile {
    pub(crate) fn close(self) -> PointFile {
        let take = |SharedBytes(bytes)| {
            std::mem::take(&mut *bytes.lock().unwrap_or_else(PoisonError::into_inner))
        };
        PointFile { content: self.in_memory.map(take), ..self.file }
    }
}

impl Point<'_> {
    /// Creates this point's own file in a subfolder of the results, and gives its relative path.
    ///
    /// A cell that holds exactly this path follows the file if a later sweep renumbers the point.
    pub fn create_file(
        &self,
        subfolder: &str,
        extension: &str,
    ) -> Result<(String, impl Write + use<>), PointError> {
        let (subfolder, extension) = (subfolder.to_owned(), extension.to_owned());
        let mut file = PointFile { subfolder, extension, ..PointFile::default() };
        let name = file.name_for(self.index, self.replication);
        let mut in_memory = None;
        let out: Box<dyn Write> = match self.folder {
            None => Box::new(in_memory.insert(SharedBytes::default()).clone()),
            Some(folder) => fs::create_dir_all(folder.join(&file.subfolder))
                .and_then(|()| File::create(folder.join(&name)))
                .map(Box::new)
                .map_err(|error| PointError::Failed(format!("cannot write {name}: {error}")))?,
        };
        let mut files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        file.name.clone_from(&name);
        files.retain(|earlier| earlier.file.name != name);
        files.push(OpenFile { file, in_memory });
        Ok((name, BufWriter::new(out)))
    }
}
