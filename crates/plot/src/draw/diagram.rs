//! Dots and wires that the caller has laid out.

use std::f64::consts::TAU;

use plotters::style::RGBColor;

use crate::draw::canvas::{Align, Canvas, Pen, Point};
use crate::draw::colour_bar::ColourBar;
use crate::draw::frame::{self, MARGIN};
use crate::draw::legend::Legend;
use crate::draw::look::{self, INK, PAPER, grey};
use crate::draw::scale;
use crate::draw::text::Font;
use crate::style::FONT_PT;
use crate::{Axis, Figure, PlotError, Style};

/// The largest radius of a dot, in ems.
const MAX_RADIUS: f64 = 1.15;
/// Dots of a smaller radius, in points, would run together in print.
const MIN_RADIUS: f64 = 0.5;

/// The colours of the arrows after the first.
const ARROWS: [RGBColor; 5] = [
    RGBColor(0, 114, 178),
    RGBColor(0, 140, 100),
    RGBColor(204, 121, 167),
    RGBColor(220, 150, 0),
    RGBColor(40, 40, 40),
];

/// How a dot looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DotLook {
    /// A light circle.
    #[default]
    Plain,
    /// A member of a set. [`Diagram::SETS`] sets differ in colour, and then the looks repeat.
    Set(usize),
    /// A square in the colour of a set, or without one a white square.
    Square(Option<usize>),
    /// The same as a diamond.
    Diamond(Option<usize>),
    /// Filled grey.
    Shaded,
    /// Crossed out.
    Crossed,
    /// A light grey square.
    Box,
}

/// How a wire looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WireLook {
    /// A thin line.
    #[default]
    Plain,
    /// A dashed one.
    Broken,
    /// As heavy and dark as this value on the colour bar.
    Value(f64),
    /// Heavy, with an arrowhead in its middle. Arrows of different numbers differ in colour.
    Arrow(usize),
}

/// One dot of a [`Diagram`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dot {
    /// Its centre.
    pub at: (f64, f64),
    /// The text in it. If any label does not fit, none is drawn.
    pub label: String,
    /// Its look.
    pub look: DotLook,
    /// A value on the colour bar, drawn as a ring around it.
    pub value: Option<f64>,
}

/// Shapes in the caller's own units, from (0, 0) at the top left. They are scaled to the page.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagram {
    /// The width and the height of the whole.
    pub size: (f64, f64),
    /// The largest radius that a dot may have.
    pub radius: f64,
    /// The centre and the radius of each disc that lies behind some dots.
    pub discs: Vec<((f64, f64), f64)>,
    /// The text in the middle of each of the first discs.
    pub disc_labels: Vec<String>,
    /// Lines through points.
    pub wires: Vec<(Vec<(f64, f64)>, WireLook)>,
    /// The dots.
    pub dots: Vec<Dot>,
    /// What the looks of dots mean.
    pub dot_legend: Vec<(DotLook, String)>,
    /// What the looks of wires mean.
    pub wire_legend: Vec<(WireLook, String)>,
    /// The colour bar, which is drawn if anything has a value.
    pub value_axis: Axis,
    /// A title above the figure.
    pub title: Option<String>,
    /// What the caller wants among the figure's notes.
    pub notes: Vec<String>,
    /// Size and colour.
    pub style: Style,
}

impl Diagram {
    /// The number of sets that look different.
    pub const SETS: usize = 12;

    /// Draws it.
    ///
    /// # Errors
    /// [`PlotError::InvalidSetting`], or [`PlotError::NoRoom`] if the dots would be too small.
    pub fn draw(&self) -> Result<Figure, PlotError> {
        self.style.check()?;
        self.value_axis.check("value_axis")?;
        let mut canvas = Canvas::new(&self.style);
        self.notes.iter().for_each(|note| canvas.notes.add(note.clone()));
        let mut top = frame::title(&mut canvas, self.title.as_deref());
        let values = self.values();
        scale::check(&self.value_axis, "value", values.iter().copied())?;
        let beyond = values.iter().filter(|&&v| v != 0.0 && !self.value_axis.admits(v)).count();
        let what = "outside the range of the colour bar, so given the colour of its end";
        canvas.notes.count(what, beyond, "value");
        let colours = ColourBar::fit(&self.value_axis, &values, self.style.greyscale);
        if !values.is_empty() {
            top = colours.draw(&mut canvas, top, &self.value_axis.label_or("value"))?;
        }

        let dots = self.dot_legend.iter().map(|(_, label)| label.as_str());
        let wires = self.wire_legend.iter().map(|(_, label)| label.as_str());
        let labels: Vec<&str> = dots.chain(wires).collect();
        let legend = Legend::new(&canvas, top, &labels, 1, 14.0, self.style.legend);
        let space = legend.leaves();
        let width = canvas.width - 2.0 * MARGIN - space.right;
        let around = space.top + space.bottom + MARGIN;
        // A small network need not fill a wide page.
        let fitting = (width / self.size.0).min(1.6 * MAX_RADIUS * canvas.font.size / self.radius);
        let natural = (around + fitting * self.size.1).max(space.least_page).ceil();
        let height = canvas.height.unwrap_or(natural.min(canvas.max_height()));
        let scale = fitting.min((height - around) / self.size.1);
        let radius = (self.radius * scale).min(MAX_RADIUS * canvas.font.size);
        if !(MIN_RADIUS..f64::INFINITY).contains(&(self.radius * scale)) {
            let dimension = if scale < fitting { "height" } else { "width" };
            return Err(PlotError::NoRoom { dimension });
        }
        let left = MARGIN + (width - scale * self.size.0) / 2.0;
        let down = space.top + (height - around - scale * self.size.1) / 2.0;
        let painter = Painter { colours, radius, greyscale: self.style.greyscale };
        self.paint(&mut canvas, &painter, scale, |(x, y)| (left + scale * x, down + scale * y));

        let painter = Painter { radius: 3.8, ..painter };
        legend.draw(&mut canvas, height, |canvas, index, area| {
            let (x, y) = ((area.left + area.right) / 2.0, (area.top + area.bottom) / 2.0);
            match index.checked_sub(self.dot_legend.len()) {
                None => painter.dot(canvas, (x, y), self.dot_legend[index].0),
                Some(wire) => {
                    let sample = [(area.left, y), (area.right, y)];
                    painter.wire(canvas, &sample, self.wire_legend[wire].0);
                }
            }
        })?;
        canvas.finish(height)
    }

    fn values(&self) -> Vec<f64> {
        let of_wires = self.wires.iter().filter_map(|(_, look)| match look {
            WireLook::Value(value) => Some(*value),
            _ => None,
        });
        of_wires.chain(self.dots.iter().filter_map(|dot| dot.value)).collect()
    }

    fn paint(
        &self,
        canvas: &mut Canvas,
        painter: &Painter,
        scale: f64,
        at: impl Fn(Point) -> Point,
    ) {
        canvas.begin("disc");
        for &(centre, radius) in &self.discs {
            canvas.circle(at(centre), radius * scale, Pen::solid(grey(243), 0.0), true);
        }
        // What matters most is drawn last, so that nothing hides it.
        let weight = |look: WireLook| match look {
            WireLook::Value(value) => value.abs(),
            WireLook::Arrow(_) => f64::INFINITY,
            WireLook::Plain | WireLook::Broken => 0.0,
        };
        let mut wires: Vec<_> = self.wires.iter().collect();
        wires.sort_by(|a, b| weight(a.1).total_cmp(&weight(b.1)));
        let font = canvas.font;
        let small = Font { size: (font.size - 1.0).max(*FONT_PT.start()) };
        let fits = |dot: &Dot| small.width(&dot.label).max(small.size) <= 1.75 * painter.radius;
        let labelled = self.dots.iter().all(fits);
        // Where there are no labels to keep clear, an arrow passes over the dots in its way.
        let (over, under): (Vec<_>, Vec<_>) =
            wires.into_iter().partition(|wire| matches!(wire.1, WireLook::Arrow(_)) && !labelled);
        let paint_wires = |canvas: &mut Canvas, wires: Vec<&(Vec<Point>, WireLook)>| {
            canvas.begin("wire");
            for (points, look) in wires {
                painter.wire(canvas, &points.iter().copied().map(&at).collect::<Vec<_>>(), *look);
            }
        };
        paint_wires(canvas, under);
        canvas.begin("dot");
        for dot in &self.dots {
            if let Some(value) = dot.value {
                let pen = Pen::solid(painter.colours.colour(value), 0.0);
                canvas.circle(at(dot.at), 1.45 * painter.radius, pen, true);
            }
            painter.dot(canvas, at(dot.at), dot.look);
        }

        paint_wires(canvas, over);
        canvas.font = small;
        for (&(centre, _), label) in self.discs.iter().zip(&self.disc_labels) {
            let (x, y) = at(centre);
            canvas.text(
                &small.wrap(label, f64::INFINITY),
                (x, y - small.line() / 2.0),
                Align::Middle,
            );
        }
        if labelled {
            canvas.begin("dot-label");
            for dot in &self.dots {
                let (x, y) = at(dot.at);
                canvas.ink =
                    if dot.look == DotLook::Shaded && painter.greyscale { PAPER } else { INK };
                let block = small.wrap(&dot.label, f64::INFINITY);
                canvas.text(&block, (x, y - small.line() / 2.0), Align::Middle);
            }
        } else {
            canvas.notes.add(
                "the labels in the dots are left out; a wider figure has room for them".to_owned(),
            );
        }
        (canvas.font, canvas.ink) = (font, INK);
    }
}

/// Draws dots and wires, for the diagram and for its legend.
struct Painter {
    colours: ColourBar,
    radius: f64,
    greyscale: bool,
}

impl Painter {
    /// Lines thin down with the dots, so that a large diagram does not clog.
    fn pen_width(&self, full: f64) -> f64 {
        (full * (self.radius / 6.0).min(1.0)).max(0.2)
    }

    fn dot(&self, canvas: &mut Canvas, (x, y): Point, look: DotLook) {
        let radius = self.radius;
        let (fill, edge) = match look {
            DotLook::Set(set) => (look::tint(set, self.greyscale), Pen::solid(INK, 0.9)),
            DotLook::Square(set) | DotLook::Diamond(set) => {
                // In greyscale the shape is taken, so only the shade is left for the set.
                let fill = |set: usize| {
                    look::tint(if self.greyscale { 4 * set } else { set }, self.greyscale)
                };
                (set.map_or(PAPER, fill), Pen::solid(INK, 0.9))
            }
            DotLook::Box => (grey(225), Pen::solid(grey(110), 0.4)),
            DotLook::Shaded if self.greyscale => (grey(75), Pen::solid(grey(75), 0.4)),
            DotLook::Shaded => (grey(200), Pen::solid(grey(200), 0.4)),
            DotLook::Plain | DotLook::Crossed => (PAPER, Pen::solid(grey(140), 0.4)),
        };
        let edge = Pen { width: self.pen_width(edge.width), ..edge };
        // The sides, the turn of the first corner, and the reach of the corners.
        let (sides, turn, reach) = match look {
            DotLook::Box | DotLook::Square(_) => (4, 0.125, 1.25),
            DotLook::Diamond(_) => (4, 0.0, 1.35),
            DotLook::Set(_) if !self.greyscale => (0, 0.0, 1.0),
            DotLook::Set(set) if set % 4 == 1 => (4, 0.125, 1.25),
            DotLook::Set(set) if set % 4 == 2 => (4, 0.0, 1.3),
            DotLook::Set(set) if set % 4 == 3 => (6, 0.0, 1.12),
            _ => (0, 0.0, 1.0),
        };
        if sides == 0 {
            canvas.circle((x, y), radius, Pen::solid(fill, 0.0), true);
            canvas.circle((x, y), radius, edge, false);
        } else {
            let corner = |side: u32| {
                let (sin, cos) = (TAU * (turn + f64::from(side) / f64::from(sides))).sin_cos();
                (x + reach * radius * cos, y + reach * radius * sin)
            };
            let corners: Vec<Point> = (0..sides).map(corner).collect();
            canvas.polygon(&corners, fill, 1.0);
            canvas.outline(&corners, edge);
        }
        if look == DotLook::Crossed {
            let pen = Pen::solid(look::alarm(self.greyscale), self.pen_width(0.9));
            // The arms stop short of the middle, where the label is.
            for (dx, dy) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
                let arm = [0.5, 1.05].map(|out| (x + dx * out * radius, y + dy * out * radius));
                canvas.path(&arm, pen);
            }
        }
    }

    fn wire(&self, canvas: &mut Canvas, points: &[Point], look: WireLook) {
        let alarm = look::alarm(self.greyscale);
        let pen = match look {
            WireLook::Plain => Pen::solid(grey(if self.radius < 3.0 { 195 } else { 150 }), 0.5),
            WireLook::Broken => Pen { dash: &[1.2, 1.8], ..Pen::solid(alarm, 0.8) },
            WireLook::Value(0.0) => Pen::solid(grey(205), 0.5),
            WireLook::Value(value) => {
                Pen::solid(self.colours.colour(value), 1.0 + 2.0 * self.colours.share(value))
            }
            WireLook::Arrow(number) if number == 0 || self.greyscale => Pen::solid(alarm, 1.6),
            WireLook::Arrow(number) => Pen::solid(ARROWS[(number - 1) % ARROWS.len()], 1.6),
        };
        let (is_arrow, colour) = (matches!(look, WireLook::Arrow(_)), pen.colour);
        let width = if is_arrow { pen.width } else { self.pen_width(pen.width) };
        canvas.path(points, Pen { width, ..pen });
        if is_arrow && points.len() > 1 {
            let (from, to) = (points[points.len() / 2 - 1], points[points.len().div_ceil(2)]);
            let (sin, cos) = (to.1 - from.1).atan2(to.0 - from.0).sin_cos();
            let (x, y) = ((from.0 + to.0) / 2.0, (from.1 + to.1) / 2.0);
            let head = [(3.4, 0.0), (-2.6, 2.9), (-2.6, -2.9)]
                .map(|(on, off)| (x + on * cos - off * sin, y + on * sin + off * cos));
            canvas.polygon(&head, colour, 1.0);
        }
    }
}
