//! Collects shapes measured in points, and has plotters write them as SVG.
//!
//! Shapes are kept until the end because the page's height is known only then.

use std::collections::BTreeSet;

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::look::INK;
use crate::notes::Notes;
use crate::style::SIDE_PT;
use crate::text::{self, Block, Font};
use crate::{Figure, PlotError, Style};

/// Plotters' coordinates are integers, so a point is divided into this many.
const UNITS_PER_PT: f64 = 20.0;
/// Plotters divides the size of a font by this when it writes SVG.
const PLOTTERS_FONT_FACTOR: f64 = 1.24;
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
#[derive(Clone, Copy)]
pub(crate) enum Align {
    Start,
    Middle,
    End,
}

type Coord = (i32, i32);

enum Shape {
    Path(Vec<Coord>, ShapeStyle),
    Polygon(Vec<Coord>, ShapeStyle),
    Rect([Coord; 2], ShapeStyle),
    Circle(Coord, i32, ShapeStyle),
    Text { line: String, at: Coord, align: Align, turned: bool, size: f64, ink: Colour },
}

/// Consecutive shapes in one SVG group. The group names them for whoever edits the figure, and
/// carries the attributes that plotters cannot write.
struct Layer {
    class: &'static str,
    dash: &'static [f64],
    shapes: Vec<Shape>,
}

pub(crate) struct Canvas {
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
            Some(layer) if layer.class == self.class && layer.dash == dash => {
                layer.shapes.push(shape)
            }
            _ => self.layers.push(Layer { class: self.class, dash, shapes: vec![shape] }),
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
            let (line, size, ink) = (line.clone(), self.font.size, self.ink);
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

        let (right, bottom) = coord((self.width, height));
        // Rounding undoes the error of dividing by the zoom.
        let [width, height] =
            [self.width, height].map(|side| (side * self.zoom * 1e6).round() / 1e6);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" \
             viewBox=\"0 0 {right} {bottom}\" stroke-linejoin=\"round\">\n\
             <rect width=\"{right}\" height=\"{bottom}\" fill=\"#FFFFFF\"/>\n"
        );
        for layer in self.layers {
            layer.write(&mut svg, (right as u32, bottom as u32))?;
        }
        svg.push_str("</svg>\n");
        Ok(Figure::new(svg, self.notes.into_vec()))
    }
}

impl Layer {
    fn write(self, svg: &mut String, size: (u32, u32)) -> Result<(), PlotError> {
        svg.push_str(&format!("<g class=\"{}\"", self.class));
        if !self.dash.is_empty() {
            let lengths: Vec<_> =
                self.dash.iter().map(|&length| units(length).to_string()).collect();
            svg.push_str(&format!(" stroke-dasharray=\"{}\"", lengths.join(" ")));
        }
        if self.class == Canvas::CELLS {
            svg.push_str(" shape-rendering=\"crispEdges\"");
        }
        svg.push_str(">\n");

        let mut document = String::new();
        {
            let area = SVGBackend::with_string(&mut document, size).into_drawing_area();
            for shape in self.shapes {
                shape.draw(&area)?;
            }
            area.present().map_err(|error| PlotError::render("SVG", error))?;
        }
        let content = (document
            .split_once('\n')
            .and_then(|(_root, rest)| rest.strip_suffix("</svg>\n")))
        .ok_or_else(|| PlotError::render("SVG", "plotters wrote an unexpected root element"))?;
        svg.push_str(content);
        svg.push_str("</g>\n");
        Ok(())
    }
}

impl Shape {
    fn draw(self, area: &DrawingArea<SVGBackend, Shift>) -> Result<(), PlotError> {
        match self {
            Shape::Path(points, style) => area.draw(&PathElement::new(points, style)),
            Shape::Polygon(points, style) => area.draw(&Polygon::new(points, style)),
            Shape::Rect(corners, style) => area.draw(&Rectangle::new(corners, style)),
            Shape::Circle(centre, radius, style) => area.draw(&Circle::new(centre, radius, style)),
            Shape::Text { line, at, align, turned, size, ink } => {
                let anchor = match align {
                    Align::Start => HPos::Left,
                    Align::Middle => HPos::Center,
                    Align::End => HPos::Right,
                };
                let size = size * UNITS_PER_PT * PLOTTERS_FONT_FACTOR;
                let style = TextStyle::from(FontDesc::new(
                    FontFamily::Name(text::FAMILY),
                    size,
                    FontStyle::Normal,
                ))
                .color(&ink)
                .pos(Pos::new(anchor, VPos::Top))
                .transform(if turned {
                    FontTransform::Rotate270
                } else {
                    FontTransform::None
                });
                area.draw_text(&line, &style, at)
            }
        }
        .map_err(|error| PlotError::render("SVG", error))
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
