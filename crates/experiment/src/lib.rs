//! From an experiment file to its results. This crate joins three others under one name.
//!
//! - [`config`] is the language of experiment files.
//! - [`study`] holds the registry of plugins, and runs points into typed rows.
//! - [`results`] keeps those rows in a folder, and makes tables and figures of them.
//!
//! ```
//! use cubenet_experiment::{Cell, Registry, Study};
//!
//! let text = "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'gcs'\nk = 8";
//! let outcomes = Study::from_text(&Registry::builtin(), text)?.collect(&())?;
//! assert_eq!(outcomes.column("results", "collisions"), Some(vec![Cell::Count(0)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use cubenet_config::{
    self as config, About, FromValue, InputError, InputFile, Keys, Parameter, Plugin, PointError,
    Quantity, Role, Settings, Type, Value, keys,
};
pub use cubenet_results::{
    self as results, Experiment, Redraw, Results, RunOptions, Sheet, release_folders,
};
pub use cubenet_study::{
    self as study, Bytes, Cell, Column, DetailTable, Error, ExchangeSize, ExperimentKind,
    FaultKeys, FigureSpec, Observer, Outcome, Outcomes, Pluggable, Point, Points, Problem,
    Registry, Report, Settled, Setup, Shard, Status, Study, Summary,
};
