//! What a user asks of a table.

use cubenet_study::Derived;

/// Which results [`Results::sheet`](crate::Results::sheet) shows, and how.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// `results`, a detail table, or `messages`; by default the summary.
    pub table: Option<String>,
    /// By default the swept parameters and the main measures that say anything.
    pub columns: Vec<String>,
    /// For each column, the values to keep.
    pub filter: Vec<(String, Vec<String>)>,
    /// A column whose values go side by side instead of one below the other.
    pub across: Option<String>,
    /// The significant digits of a measure; `None` keeps them all.
    pub digits: Option<u8>,
    /// Whether a measure whose model supports few digits gets only those.
    pub heeds_roughness: bool,
    /// Whether the table `messages` has its addresses in binary.
    pub in_binary: bool,
    /// The columns to work out from the rows.
    pub derived: Derived,
}
