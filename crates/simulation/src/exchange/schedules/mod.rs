//! The built-in schedules.

mod by_offset;
mod by_rank;
mod calendar;
mod ledger;
mod matched;
mod negotiation;
mod optimized;
mod planned;
mod recorded;
mod round_table;

pub use by_offset::{Translate, XorShared};
pub use by_rank::{Shift, Xor};
pub use matched::Matched;
pub use optimized::Optimized;
pub use planned::Planned;
pub use recorded::Recorded;
pub use round_table::RoundTable;
