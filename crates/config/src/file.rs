//! The files that an experiment depends on. Each is hashed when the experiment is read, so that a
//! stored row is reused only while its inputs are the same.

use std::ffi::OsString;
use std::fmt::Display;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cubenet_text::FormatError;
use serde::{Deserialize, Deserializer};
use sha2::{Digest, Sha256};

use crate::SettingError;

/// The largest input file other than TOML.
const MAX_BYTES: u64 = 1 << 30;

/// A file's length, and when it was last written.
type Stamp = Option<(u64, Option<SystemTime>)>;

/// A file that an experiment depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct InputFile {
    /// Where to open it.
    pub path: PathBuf,
    /// The SHA-256 hash of its bytes, in hexadecimal.
    pub sha256: String,
    /// From before it was hashed.
    stamp: Stamp,
}

impl<'de> Deserialize<'de> for InputFile {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (path, sha256, stamp): (OsString, _, _) = Deserialize::deserialize(input)?;
        Ok(Self { path: path.into(), sha256, stamp })
    }
}

fn stamp(path: &Path) -> Stamp {
    let found = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((found.len(), found.modified().ok()))
}

impl InputFile {
    /// Reads a small file once and whole, so that it may be a pipe.
    pub(crate) fn load(path: &Path, limit: u64) -> Result<(Self, Vec<u8>), FormatError> {
        let stamp = stamp(path);
        let bytes = cubenet_text::read_bytes(path, limit)?;
        Ok((Self { path: path.to_owned(), sha256: sha256(&bytes), stamp }, bytes))
    }

    /// Hashes a file that is read later.
    pub(crate) fn find(path: &Path) -> Result<Self, FormatError> {
        fs::metadata(path)?;
        match stamp(path) {
            None => Err(FormatError::Invalid("it is not a plain file".to_owned())),
            Some((length, _)) if length > MAX_BYTES => Err(FormatError::too_large(MAX_BYTES)),
            stamp => Ok(Self { path: path.to_owned(), sha256: sha256_of_file(path)?, stamp }),
        }
    }

    /// What it deserializes from. A path need not be UTF-8.
    pub(crate) fn parts(&self) -> serde_json::Value {
        serde_json::to_value((self.path.as_os_str(), &self.sha256, self.stamp)).unwrap_or_default()
    }

    /// Its name without its folder, which depends on where the command was typed, as results must not.
    pub fn name(&self) -> impl Display {
        self.path.file_name().unwrap_or_default().display()
    }

    /// Its length in bytes when it was hashed.
    pub fn size(&self) -> u64 {
        self.stamp.map_or(0, |(length, _)| length)
    }

    /// Whether it has been written to since it was hashed.
    pub fn has_changed(&self) -> bool {
        stamp(&self.path) != self.stamp
    }

    /// Hands the open file to a reader. What is wrong in it skips the point, and names the file.
    pub fn read<T>(
        &self,
        reader: impl FnOnce(File) -> Result<T, FormatError>,
    ) -> Result<T, SettingError> {
        File::open(&self.path).map_err(Into::into).and_then(reader).map_err(|error| {
            let reason = format!("{}: {error}", self.name());
            match error {
                // The machine's trouble may pass, so the point is to be tried again.
                FormatError::Io(error)
                    if error.raw_os_error().is_some()
                        || error.kind() == io::ErrorKind::OutOfMemory =>
                {
                    SettingError::Failed(reason)
                }
                _ => SettingError::Unfit { reason, key: None },
            }
        })
    }
}

/// The SHA-256 hash of some bytes, in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The same for the bytes of a file.
pub fn sha256_of_file(path: &Path) -> io::Result<String> {
    let mut hash = Sha256::new();
    io::copy(&mut io::BufReader::with_capacity(1 << 16, File::open(path)?), &mut hash)?;
    Ok(format!("{:x}", hash.finalize()))
}
