//! The key of a stored row.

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
