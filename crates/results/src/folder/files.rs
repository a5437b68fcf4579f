//! Writing, copying and listing files, with errors that name them.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use cubenet_study::Error;

pub(crate) fn make_parent(path: &Path) -> Result<(), Error> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(path))
}

/// Writes a file in a subfolder that may not exist yet.
pub(crate) fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    make_parent(path)?;
    fs::write(path, bytes).map_err(Error::at(path))
}

pub(crate) fn copy_file(from: &Path, to: &Path) -> Result<(), Error> {
    make_parent(to)?;
    let mut source = File::open(from).map_err(Error::at(from))?;
    File::create(to)
        .and_then(|mut copy| io::copy(&mut source, &mut copy))
        .map(drop)
        .map_err(Error::at(to))
}

pub(super) fn list_files(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type()?.is_dir() {
            list_files(&entry.path(), &format!("{name}/"), names)?;
        } else {
            names.push(name);
        }
    }
    Ok(())
}

/// The file of a table, relative to the folder.
pub(crate) fn file_of(table: &str) -> String {
    match table {
        "summary" | "results" => format!("{table}.csv"),
        _ => format!("details/{table}.csv"),
    }
}
