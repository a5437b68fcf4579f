//! Tables in, figures out.
#![allow(dead_code)]

mod error;
mod figure;
mod number;
mod spec;
mod table;

pub use error::PlotError;
pub use figure::Figure;
pub use spec::{Axis, PlotKind, PlotSpec, Scale, Style};
pub use table::Table;

/// Draws `table` as `spec` describes.
pub fn draw(table: &Table, spec: &PlotSpec) -> Result<Figure, PlotError> {
    spec.check(table.columns())?;
    Err(PlotError::render("SVG", "drawing is not written yet"))
}
