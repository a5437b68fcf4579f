//! A drawing as an SVG document.
//!
//! Plotters' own SVG backend has no groups, dashes or printed size. So this is a backend that adds
//! only its shapes to a document, between the groups that are written here.

use std::fmt::{self, Write};

use plotters::prelude::IntoDrawingArea;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontTransform,
};

use super::Canvas;
use super::drawing::{Drawing, LINE_IN_EMS};
use crate::PlotError;

/// `printed` is the width and the height in points.
pub(super) fn write(drawing: &Drawing, [width, height]: [f64; 2]) -> Result<String, PlotError> {
    let (right, bottom) = drawing.size;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}pt\" height=\"{height}pt\" \
         viewBox=\"0 0 {right} {bottom}\" stroke-linejoin=\"round\">\n\
         <rect width=\"{right}\" height=\"{bottom}\" fill=\"#FFFFFF\"/>\n"
    );
    for layer in &drawing.layers {
        svg += &format!("<g class=\"{}\"", layer.class);
        if !layer.dash.is_empty() {
            let lengths: Vec<String> = layer.dash.iter().map(i32::to_string).collect();
            svg += &format!(" stroke-dasharray=\"{}\"", lengths.join(" "));
        }
        svg +=
            if layer.class == Canvas::CELLS { " shape-rendering=\"crispEdges\">\n" } else { ">\n" };
        let area =
            Elements { svg: &mut svg, size: (right as u32, bottom as u32) }.into_drawing_area();
        let drawn = layer.shapes.iter().try_for_each(|shape| shape.draw(&area, 1.0));
        drawn.map_err(|error| PlotError::render("SVG", error))?;
        drop(area);
        svg += "</g>\n";
    }
    Ok(svg + "</svg>\n")
}

struct Elements<'a> {
    svg: &'a mut String,
    size: (u32, u32),
}

type Written = Result<(), DrawingErrorKind<fmt::Error>>;

fn hex(colour: BackendColor) -> String {
    let (red, green, blue) = colour.rgb;
    format!("#{red:02X}{green:02X}{blue:02X}")
}

impl Elements<'_> {
    fn shape(&mut self, start: fmt::Arguments, style: &impl BackendStyle, filled: bool) -> Written {
        let (opacity, colour, width) =
            (style.color().alpha, hex(style.color()), style.stroke_width());
        let written = match filled {
            true => writeln!(
                self.svg,
                r#"<{start} opacity="{opacity}" fill="{colour}" stroke="none"/>"#
            ),
            false => writeln!(
                self.svg,
                r#"<{start} opacity="{opacity}" fill="none" stroke="{colour}" stroke-width="{width}"/>"#
            ),
        };
        written.map_err(DrawingErrorKind::DrawingError)
    }
}

fn list(points: impl IntoIterator<Item = BackendCoord>) -> String {
    points.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl DrawingBackend for Elements<'_> {
    type ErrorType = fmt::Error;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> Written {
        Ok(())
    }

    fn present(&mut self) -> Written {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Written {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        fill: bool,
    ) -> Written {
        let (width, height) = (right - x, bottom - y);
        self.shape(
            format_args!(r#"rect x="{x}" y="{y}" width="{width}" height="{height}""#),
            style,
            fill,
        )
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Written {
        self.shape(format_args!(r#"polyline points="{}""#, list(path)), style, false)
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Written {
        self.shape(format_args!(r#"polygon points="{}""#, list(corners)), style, true)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        fill: bool,
    ) -> Written {
        self.shape(format_args!(r#"circle cx="{x}" cy="{y}" r="{radius}""#), style, fill)
    }

    /// All text of a figure hangs from the top of its capitals, which is 0.76 em above the baseline.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> Written {
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        let turn = match style.transform() {
            FontTransform::Rotate270 => format!(r#" transform="rotate(270, {x}, {y})""#),
            _ => String::new(),
        };
        let (size, colour, text) =
            (style.size() / LINE_IN_EMS, hex(style.color()), html_escape::encode_text(text));
        let font = format!(r#"font-family="{}" font-size="{size}""#, style.family().as_str());
        let start = format!(
            r#"text x="{x}" y="{y}" dy="0.76em" text-anchor="{anchor}" {font} fill="{colour}"{turn}"#
        );
        writeln!(self.svg, "<{start}>{text}</text>").map_err(DrawingErrorKind::DrawingError)
    }
}
