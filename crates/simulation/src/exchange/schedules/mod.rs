//! The built-in schedules.

mod by_rank;

pub use by_rank::{Shift, Xor};
