//! Telling a file that cubenet wrote from one that the user has made or edited, by a SHA-256 hash that is
//! written with it.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

/// The last key of a JSON object, whose value is the hash of all before it.
const KEY: &str = ",\"cubenet_sha256\":\"";
/// The hashes of a folder's files, as `sha256sum` lists them.
pub(super) const SUMS: &str = "written.sha256";

fn hash(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A JSON object with its stamp.
pub(super) fn stamped(json: &str) -> String {
    let start = json.trim_end().strip_suffix('}').unwrap_or(json);
    format!("{start}{KEY}{}\"}}\n", hash(start))
}

/// Whether a file holds anything but JSON that is still as it was stamped.
pub(super) fn is_edited(path: &Path) -> bool {
    let is_as_stamped = |text: String| {
        text.is_empty()
            || text
                .rsplit_once(KEY)
                .is_some_and(|(start, _)| stamped(&format!("{start}}}")) == text)
    };
    path.is_file() && !fs::read_to_string(path).is_ok_and(is_as_stamped)
}

/// The text of [`SUMS`] for these names and texts.
pub(super) fn sums(files: &[(String, String)]) -> String {
    files.iter().map(|(name, text)| format!("{}  {name}\n", hash(text))).collect()
}

/// The files in a folder that are as [`SUMS`] lists them.
pub(super) fn unedited(folder: &Path) -> Vec<PathBuf> {
    let sums = fs::read_to_string(folder.join(SUMS)).unwrap_or_default();
    let listed = sums.lines().filter_map(|line| line.split_once("  "));
    let own =
        listed.filter(|(_, name)| Path::new(name).file_name().is_some_and(|last| last == *name));
    let unedited = own
        .filter(|(sum, name)| fs::read(folder.join(name)).is_ok_and(|bytes| hash(bytes) == *sum));
    unedited.map(|(_, name)| folder.join(name)).collect()
}
