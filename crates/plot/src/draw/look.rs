//! How series look. Colour is never the only difference, so they survive a greyscale printer.

use plotters::style::RGBColor;

pub(crate) use crate::draw::canvas::INK;
use crate::draw::canvas::{Canvas, Colour, Pen, Point, Rect};

pub(crate) const PAPER: Colour = RGBColor(255, 255, 255);
pub(crate) const AXIS: Pen = Pen::solid(INK, 0.5);
pub(crate) const GRID: Pen = Pen::solid(grey(224), 0.4);

/// Okabe and Ito's colour-blind-safe palette without its yellow, which is faint on white, and
/// then five of Paul Tol's muted colours.
const PALETTE: [Colour; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 51),
    RGBColor(51, 34, 136),
    RGBColor(68, 170, 153),
    RGBColor(204, 102, 119),
];

pub(crate) const DASHES: [&[f64]; 6] = [
    &[],
    &[5.0, 2.5],
    &[1.0, 1.8],
    &[6.0, 1.8, 1.0, 1.8],
    &[2.8, 2.8],
    &[5.0, 1.5, 1.0, 1.5, 1.0, 1.5],
];

pub(crate) const fn grey(level: u8) -> Colour {
    RGBColor(level, level, level)
}

/// The colour of what must be seen first.
pub(crate) fn alarm(greyscale: bool) -> Colour {
    if greyscale { INK } else { RGBColor(213, 40, 20) }
}

/// Fills that black text can be read on. The first six are told apart by the colour-blind too.
const TINTS: [Colour; 12] = [
    RGBColor(86, 180, 233),
    RGBColor(240, 165, 20),
    RGBColor(20, 185, 140),
    RGBColor(222, 140, 187),
    RGBColor(240, 228, 66),
    RGBColor(240, 110, 60),
    RGBColor(170, 145, 255),
    RGBColor(190, 235, 150),
    RGBColor(185, 140, 100),
    RGBColor(255, 210, 215),
    RGBColor(150, 160, 50),
    RGBColor(200, 250, 245),
];

/// The fill of a set of dots. In greyscale each four share one, and must differ in shape.
pub(crate) fn tint(set: usize, greyscale: bool) -> Colour {
    if greyscale { grey([190, 228, 145][set / 4 % 3]) } else { TINTS[set % TINTS.len()] }
}

/// An outline around the origin, in points. Neighbours in [`MARKERS`] differ in size, so that
/// they nest where series coincide.
#[derive(Clone, Copy)]
enum Marker {
    Circle(f64),
    Polygon(&'static [Point]),
}

#[rustfmt::skip]
const MARKERS: [Marker; 12] = [
    Marker::Circle(2.6),
    Marker::Polygon(&[(-3.2, -3.2), (3.2, -3.2), (3.2, 3.2), (-3.2, 3.2)]),
    Marker::Polygon(&[(0.0, -2.3), (2.0, 1.3), (-2.0, 1.3)]),
    Marker::Polygon(&[(0.0, -3.9), (3.9, 0.0), (0.0, 3.9), (-3.9, 0.0)]),
    Marker::Polygon(&[(0.0, 3.0), (2.6, -1.7), (-2.6, -1.7)]),
    Marker::Polygon(&[(0.0, -4.2), (1.1, -1.5), (4.0, -1.3), (1.8, 0.6), (2.5, 3.4), (0.0, 1.9), (-2.5, 3.4), (-1.8, 0.6), (-4.0, -1.3), (-1.1, -1.5)]),
    Marker::Polygon(&[(-2.2, -2.2), (2.2, -2.2), (-2.2, 2.2), (2.2, 2.2)]),
    Marker::Polygon(&[(3.6, 0.0), (-2.0, 3.1), (-2.0, -3.1)]),
    Marker::Polygon(&[(0.0, -3.0), (1.6, 0.0), (0.0, 3.0), (-1.6, 0.0)]),
    Marker::Polygon(&[(-3.3, 0.0), (1.8, 2.8), (1.8, -2.8)]),
    Marker::Polygon(&[(-2.5, -2.5), (-2.5, 2.5), (2.5, -2.5), (2.5, 2.5)]),
    Marker::Polygon(&[(0.0, -3.7), (3.5, -1.1), (2.2, 3.0), (-2.2, 3.0), (-3.5, -1.1)]),
];

/// No marker reaches further than this from its centre, in points.
pub(crate) const MARKER_REACH: f64 = 4.5;

/// The look of one curve.
#[derive(Clone, Copy)]
pub(crate) struct LineLook {
    pub pen: Pen,
    marker: Marker,
    filled: bool,
}

impl LineLook {
    /// The series gives the colour and the marker. It gives the dash too, unless that has a meaning of
    /// its own.
    pub fn new(series: usize, dash: Option<usize>, greyscale: bool) -> LineLook {
        // A black line would hide the dashes of a black one that coincides with it.
        let colour = if greyscale {
            grey([125, 0, 70][series % 3])
        } else {
            PALETTE[series % PALETTE.len()]
        };
        let (filled, dash) =
            (dash.is_some_and(|dash| dash % 2 == 1), DASHES[dash.unwrap_or(series) % DASHES.len()]);
        LineLook {
            pen: Pen { colour, width: 0.9, dash },
            marker: MARKERS[series % MARKERS.len()],
            filled,
        }
    }

    /// For a legend's entry that is about the dash and the fill alone.
    pub fn neutral(self) -> LineLook {
        LineLook { pen: Pen { colour: grey(90), ..self.pen }, ..self }
    }

    /// The look of a series from elsewhere: filled markers, and no line.
    pub fn unjoined(self) -> LineLook {
        LineLook { pen: Pen { width: 0.0, ..self.pen }, filled: true, ..self }
    }

    pub fn is_joined(&self) -> bool {
        self.pen.width > 0.0
    }

    /// A filled marker is smaller, to fit inside the open one of the same series.
    fn zoom(&self) -> f64 {
        if self.filled { 0.62 } else { 1.0 }
    }

    /// Larger markers are drawn first, so that they cover none.
    pub fn marker_size(&self) -> f64 {
        self.zoom()
            * match self.marker {
                Marker::Circle(radius) => radius,
                Marker::Polygon(corners) => {
                    corners.iter().map(|(x, y)| (x * x + y * y).sqrt()).fold(0.0, f64::max)
                }
            }
    }

    pub fn mark(&self, canvas: &mut Canvas, (x, y): Point) {
        let (pen, zoom) = (Pen::solid(self.pen.colour, 0.7), self.zoom());
        match self.marker {
            Marker::Circle(radius) => canvas.circle((x, y), radius * zoom, pen, self.filled),
            Marker::Polygon(corners) => {
                let corners: Vec<Point> =
                    corners.iter().map(|(dx, dy)| (x + dx * zoom, y + dy * zoom)).collect();
                if self.filled {
                    canvas.polygon(&corners, pen.colour, 1.0);
                }
                canvas.outline(&corners, if self.filled { Pen { width: 0.3, ..pen } } else { pen });
            }
        }
    }
}

/// The look of one set of bars.
#[derive(Clone, Copy)]
pub(crate) struct BarLook {
    fill: Colour,
    /// The slopes of the hatching.
    hatch: &'static [f64],
}

impl BarLook {
    pub fn new(index: usize, greyscale: bool) -> BarLook {
        const HATCHES: [&[f64]; 6] = [&[], &[1.0], &[-1.0], &[0.0], &[1.0, -1.0], &[]];
        const GREYS: [u8; 12] = [70, 215, 140, 255, 180, 235, 0, 90, 255, 110, 60, 160];
        let fill = if greyscale {
            grey(GREYS[index % GREYS.len()])
        } else {
            PALETTE[index % PALETTE.len()]
        };
        BarLook { fill, hatch: HATCHES[index % HATCHES.len()] }
    }

    /// A bar of no height still gets its outline, which tells zero from missing.
    pub fn paint(&self, canvas: &mut Canvas, bar: Rect) {
        const SPACING: f64 = 3.2;
        canvas.rect(bar, self.fill);
        let RGBColor(red, green, blue) = self.fill;
        let dark = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue) < 130.0;
        let pen = Pen::solid(if dark { PAPER } else { INK }, 0.35);
        for &slope in self.hatch {
            // Each stroke starts on the left edge, or on its extension, and is cut to the bar.
            let first = bar.top - bar.width();
            for stroke in 0..=((bar.height() + 2.0 * bar.width()) / SPACING) as usize {
                let y = first + stroke as f64 * SPACING;
                let (from, to) = if slope == 0.0 {
                    (0.0, if y > bar.top && y < bar.bottom { bar.width() } else { 0.0 })
                } else {
                    let (a, b) = ((bar.top - y) / slope, (bar.bottom - y) / slope);
                    (a.min(b).max(0.0), a.max(b).min(bar.width()))
                };
                if from < to {
                    canvas.path(&[from, to].map(|run| (bar.left + run, y + slope * run)), pen);
                }
            }
        }
        canvas.outline(&bar.corners(), Pen::solid(INK, 0.35));
    }
}

/// The colour of a heat map's zero: neutral, and lighter than the whole ramp.
pub(crate) const ZERO: Colour = grey(226);

/// A heat map's colour at `unit`, from 0 to 1. It darkens steadily, so it also reads in grey.
pub(crate) fn ramp(unit: f64, greyscale: bool) -> Colour {
    const WARM: [[f64; 3]; 5] = [
        [251.0, 170.0, 40.0],
        [229.0, 92.0, 48.0],
        [169.0, 46.0, 94.0],
        [100.0, 21.0, 110.0],
        [22.0, 11.0, 57.0],
    ];
    if greyscale {
        return grey((175.0 * (1.0 - unit)).round() as u8);
    }
    let along = unit * (WARM.len() - 1) as f64;
    let stop = (along as usize).min(WARM.len() - 2);
    let mix = |channel: usize| {
        let (from, to) = (WARM[stop][channel], WARM[stop + 1][channel]);
        (from + (to - from) * (along - stop as f64)).round() as u8
    };
    RGBColor(mix(0), mix(1), mix(2))
}
