//! Tables in, figures out: line plots, bar charts, heat maps and distributions as SVG, PDF and PNG.
//! [`Diagram`] and [`Timeline`] draw shapes that the caller has laid out.
//!
//! The crate does no IO and uses no system font, so a figure depends on its input alone. It never
//! averages rows or passes off a missing value as zero: what cannot be drawn is a [`PlotError`]
//! or one of [`Figure::notes`].
//!
//! ```
//! use cubenet_plot::{PlotKind, PlotSpec, Table, draw};
//!
//! let mut table = Table::new(vec!["k".into(), "collisions".into()]);
//! table.push(&["2", "0"])?;
//! table.push(&["4", "12288"])?;
//! let spec = PlotSpec::new(PlotKind::Line, "k", vec!["collisions".into()]);
//! assert!(draw(&table, &spec)?.svg().contains("collisions"));
//! # Ok::<(), cubenet_plot::PlotError>(())
//! ```
//!
//! Figures embed DejaVu Sans; its licence is in `FONT-LICENSE`.

// What the caller sees.
mod error;
mod figure;
mod spec;
mod style;
mod table;

// From rows to positions.
mod data;
mod distribution;
mod keys;
mod notes;
mod number;
mod reference;
mod ruler;
mod scale;
mod slots;
mod ticks;

// From positions to ink.
mod canvas;
mod colour_bar;
mod frame;
mod legend;
mod look;
mod text;

// The kinds of plot.
mod bars;
mod curves;
mod diagram;
mod heat_map;
mod line;
mod timeline;

pub use diagram::{Diagram, Dot, DotLook, WireLook};
pub use error::PlotError;
pub use figure::Figure;
pub use reference::Reference;
pub use spec::{Axis, PlotKind, PlotSpec, Scale};
pub use style::{LegendPlace, Preset, Style};
pub use table::{Table, interval_columns, same_cell};
pub use timeline::{Move, Timeline};

/// Draws `table` as `spec` describes.
///
/// # Errors
/// Those of [`PlotSpec::check`], and any [`PlotError`] that depends on the rows: there are none,
/// two coincide, a value does not suit its axis, or the result would not be legible.
pub fn draw(table: &Table, spec: &PlotSpec) -> Result<Figure, PlotError> {
    spec.check(table.columns())?;
    let mut canvas = canvas::Canvas::new(&spec.style);
    let top = frame::title(&mut canvas, spec.title.as_deref());
    let derived = if spec.kind == PlotKind::Distribution {
        Some(distribution::shares(table, spec, &mut canvas.notes)?)
    } else if !spec.references.is_empty() {
        Some(reference::join(table, spec, &mut canvas.notes)?)
    } else {
        None
    };
    let (table, spec) = derived.as_ref().map_or((table, spec), |(table, spec)| (table, spec));
    let data = data::Data::select(table, spec, &mut canvas.notes)?;
    let height = match spec.kind {
        PlotKind::Line | PlotKind::Distribution => line::draw(&mut canvas, &data, spec, top)?,
        PlotKind::Bars => bars::draw(&mut canvas, &data, spec, top)?,
        PlotKind::HeatMap => heat_map::draw(&mut canvas, &data, spec, top)?,
    };
    canvas.finish(height)
}
