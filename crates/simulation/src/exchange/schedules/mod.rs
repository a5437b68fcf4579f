//! The built-in schedules.

mod by_offset;
mod by_rank;
mod ledger;
mod matched;
mod negotiation;
mod planned;
mod recorded;
mod round_table;
mod translations;

pub use by_offset::{Translate, XorShared};
pub use by_rank::{Shift, Xor};
pub use matched::Matched;
pub use planned::Planned;
pub use recorded::Recorded;
pub use round_table::RoundTable;
