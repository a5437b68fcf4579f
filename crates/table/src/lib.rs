//! One typed table for all results. CSV is one of its encodings.
//!
//! ```
//! use cubenet_table::{Cell, Table};
//!
//! let mut table = Table::new(vec!["name".into(), "load".into(), "served".into()]);
//! table.push(&["16".into(), 1.0.into(), true.into()])?;
//! table.push(&["=1+1".into(), Cell::Empty, false.into()])?;
//! assert_eq!((table.cell(0, 0), table.cell(0, 1)), (Some("16".into()), Some(Cell::Real(1.0))));
//!
//! let mut csv = Vec::new();
//! table.write_csv(&mut csv)?;
//! assert_eq!(csv, b"name,load,served\n16,1,true\n'=1+1,,false\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cell;
mod encoding;
mod table;

pub use cell::Cell;
pub use encoding::{CsvWriter, unguarded};
pub use table::{RowLength, Table};
