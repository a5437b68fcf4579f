//! Line plots: a curve for each series, with the intervals of its points.

use std::collections::HashSet;

use crate::draw::canvas::{Canvas, Pen, Point};
use crate::draw::curves::{self, Curve, Mark, Sample};
use crate::draw::data::{Data, Positions};
use crate::draw::frame::{Frame, Panel, Side};
use crate::draw::legend::Legend;
use crate::draw::line_key::LineKey;
use crate::draw::look::{LineLook, MARKER_REACH};
use crate::draw::ruler::Ruler;
use crate::draw::scale::{self, Numeric, Role};
use crate::draw::slots::Slots;
use crate::{PlotError, PlotSpec, number};

const MAX_CURVES: usize = 24;
/// Detail finer than this, in points, is lost in print.
const GRAIN: f64 = 0.25;
/// With less than this for each point, markers and error bars would blot out the line.
const CROWDED: f64 = 4.0;
/// The distance between the markers that a crowded line keeps.
const MARKER_SPACING: f64 = 24.0;

/// Draws the plot below `top` and returns the height of the page.
pub(crate) fn draw(
    canvas: &mut Canvas,
    data: &Data,
    spec: &PlotSpec,
    top: f64,
) -> Result<f64, PlotError> {
    let (curves, lanes) = curves::collect(data, spec, &mut canvas.notes)?;
    PlotError::limit(
        "curves",
        curves.len(),
        MAX_CURVES,
        "draw fewer y columns or series, or use panels",
    )?;

    let (numeric, slots);
    let (x_ruler, xs): (Ruler, Vec<Place>) = match data.rows.positions(&spec.x)? {
        Positions::Numbers(values) => {
            scale::check(&spec.x_axis, &spec.x, values.iter().copied())?;
            numeric = Numeric::fit(&spec.x_axis, Role::Parameter, &values, &[]);
            (
                Ruler::Numeric(&numeric),
                values.iter().map(|&value| Place::on(&numeric, value)).collect(),
            )
        }
        names => {
            let of_row;
            (slots, of_row) = Slots::fit(names, &spec.x_axis, &spec.x, &mut canvas.notes)?;
            let place = |slot| Place { unit: slots.unit(slot), inside: true };
            (Ruler::Slots(&slots), of_row.into_iter().flatten().map(place).collect())
        }
    };
    let y_axis =
        curves::y_axis(&curves, spec, Role::Measure, |row| xs[row].inside, &mut canvas.notes)?;

    let key = LineKey::new(&curves, data, spec);
    let labels: Vec<&str> = key.entries.iter().map(|(label, _)| label.as_str()).collect();
    let legend = Legend::new(canvas, top, &labels, key.run, 24.0, spec.style.legend);
    let inset = (MARKER_REACH + 1.5, MARKER_REACH);
    let frame = Frame {
        x: Side { ruler: x_ruler, label: spec.x_axis.label_or(&spec.x), inset, grid: false },
        y: Side { ruler: Ruler::Numeric(&y_axis), label: spec.y_label(), inset, grid: true },
        captions: &data.panels.labels,
        min_panel_width: 12.0 * canvas.font.size,
        lanes: &lanes,
    };
    let layout = frame.lay_out(canvas, legend.leaves())?;
    legend.draw(canvas, layout.height, |canvas, index, area| {
        let (look, y) = (key.entries[index].1, (area.top + area.bottom) / 2.0);
        if look.is_joined() {
            canvas.path(&[(area.left, y), (area.right, y)], look.pen);
        }
        look.mark(canvas, ((area.left + area.right) / 2.0, y));
    })?;
    layout.grid(canvas);
    layout.axes(canvas);
    for (index, panel) in layout.panels.iter().enumerate() {
        let mut traces: Vec<Trace> = curves
            .iter()
            .zip(&key.looks)
            .map(|(curve, &look)| Trace::new(curve, index, &xs, &y_axis, panel, look))
            .collect();
        traces.iter().for_each(|trace| trace.intervals(canvas));
        for trace in traces.iter().filter(|trace| trace.look.is_joined()) {
            trace.line(canvas, spec.cumulative);
        }
        traces.sort_by(|a, b| b.look.marker_size().total_cmp(&a.look.marker_size()));
        for (turn, trace) in traces.iter().enumerate() {
            trace.markers(canvas, turn as f64 / traces.len() as f64, spec.cumulative);
            canvas.begin("mark");
            for (x, lane) in trace.first_marks() {
                trace.look.mark(canvas, panel.at((x, panel.lane(lane))));
            }
            // Its colour says which of several points at one place a share belongs to.
            let ink = std::mem::replace(&mut canvas.ink, trace.look.pen.colour);
            for (x, y, sample) in trace.visible() {
                sample.write_share(canvas, panel.at((x.unit, y.unit)));
            }
            canvas.ink = ink;
        }
    }
    Ok(layout.height)
}

/// A position along one axis.
#[derive(Clone, Copy)]
struct Place {
    unit: f64,
    inside: bool,
}

impl Place {
    fn on(axis: &Numeric, value: f64) -> Place {
        Place { unit: axis.unit(value), inside: axis.contains(value) }
    }

    /// A value lost in the break of an axis has no position for a line to head for.
    fn in_break(self) -> bool {
        !self.inside && (0.0..=1.0).contains(&self.unit)
    }
}

/// One curve in one panel.
struct Trace<'a> {
    /// From left to right.
    points: Vec<(Place, Place, &'a Sample)>,
    /// Also from left to right.
    marks: Vec<(Place, &'a Mark)>,
    y_axis: &'a Numeric,
    panel: &'a Panel,
    look: LineLook,
}

impl<'a> Trace<'a> {
    fn new(
        curve: &'a Curve,
        index: usize,
        xs: &[Place],
        y_axis: &'a Numeric,
        panel: &'a Panel,
        look: LineLook,
    ) -> Self {
        let mut points: Vec<_> = curve.panels[index]
            .iter()
            .map(|sample| (xs[sample.row], Place::on(y_axis, sample.y), sample))
            .collect();
        points.sort_by(|a, b| a.0.unit.total_cmp(&b.0.unit));
        let marks = curve.marks.iter().filter(|mark| mark.panel == index);
        let mut marks: Vec<_> = marks.map(|mark| (xs[mark.row], mark)).collect();
        marks.sort_by(|a, b| a.0.unit.total_cmp(&b.0.unit));
        Trace { points, marks, y_axis, panel, look }
    }

    fn visible(&self) -> impl Iterator<Item = &(Place, Place, &'a Sample)> {
        self.points.iter().filter(|(x, y, _)| x.inside && y.inside)
    }

    fn crowded(&self) -> bool {
        self.visible().count() as f64 * CROWDED > self.panel.area.width()
    }

    /// The straight pieces of the line. A `stepped` one rises from zero, and only at its points.
    fn segments(&self, stepped: bool) -> Vec<[Point; 2]> {
        let mut segments = Vec::new();
        if let Some((x, y, _)) = self.points.first().filter(|_| stepped) {
            segments.push([(x.unit, self.y_axis.unit(0.0)), (x.unit, y.unit)]);
        }
        for pair in self.points.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(|(x, y, _)| (x.unit, y.unit));
            let later = &self.marks[self.marks.partition_point(|(x, _)| x.unit <= from.0)..];
            let gap = later.iter().take_while(|(x, _)| x.unit < to.0).any(|(_, mark)| mark.is_gap);
            if gap || pair.iter().any(|(x, y, _)| x.in_break() || y.in_break()) {
                continue;
            }
            if stepped {
                segments.extend([[from, (to.0, from.1)], [(to.0, from.1), to]]);
            } else {
                segments.push([from, to]);
            }
        }
        segments
    }

    fn line(&self, canvas: &mut Canvas, stepped: bool) {
        let mut runs: Vec<Vec<Point>> = Vec::new();
        for [from, to] in self.segments(stepped) {
            let Some([from, to]) = clip(from, to).map(|ends| ends.map(|end| self.panel.at(end)))
            else {
                continue;
            };
            // Cut ends that are too close to tell apart are joined, which bounds the runs.
            let joins =
                |end: &Point| (end.0 - from.0).abs() < GRAIN && (end.1 - from.1).abs() < GRAIN;
            match runs.last_mut() {
                Some(run) if run.last().is_some_and(joins) => run.push(to),
                _ => runs.push(vec![from, to]),
            }
        }
        canvas.begin("line");
        for run in runs {
            canvas.path(&simplify(&run), self.look.pen);
        }
    }

    fn intervals(&self, canvas: &mut Canvas) {
        let colour = self.look.pen.colour;
        canvas.begin("interval");
        let shown: Vec<_> = self
            .points
            .iter()
            .filter(|(x, ..)| x.inside)
            .map(|(x, _, sample)| (x.unit, sample))
            .collect();
        if shown.len() as f64 * CROWDED <= self.panel.area.width() {
            for (x, interval) in shown.iter().filter_map(|(x, sample)| Some((*x, sample.interval?)))
            {
                curves::whisker(
                    canvas,
                    self.panel,
                    self.y_axis,
                    x,
                    interval,
                    Pen::solid(colour, 0.6),
                    1.8,
                );
            }
        } else if shown.iter().any(|(_, sample)| sample.interval.is_some()) {
            // Too many for error bars: a band, which narrows to the line where there is no interval.
            let edge = |pick: fn((f64, f64)) -> f64| {
                let at = |(x, sample): &(f64, &&Sample)| {
                    self.panel.at((
                        *x,
                        self.y_axis.unit(sample.interval.map_or(sample.y, pick)).clamp(0.0, 1.0),
                    ))
                };
                simplify(&shown.iter().map(at).collect::<Vec<_>>())
            };
            let band: Vec<Point> = edge(|ends| ends.0)
                .into_iter()
                .chain(edge(|ends| ends.1).into_iter().rev())
                .collect();
            canvas.polygon(&band, colour, 0.2);
        }
    }

    /// `phase`, from 0 to 1, staggers the markers of crowded lines against each other.
    fn markers(&self, canvas: &mut Canvas, phase: f64, stepped: bool) {
        let mut points: Vec<Point> =
            self.visible().map(|(x, y, _)| self.panel.at((x.unit, y.unit))).collect();
        if self.crowded() && !self.look.is_joined() {
            // Without a line, only markers that print on the same spot can be spared.
            points.dedup_by_key(|point| [point.0, point.1].map(|at| (at / GRAIN) as i64));
        } else if self.crowded() || stepped {
            if !stepped {
                let note =
                    "a line has too many points to mark each; it still passes through all of them";
                canvas.notes.add(note.to_owned());
            }
            points.dedup_by_key(|point| (point.0 / MARKER_SPACING + phase).floor() as i64);
        }
        canvas.begin("marker");
        for point in points {
            self.look.mark(canvas, point);
        }
    }

    /// Where each run of marked rows begins, and its lane.
    fn first_marks(&self) -> impl Iterator<Item = (f64, usize)> {
        let shown: Vec<(f64, usize)> = self
            .marks
            .iter()
            .filter(|(x, _)| x.inside)
            .map(|(x, mark)| (x.unit, mark.lane))
            .collect();
        let mut rows: Vec<f64> = self
            .points
            .iter()
            .map(|point| point.0.unit)
            .chain(shown.iter().map(|mark| mark.0))
            .collect();
        rows.sort_by(f64::total_cmp);
        let marked: HashSet<(u64, usize)> =
            shown.iter().map(|&(x, lane)| (x.to_bits(), lane)).collect();
        shown.into_iter().filter(move |&(x, lane)| {
            let before = rows[..rows.partition_point(|&other| other < x)].last();
            before.is_none_or(|before| !marked.contains(&(before.to_bits(), lane)))
        })
    }
}

/// The part of a segment inside the unit square. Moving an outside point onto the edge instead
/// would draw a false slope or plateau.
fn clip(from: Point, to: Point) -> Option<[Point; 2]> {
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for (start, end) in [(from.0, to.0), (from.1, to.1)] {
        if start.max(end) < 0.0 || start.min(end) > 1.0 {
            return None;
        }
        if start != end {
            let (a, b) = (-start / (end - start), (1.0 - start) / (end - start));
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
    }
    let at = |t: f64| (from.0 + t * (to.0 - from.0), from.1 + t * (to.1 - from.1));
    (enter <= leave).then(|| [at(enter), at(leave)])
}

/// Keeps the ends and the extremes of each strip one grain wide, which prints the same.
fn simplify(points: &[Point]) -> Vec<Point> {
    let mut kept = Vec::new();
    for strip in points.chunk_by(|a, b| (a.0 / GRAIN).floor() == (b.0 / GRAIN).floor()) {
        match (strip, number::extent(strip.iter().map(|point| point.1))) {
            ([first, _, _, _, .., last], Some((top, bottom))) => {
                kept.extend([*first, (first.0, top), (last.0, bottom), *last])
            }
            _ => kept.extend(strip),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clipping_keeps_the_slope() {
        assert_eq!(clip((0.0, 0.0), (1.0, 4.0)), Some([(0.0, 0.0), (0.25, 1.0)]));
        assert_eq!(clip((0.0, 2.0), (1.0, 4.0)), None);
    }

    #[test]
    fn simplifying_keeps_a_spike() {
        let mut points: Vec<Point> = (0..1000).map(|i| (f64::from(i) / 1000.0, 5.0)).collect();
        points[333].1 = 50.0;
        let kept = simplify(&points);
        assert!(kept.len() <= 16 && kept.iter().any(|point| point.1 == 50.0));
    }
}
