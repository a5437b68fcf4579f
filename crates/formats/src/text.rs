//! From bytes to text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::FormatError;

/// Reads a whole file, and refuses one of more than `limit` bytes without reading further.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FormatError> {
    read_all(File::open(path)?, limit)
}

/// As [`read_bytes`], for a file that is open.
pub fn read_all(file: File, limit: u64) -> Result<Vec<u8>, FormatError> {
    let mut bytes = Vec::new();
    let announced = file.metadata()?.len();
    if announced <= limit {
        file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    }
    if announced.max(bytes.len() as u64) > limit {
        return Err(FormatError::too_large(limit));
    }
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 if it has a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, FormatError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.find(|c| c == '\0' || malformed && c == char::REPLACEMENT_CHARACTER) {
        None => Ok(text.into_owned()),
        Some(at) => Err(FormatError::Line {
            line: text[..at].matches('\n').count() as u64 + 1,
            problem: "this is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8"
                .to_owned(),
        }),
    }
}
