//! Collects shapes measured in points, which plotters then draws.
//!
//! Shapes are kept until the end because the page's height is known only then.

mod drawing;
mod figure;
mod svg;

use std::collections::BTreeSet;

use plotters::prelude::{Color, RGBColor, ShapeStyle};

use self::drawing::{Coord, Drawing, Layer, Shape};
pub use self::figure::Figure;
use crate::draw::notes::Notes;
use crate::draw::text::{self, Block, Font};
use crate::style::SIDE_PT;
use crate::{PlotError, Style};

pub(crate) const INK: Colour = RGBColor(0, 0, 0);
/// Plotters' coordinates are integers, so a point is divided into this many.
const UNITS_PER_PT: f64 = 20.0;
/// The SVG parser refuses a million nodes, and white space between elements counts.
const MAX_SHAPES: usize = 400_000;

/// In points from the top left corner of the page.
pub(crate) type Point = (f64, f64);
pub(crate) type Colour = RGBColor;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn width(&self) -> f64 {
        self.right - self.left
    }

    pub fn height(&self) -> f64 {
        self.bottom - self.top
    }

    pub fn corners(&self) -> [Point; 4] {
        [
            (self.left, self.top),
            (self.right, self.top),
            (self.right, self.bottom),
            (self.left, self.bottom),
        ]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub colour: Colour,
    pub width: f64,
    /// Lengths of ink and gap in turn; empty for a solid line.
    pub dash: &'static [f64],
}

impl Pen {
    pub const fn solid(colour: Colour, width: f64) -> Pen {
        Pen { colour, width, dash: &[] }
    }

    fn style(&self) -> ShapeStyle {
        self.colour.stroke_width(units(self.width) as u32)
    }
}

/// Which part of each line of text is at the anchor.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Align {
    Start,
    Middle,
    End,
}

pub(crate) struct Canvas {
    greyscale: bool,
    pub width: f64,
    /// The height, if it is given.
    pub height: Option<f64>,
    pub font: Font,
    /// The colour of text.
    pub ink: Colour,
    /// How many times its drawn size the page is printed.
    zoom: f64,
    pub notes: Notes,
    class: &'static str,
    layers: Vec<Layer>,
    missing_glyphs: BTreeSet<char>,
}

impl Canvas {
    /// The class of abutting rectangles, whose edges must not be blended with the page.
    pub const CELLS: &'static str = "cells";

    pub fn new(style: &Style) -> Canvas {
        let zoom = style.zoom();
        Canvas {
            greyscale: style.greyscale,
            width: style.width_pt / zoom,
            height: style.height_pt.map(|height| height / zoom),
            font: Font { size: style.font_pt / zoom },
            ink: INK,
            zoom,
            notes: Notes::default(),
            class: "",
            layers: Vec::new(),
            missing_glyphs: BTreeSet::new(),
        }
    }

    pub fn max_height(&self) -> f64 {
        SIDE_PT.end() / self.zoom
    }

    /// Sets the SVG class of the shapes that follow.
    pub fn begin(&mut self, class: &'static str) {
        self.class = class;
    }

    fn push(&mut self, shape: Shape, dash: &'static [f64]) {
        match self.layers.last_mut() {
            Some(layer)
                if layer.class == self.class
                    && layer.dash.iter().copied().eq(dash.iter().map(|&length| units(length))) =>
            {
                layer.shapes.push(shape)
            }
            _ => self.layers.push(Layer {
                class: self.class,
                dash: dash.iter().map(|&length| units(length)).collect(),
                shapes: vec![shape],
            }),
        }
    }

    pub fn path(&mut self, points: &[Point], pen: Pen) {
        self.push(Shape::Path(coords(points), pen.style()), pen.dash);
    }

    pub fn outline(&mut self, corners: &[Point], pen: Pen) {
        // Going over the first side again gives the first corner a proper join.
        let closed: Vec<Point> = corners.iter().chain(corners.iter().take(2)).copied().collect();
        self.path(&closed, pen);
    }

    pub fn polygon(&mut self, corners: &[Point], colour: Colour, opacity: f64) {
        self.push(Shape::Polygon(coords(corners), colour.mix(opacity).filled()), &[]);
    }

    pub fn rect(&mut self, rect: Rect, colour: Colour) {
        let corners = [coord((rect.left, rect.top)), coord((rect.right, rect.bottom))];
        self.push(Shape::Rect(corners, colour.filled()), &[]);
    }

    pub fn circle(&mut self, centre: Point, radius: f64, pen: Pen, filled: bool) {
        let style = if filled { pen.colour.filled() } else { pen.style() };
        self.push(Shape::Circle(coord(centre), units(radius), style), &[]);
    }

    /// Level text with its top edge at `at`.
    pub fn text(&mut self, block: &Block, at: Point, align: Align) {
        self.lines(block, at, align, false);
    }

    /// Text that reads upwards, with its left edge at `at`.
    pub fn turned_text(&mut self, block: &Block, at: Point, align: Align) {
        self.lines(block, at, align, true);
    }

    fn lines(&mut self, block: &Block, (x, y): Point, align: Align, turned: bool) {
        if block.shortened {
            self.notes.add(format!("a label was cut short after {} characters", text::MAX_CHARS));
        }
        for (index, line) in block.lines.iter().enumerate() {
            self.missing_glyphs.extend(line.chars().filter(|&c| !text::has_glyph(c)));
            // Plotters anchors the top of the capitals; this centres them in the line.
            let down = index as f64 * self.font.line() + 0.2 * self.font.size;
            let at = coord(if turned { (x + down, y) } else { (x, y + down) });
            let (line, size, ink) = (line.clone(), self.font.size * UNITS_PER_PT, self.ink);
            self.push(Shape::Text { line, at, align, turned, size, ink }, &[]);
        }
    }

    pub fn finish(mut self, height: f64) -> Result<Figure, PlotError> {
        let shapes = self.layers.iter().map(|layer| layer.shapes.len()).sum();
        PlotError::limit("shapes", shapes, MAX_SHAPES, "filter the rows, or narrow the axes")?;
        if !self.missing_glyphs.is_empty() {
            let names: Vec<_> = self
                .missing_glyphs
                .iter()
                .map(|&c| format!("{c} (U+{:04X})", u32::from(c)))
                .collect();
            self.notes.add(format!(
                "the font lacks these characters, so PDF and PNG cannot show them: {}",
                names.join(", ")
            ));
        }

        // Rounding undoes the error of dividing by the zoom.
        let printed = [self.width, height].map(|side| (side * self.zoom * 1e6).round() / 1e6);
        let drawing = Drawing { size: coord((self.width, height)), layers: self.layers };
        Ok(Figure::new(
            svg::write(&drawing, printed)?,
            drawing,
            self.notes.into_vec(),
            self.greyscale,
        ))
    }
}

fn units(points: f64) -> i32 {
    (points * UNITS_PER_PT).round() as i32
}

fn coord((x, y): Point) -> Coord {
    (units(x), units(y))
}

fn coords(points: &[Point]) -> Vec<Coord> {
    points.iter().copied().map(coord).collect()
}
