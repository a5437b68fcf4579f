//! Drawing a figure: from rows to positions, from positions to shapes, and from shapes to files.

// From rows to positions.
mod data;
mod distribution;
mod notes;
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
mod line_key;
mod timeline;

pub use self::canvas::Figure;
use self::data::reference;
pub use self::diagram::{Diagram, Dot, DotLook, WireLook};
pub use self::timeline::{Move, Timeline};
use cubenet_table::Table;

use crate::{PlotError, PlotKind, PlotSpec};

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
