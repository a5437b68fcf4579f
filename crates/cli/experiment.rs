//! From an experiment file to its results: the registry of plugins, their keys, studies and result folders.
//!
//! ```
//! use cubenet::experiment::{Cell, Registry, Study};
//!
//! let text = "kind = 'atape'\ntopology = 'hhc:m=2'\ngrouping = 'gcs'\nk = 8";
//! let outcomes = Study::from_text(&Registry::builtin(), text)?.collect(&())?;
//! assert_eq!(outcomes.column("results", "collisions"), Some(vec![Cell::Count(0)]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use cubenet_config::{
    About, InputError, InputFile, Keys, Parameter, Plugin, Quantity, Role, SettingError, Settings,
    Type, keys,
};
pub use cubenet_results::{Experiment, Results, RunOptions};
pub use cubenet_study::{
    Bytes, Cell, Column, Content, DetailTable, Error, ExchangeSize, ExperimentKind, FaultKeys,
    FigureSpec, Meaning, MemoryStore, NodeSettings, Observer, Outcome, Outcomes, Pluggable, Point,
    PointError, Points, Registry, Report, RunLimits, Settled, Setup, Shard, Sink, Status, Store,
    Study, Summary,
};
