//! Space-time charts: moves from row to row, each taking one unit of time.

use crate::draw::canvas::{Canvas, Pen, Point};
use crate::draw::frame::{self, Frame, Side};
use crate::draw::legend::Legend;
use crate::draw::look::{self, LineLook, grey};
use crate::draw::ruler::Ruler;
use crate::draw::scale::{Numeric, Role};
use crate::draw::slots::Slots;
use crate::{Axis, Figure, PlotError, Scale, Style};

/// Up to this many rows each get their label.
const LABELLED_ROWS: usize = 32;
/// Rows or moves narrower than this, in points, cannot be followed by eye.
const LEGIBLE: f64 = 1.5;

/// One move of a [`Timeline`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    /// Whether it is drawn heavy, with a dot at its end.
    pub flagged: bool,
    /// Its place in [`Timeline::series`].
    pub series: usize,
    /// When it begins.
    pub time: i64,
    /// The row that it leaves, and the row that it reaches.
    pub rows: (usize, usize),
}

/// A space-time chart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline {
    /// The label of each row, from the bottom.
    pub rows: Vec<String>,
    /// The moves.
    pub moves: Vec<Move>,
    /// The legend's text for each series.
    pub series: Vec<String>,
    /// The legend's text for flagged moves.
    pub flag_name: String,
    /// Times to draw a vertical line at, and the legend's text for those.
    pub dividers: (Vec<i64>, String),
    /// The horizontal axis. It is always linear.
    pub x_axis: Axis,
    /// The label of the vertical axis.
    pub y_label: String,
    /// A title above the figure.
    pub title: Option<String>,
    /// Size and colour.
    pub style: Style,
}

/// What an entry of the legend stands for.
#[derive(Clone, Copy)]
enum Entry {
    Series(usize),
    Flagged,
    Divider,
}

impl Timeline {
    /// Draws it.
    ///
    /// # Errors
    /// [`PlotError::NoData`] if no move is within the limits, or those of a crowded figure.
    pub fn draw(&self) -> Result<Figure, PlotError> {
        self.style.check()?;
        self.x_axis.check("x_axis")?;
        let mut canvas = Canvas::new(&self.style);
        let top = frame::title(&mut canvas, self.title.as_deref());
        let ends = |step: &Move| [step.time as f64, step.time as f64 + 1.0];
        let mut moves = self.moves.clone();
        moves.retain(|step| ends(step).into_iter().all(|time| self.x_axis.admits(time)));
        moves.sort_unstable();
        moves.dedup();
        if moves.is_empty() {
            return Err(PlotError::no_data("nothing moves within the limits of the x axis"));
        }
        if moves.iter().any(|step| step.rows.0.max(step.rows.1) >= self.rows.len()) {
            return Err(PlotError::setting("moves", "names a row that `rows` lacks"));
        }
        let times: Vec<f64> = moves.iter().flat_map(ends).collect();
        let linear = Axis { scale: Scale::Linear, ..self.x_axis.clone() };
        let time = Numeric::fit(&linear, Role::Parameter, &times, &[]);
        let rows = Slots::listed(self.rows.clone(), self.rows.len() <= LABELLED_ROWS);

        let (dividers, divider_name) = &self.dividers;
        let series = self.series.iter().enumerate().map(|(at, name)| (Entry::Series(at), &**name));
        let flagged = moves.iter().any(|step| step.flagged);
        let (entries, labels): (Vec<Entry>, Vec<&str>) = series
            .chain(flagged.then_some((Entry::Flagged, &*self.flag_name)))
            .chain((!dividers.is_empty()).then_some((Entry::Divider, &**divider_name)))
            .unzip();
        let legend = Legend::new(&canvas, top, &labels, 1, 16.0, self.style.legend);
        let side = |ruler, label, grid| Side { ruler, label, inset: (2.0, 2.0), grid };
        let frame = Frame {
            x: side(Ruler::Numeric(&time), self.x_axis.label_or("time"), false),
            y: side(Ruler::Slots(&rows), self.y_label.clone(), rows.named),
            captions: &[String::new()],
            lanes: &[],
            min_panel_width: 0.0,
        };
        let layout = frame.lay_out(&canvas, legend.leaves())?;
        let panel = &layout.panels[0];
        let unit = panel.area.width() / (time.high - time.low);
        let room = unit.min(panel.area.height() / self.rows.len() as f64);
        if room < LEGIBLE {
            let advice =
                "single moves are too small to follow; narrow the x axis or enlarge the figure";
            canvas.notes.add(advice.to_owned());
        }
        layout.grid(&mut canvas);
        canvas.begin("divider");
        for at in dividers.iter().map(|&at| at as f64).filter(|&at| time.contains(at)) {
            let line = [0.0, 1.0].map(|y| panel.at((time.unit(at), y)));
            self.stroke(&mut canvas, line, Entry::Divider, room);
        }
        for step in moves {
            let [begin, end] = ends(&step).map(|at| time.unit(at));
            let line = [(begin, step.rows.0), (end, step.rows.1)]
                .map(|(x, row)| panel.at((x, rows.unit(row))));
            canvas.begin(if step.flagged { "flagged" } else { "move" });
            let entry = if step.flagged { Entry::Flagged } else { Entry::Series(step.series) };
            self.stroke(&mut canvas, line, entry, room);
        }
        layout.axes(&mut canvas);
        legend.draw(&mut canvas, layout.height, |canvas, index, area| {
            let y = (area.top + area.bottom) / 2.0;
            self.stroke(
                canvas,
                [(area.left, y), (area.right - 2.4, y)],
                entries[index],
                f64::INFINITY,
            );
        })?;
        canvas.finish(layout.height)
    }

    /// Lines thin down where a move has little `room`.
    fn stroke(&self, canvas: &mut Canvas, [from, to]: [Point; 2], entry: Entry, room: f64) {
        let (greyscale, thin) = (self.style.greyscale, (room / 4.0).clamp(0.35, 1.0));
        match entry {
            Entry::Divider => {
                let pen = Pen { dash: &[0.8, 1.6], ..Pen::solid(grey(110), 0.5 * thin) };
                canvas.path(&[from, to], pen);
            }
            Entry::Series(series) => {
                let pen = LineLook::new(series, None, greyscale).pen;
                let colour = if greyscale { grey(135) } else { pen.colour };
                canvas.path(&[from, to], Pen { colour, width: 0.55 * thin, ..pen });
            }
            Entry::Flagged => {
                // At the end, since two opposite moves share their middle.
                let (x, y) = to;
                let pen = Pen::solid(look::INK, 1.2 * thin);
                canvas.path(&[from, to], pen);
                canvas.circle((x, y), 2.4 * thin, pen, true);
                let core = if greyscale { look::PAPER } else { look::alarm(false) };
                canvas.circle((x, y), 1.7 * thin, Pen::solid(core, 0.0), true);
            }
        }
    }
}
