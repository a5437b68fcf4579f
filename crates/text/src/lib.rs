//! Users' files as text: unpacked, decoded, and quoted in errors. Every reader starts here.
//!
//! ```
//! let utf_16 = b"\xff\xfek\0 \0=\0 \08\0";
//! assert_eq!(cubenet_text::decode(utf_16)?, "k = 8");
//! # Ok::<(), cubenet_text::FormatError>(())
//! ```

mod decode;
mod error;
mod quantity;
mod unpack;

pub use decode::{Decoded, NOT_TEXT, decode, read_all, read_bytes, stream, unpacked, up_to};
pub use error::FormatError;
pub use quantity::Quantity;

/// Enough of a user's text to recognise it in a message.
pub fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let shown: String = chars.by_ref().take(80).collect();
    if chars.next().is_some() { shown + "..." } else { shown }
}
