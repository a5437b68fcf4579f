//! From an experiment file to a folder of results.
//!
//! Data flows one way: file, checked [`Experiment`], [`Point`]s, [`Outcome`]s, CSV, figures.
//! Everything that a file can name comes from a [`Registry`].

mod builtin;
mod error;
mod experiment;
mod faults;
mod figures;
mod folder;
mod input;
mod kind;
mod kinds;
mod outcome;
mod point;
mod reference;
mod registry;
mod results;
mod run;
mod schema;
mod store;
mod sweep;

pub use error::{Error, PointError};
pub use experiment::Experiment;
pub use figures::FigureSpec;
pub use folder::release_folders;
pub use input::{FromValue, InputError, InputFile, Parameter, Plugin, Settings, Type, Value};
pub use kind::{Column, DetailTable, ExperimentKind};
pub use outcome::{Cell, Outcome};
pub use point::{Point, Setup};
pub use registry::{About, Pluggable, Registry, Role};
pub use results::{Redraw, Results, Sheet, Summary};
pub use run::{Bytes, Observer, Problem, Report, RunOptions, Shard, Status};
