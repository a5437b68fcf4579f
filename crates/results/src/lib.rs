//! Result folders: running a study into one, resuming it, joining shards, and making tables, figures
//! and a report from what a folder holds.
//!
//! ```
//! use cubenet_results::{Experiment, Results, Sheet};
//! use cubenet_study::{Registry, Study};
//!
//! let text = "kind = 'properties'\ntopology = { kind = 'hc', n = [3, 5] }\nplot = []";
//! let experiment = Experiment::new(Study::from_text(&Registry::builtin(), text)?);
//! let folder = tempfile::tempdir()?;
//! assert_eq!(experiment.run(folder.path(), &())?.reused, 0);
//! assert_eq!(experiment.run(folder.path(), &())?.reused, 2);
//!
//! let mut sheet = Sheet::default();
//! sheet.columns = vec!["diameter".to_owned()];
//! let (table, _notes) = Results::open(folder.path())?.sheet(&sheet)?;
//! assert_eq!(table.text(1, 0), "5");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod across;
mod best;
mod caveats;
mod combine;
mod derive;
mod experiment;
#[cfg(feature = "draw")]
mod figures;
mod folder;
mod in_memory;
mod join;
mod mapping;
mod merge;
mod messages;
mod page;
mod players;
mod program;
mod redraw;
mod request;
mod results;
mod rows;
mod run;
mod scenes;
mod select;
mod shards;
mod sheet;
mod store;

pub use experiment::{Experiment, RunOptions};
pub use folder::release_folders;
pub use program::Program;
pub use redraw::Redraw;
pub use request::Sheet;
pub use results::Results;
