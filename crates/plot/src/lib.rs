//! Tables in, figures out: line plots, bar charts, heat maps and distributions as SVG, PDF and PNG.
//! [`Diagram`] and [`Timeline`] draw shapes that the caller has laid out.
//!
//! The crate does no IO and uses no system font, so a figure depends on its input alone. It never
//! averages rows or passes off a missing value as zero: what cannot be drawn is a [`PlotError`]
//! or one of [`Figure::notes`].
//!
//! ```
//! use cubenet_plot::{PlotKind, PlotSpec, draw};
//! use cubenet_table::Table;
//!
//! let mut table = Table::new(vec!["k".into(), "collisions".into()]);
//! table.push_text(&["2", "0"])?;
//! table.push_text(&["4", "12288"])?;
//! let spec = PlotSpec::new(PlotKind::Line, "k", vec!["collisions".into()]);
//! assert!(draw(&table, &spec)?.svg().contains("collisions"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Figures embed DejaVu Sans; its licence is in `FONT-LICENSE`.

// Without drawing, only the description of a figure is left, and much of it is never read.
#![cfg_attr(not(feature = "draw"), allow(dead_code))]

mod columns;
#[cfg(feature = "draw")]
mod draw;
mod error;
mod number;
mod spec;
mod style;

pub use columns::{interval_columns, same_cell};
#[cfg(feature = "draw")]
pub use draw::{Diagram, Dot, DotLook, Figure, Move, Timeline, WireLook, draw};
pub use error::PlotError;
pub use spec::{Axis, PlotKind, PlotSpec, Reference, Scale};
pub use style::{LegendPlace, Preset, Style};
