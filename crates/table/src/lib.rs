//! One typed table for all results, in memory or as CSV.
//!
//! ```
//! use cubenet_table::{Cell, ColumnType, CsvWriter};
//!
//! let mut csv = CsvWriter::new(Vec::new(), &["name".into(), "load".into()])?;
//! csv.write(&["16".into(), 1.0.into()])?;
//! csv.write(&["=1+1".into(), Cell::Empty])?;
//! let (text, types) = csv.finish()?;
//! assert_eq!(text, b"name,load\n16,1\n'=1+1,\n");
//! assert_eq!(types, [ColumnType::Text, ColumnType::Real]);
//! assert_eq!(types[0].read("16"), "16".into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod column_type;
mod encoding;
mod table;
mod units;

pub use cell::Cell;
pub use column_type::ColumnType;
pub use encoding::{CsvWriter, unguarded};
pub use table::{RowLength, Table};
pub use units::{bytes_text, with_unit};
