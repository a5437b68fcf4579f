//! The shapes of a finished figure in whole units, and drawing them through plotters at any scale.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Align, Colour};
use crate::draw::text::FAMILY;

/// Plotters takes the size of a font to be the height of a line, which is this many ems.
pub(super) const LINE_IN_EMS: f64 = 1.24;

pub(super) type Coord = (i32, i32);
pub(super) type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

#[derive(Debug)]
pub(super) enum Shape {
    Path(Vec<Coord>, ShapeStyle),
    Polygon(Vec<Coord>, ShapeStyle),
    Rect([Coord; 2], ShapeStyle),
    Circle(Coord, i32, ShapeStyle),
    Text { line: String, at: Coord, align: Align, turned: bool, size: f64, ink: Colour },
}

/// Consecutive shapes that belong together. The class names them for whoever edits the SVG.
#[derive(Debug)]
pub(super) struct Layer {
    pub(super) class: &'static str,
    /// Lengths of ink and gap in turn; empty for solid lines.
    pub(super) dash: Vec<i32>,
    pub(super) shapes: Vec<Shape>,
}

#[derive(Debug)]
pub(super) struct Drawing {
    pub(super) size: Coord,
    pub(super) layers: Vec<Layer>,
}

impl Drawing {
    /// Draws as large as fits, from the top left corner.
    pub(super) fn fit_on<B: DrawingBackend>(&self, area: &DrawingArea<B, Shift>) -> Drawn<B> {
        let (width, height) = area.dim_in_pixel();
        let scale = (f64::from(width) / f64::from(self.size.0))
            .min(f64::from(height) / f64::from(self.size.1));
        Shape::Rect([(0, 0), self.size], WHITE.filled()).draw(area, scale)?;
        for layer in &self.layers {
            for shape in &layer.shapes {
                match shape {
                    // A backend has no dashes, so each is a path of its own.
                    Shape::Path(points, style) if !layer.dash.is_empty() => {
                        dashes(points, &layer.dash)
                            .into_iter()
                            .try_for_each(|dash| Shape::Path(dash, *style).draw(area, scale))?
                    }
                    _ => shape.draw(area, scale)?,
                }
            }
        }
        Ok(())
    }
}

/// The inked pieces of a dashed line.
fn dashes(points: &[Coord], pattern: &[i32]) -> Vec<Vec<Coord>> {
    let (mut pieces, mut turn, mut left) =
        (vec![points[..points.len().min(1)].to_vec()], 0, f64::from(pattern[0]));
    for side in points.windows(2) {
        let ((x, y), (dx, dy)) =
            (side[0], (f64::from(side[1].0 - side[0].0), f64::from(side[1].1 - side[0].1)));
        let (length, mut done) = (dx.hypot(dy), 0.0);
        while done + left < length {
            done += left;
            let at = (x + (dx * done / length) as i32, y + (dy * done / length) as i32);
            pieces[turn].push(at);
            pieces.push(vec![at]);
            turn += 1;
            left = f64::from(pattern[turn % pattern.len()].max(1));
        }
        left -= length - done;
        pieces[turn].push(side[1]);
    }
    pieces.into_iter().step_by(2).collect()
}

impl Shape {
    pub(super) fn draw<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        scale: f64,
    ) -> Drawn<B> {
        let length = |units: i32| (f64::from(units) * scale).round() as i32;
        let place = |(x, y): Coord| (length(x), length(y));
        let places = |points: &[Coord]| points.iter().copied().map(place).collect::<Vec<_>>();
        let pen = |style: &ShapeStyle| {
            style.stroke_width(length(style.stroke_width as i32).max(1) as u32)
        };
        match self {
            Self::Path(points, style) => area.draw(&PathElement::new(places(points), pen(style))),
            Self::Polygon(points, style) => area.draw(&Polygon::new(places(points), *style)),
            Self::Rect(corners, style) => area.draw(&Rectangle::new(corners.map(place), *style)),
            Self::Circle(centre, radius, style) => {
                area.draw(&Circle::new(place(*centre), length(*radius), pen(style)))
            }
            Self::Text { line, at, align, turned, size, ink } => {
                let anchor = match align {
                    Align::Start => HPos::Left,
                    Align::Middle => HPos::Center,
                    Align::End => HPos::Right,
                };
                let font = FontDesc::new(
                    FontFamily::Name(FAMILY),
                    size * scale * LINE_IN_EMS,
                    FontStyle::Normal,
                );
                let turn = if *turned { FontTransform::Rotate270 } else { FontTransform::None };
                let style = TextStyle::from(font)
                    .color(ink)
                    .pos(Pos::new(anchor, VPos::Top))
                    .transform(turn);
                area.draw_text(line, &style, place(*at))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_dash_goes_round_a_corner() {
        let found = super::dashes(&[(0, 0), (10, 0), (10, 10)], &[6, 2]);
        assert_eq!(
            found,
            [vec![(0, 0), (6, 0)], vec![(8, 0), (10, 0), (10, 4)], vec![(10, 6), (10, 10)]]
        );
    }
}
