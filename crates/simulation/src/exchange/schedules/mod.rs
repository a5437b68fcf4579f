//! The built-in schedules.

mod by_offset;
mod by_rank;
mod planned;
mod translations;

pub use by_offset::{Translate, XorShared};
pub use by_rank::{Shift, Xor};
pub use planned::Planned;
