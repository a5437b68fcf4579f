//! The key of a stored row, and the hash of the running program, which names its store by default.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use cubenet_config::sha256_of_file;
use cubenet_study::Error;

use super::journal::{KEY_BYTES, Key};

/// Equal for two points exactly when a plugin could not tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PointKey(Key);

impl PointKey {
    /// From the hash of its settings, or from a row's key, whose last bytes are its replication.
    pub(crate) fn of(key: Key) -> Self {
        Self(Self(key).row(0))
    }

    pub(super) fn row(self, replication: u64) -> Key {
        let mut key = self.0;
        key[KEY_BYTES - 8..].copy_from_slice(&replication.to_le_bytes());
        key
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
