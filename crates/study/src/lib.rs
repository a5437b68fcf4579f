//! Running a study: points go in, and typed rows come out. It needs no folder, and draws nothing.
//!
//! A [`Study`] is a checked experiment. Everything that it names comes from a [`Registry`]. Its
//! [`ExperimentKind`] turns each [`Point`] into an [`Outcome`], and the rows go to any [`Sink`].
//!
//! ```
//! use cubenet_study::{Cell, Registry, Study};
//!
//! let text = "kind = 'properties'\ntopology = { kind = 'hc', n = [3, 5] }";
//! let outcomes = Study::from_text(&Registry::builtin(), text)?.collect(&())?;
//! assert_eq!(outcomes.column("results", "diameter"), Some(vec![Cell::Count(3), Cell::Count(5)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtin;
mod columns;
mod derived;
mod error;
mod faults;
mod figure;
mod kind;
mod meaning;
mod measure;
mod memory;
mod node_settings;
mod outcome;
mod outline;
mod plugin;
mod point;
mod point_error;
mod reference;
mod registry;
mod run;
mod settle;
mod study;
mod summary;

pub use columns::{Columns, Unknown};
pub use cubenet_table::Cell;
pub use derived::{Derived, Formula};
pub use error::Error;
pub use faults::FaultKeys;
pub use figure::FigureSpec;
pub use figure::OF_POINT;
pub use kind::ExperimentKind;
pub use meaning::{Content, EXACT, Meaning, ROUGH_DIGITS};
pub use measure::{Column, DetailTable};
pub use memory::Bytes;
pub use node_settings::NodeSettings;
pub use outcome::Outcome;
pub use outline::{Outline, STATISTICS};
pub use plugin::{ExchangeSize, Pluggable, Setup};
pub use point::{Point, PointFile, Settled};
pub use point_error::PointError;
pub use registry::Registry;
pub use run::statistics::{Observation, is_excused, statistics};
pub use run::{
    MemoryStore, Observer, Outcomes, Problem, Report, Row, RowId, RunLimits, Shard, Sink, Status,
    Store,
};
pub use settle::Points;
pub use study::Study;
pub use summary::Summary;
pub use summary::{Filter, describe, place};

impl Registry {
    /// A registry of all built-in plugins.
    pub fn builtin() -> Self {
        let mut registry = Self::default();
        builtin::register(&mut registry);
        registry.catalog.mark_replaceable();
        registry
    }
}
