//! From bytes to text. Any input may be gzipped, and is UTF-8, or UTF-16 with a byte-order mark.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::FormatError;
use crate::unpack::Unpacked;

/// What to say of a stray byte.
pub const NOT_TEXT: &str =
    "this is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8";

/// What [`stream`] gives.
pub type Decoded<R> = DecodeReaderBytes<Unpacked<R>, Vec<u8>>;

/// The input as UTF-8. A stray byte becomes U+FFFD, which a reader refuses only where it matters.
pub fn stream<R: Read>(input: R) -> Result<Decoded<R>, FormatError> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(Some(encoding_rs::UTF_8)).bom_override(true).strip_bom(true);
    Ok(decoder.build(Unpacked::new(input)?))
}

/// Reads and unpacks a whole file, and refuses one of more than `limit` bytes without reading further.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, FormatError> {
    read_all(File::open(path)?, limit)
}

/// As [`read_bytes`], for a file that is open.
pub fn read_all(file: File, limit: u64) -> Result<Vec<u8>, FormatError> {
    if file.metadata()?.len() > limit {
        return Err(FormatError::too_large(limit));
    }
    unpacked(file, limit)
}

/// As [`read_all`], for any input.
pub fn unpacked(input: impl Read, limit: u64) -> Result<Vec<u8>, FormatError> {
    up_to(Unpacked::new(input)?, limit)
}

/// Reads to the end, unless that lies past `limit` bytes.
pub fn up_to(input: impl Read, limit: u64) -> Result<Vec<u8>, FormatError> {
    let mut bytes = Vec::new();
    input.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(FormatError::too_large(limit)) } else { Ok(bytes) }
}

/// Decodes TOML or a script. A stray byte is an error, unless `#` or `//` stands before it on its line.
pub fn decode(bytes: &[u8]) -> Result<String, FormatError> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let is_damaged = |line: &str| {
        let before = line.split_once(char::REPLACEMENT_CHARACTER).filter(|_| malformed);
        line.contains('\0')
            || before.is_some_and(|(code, _)| !code.contains('#') && !code.contains("//"))
    };
    match text.lines().position(is_damaged) {
        None => Ok(text.into_owned()),
        Some(index) => Err(FormatError::at(index as u64 + 1, NOT_TEXT)),
    }
}
