//! Lays out the panels around their measured labels, and draws their axes.

use crate::PlotError;
use crate::draw::canvas::{Align, Canvas, Point, Rect};
use crate::draw::look::{AXIS, GRID};
use crate::draw::ruler::{Labels, Ruler};
use crate::draw::text::{Block, Font};

/// The blank edge of the page, in points.
pub(crate) const MARGIN: f64 = 2.0;
pub(crate) const TICK: f64 = 2.5;
/// From an axis to its tick labels.
const LABEL_OFFSET: f64 = TICK + 1.5;
/// The height of a lane above the y axis, and of the break below the lanes.
const LANE: f64 = 12.0;
const LANE_BREAK: f64 = 5.0;
const MIN_PANEL: f64 = 30.0;

/// Draws the title, if any, and returns where the rest of the figure starts.
pub(crate) fn title(canvas: &mut Canvas, title: Option<&str>) -> f64 {
    let Some(title) = title else { return MARGIN };
    let block = canvas.font.wrap(title, canvas.width - 2.0 * MARGIN);
    canvas.begin("title");
    canvas.text(&block, (canvas.width / 2.0, MARGIN), Align::Middle);
    MARGIN + block.height + 0.5 * canvas.font.size
}

/// What a title and a legend leave of the page, in points.
#[derive(Clone, Copy)]
pub(crate) struct Space {
    pub top: f64,
    /// Taken from the right edge and from the bottom.
    pub right: f64,
    pub bottom: f64,
    /// The height that the page needs whatever the panels do.
    pub least_page: f64,
}

impl Space {
    pub fn below(top: f64) -> Space {
        Space { top, right: 0.0, bottom: 0.0, least_page: 0.0 }
    }
}

/// One of the two axes that the panels share.
pub(crate) struct Side<'a> {
    pub ruler: Ruler<'a>,
    pub label: String,
    /// Points between the panel's edges and the start and end of the range, to keep marks whole.
    pub inset: (f64, f64),
    pub grid: bool,
}

impl Side<'_> {
    fn span(&self, length: f64) -> f64 {
        length - self.inset.0 - self.inset.1
    }
}

/// What a kind of plot asks of the layout.
pub(crate) struct Frame<'a> {
    pub x: Side<'a>,
    pub y: Side<'a>,
    /// One for each panel; an empty one takes no room.
    pub captions: &'a [String],
    /// Panels are stacked rather than made narrower than this.
    pub min_panel_width: f64,
    /// The names of positions above the y axis, broken off from it.
    pub lanes: &'a [String],
}

pub(crate) struct Panel {
    edge: Rect,
    /// The part that the ranges of the axes cover.
    pub area: Rect,
}

impl Panel {
    /// The point at these shares of the two axes.
    pub fn at(&self, (x, y): (f64, f64)) -> Point {
        (self.area.left + x * self.area.width(), self.area.bottom - y * self.area.height())
    }

    /// The share of the y axis, above 1, at which a lane lies.
    pub fn lane(&self, lane: usize) -> f64 {
        1.0 + (LANE_BREAK + LANE * (lane + 1) as f64) / self.area.height()
    }
}

/// The room around each panel, in points.
#[derive(Clone, Copy, Default, PartialEq)]
struct Margins {
    y_label: f64,
    y_ticks: f64,
    x_label: f64,
    x_ticks: f64,
    caption: f64,
    /// How far the first and last x tick labels stick out past the panel.
    overhang: (f64, f64),
}

pub(crate) struct Layout<'a> {
    frame: Frame<'a>,
    pub panels: Vec<Panel>,
    pub height: f64,
    columns: usize,
    margins: Margins,
    x_ticks: Labels,
    y_ticks: Labels,
    x_label: Block,
    y_label: Block,
    captions: Vec<Block>,
}

impl<'a> Frame<'a> {
    /// Fits the panels into `space`.
    pub fn lay_out(mut self, canvas: &Canvas, space: Space) -> Result<Layout<'a>, PlotError> {
        let (font, columns) = (&canvas.font, self.columns(canvas, space));
        if !self.lanes.is_empty() {
            self.y.inset.1 = self.lanes_height() + LANE / 2.0;
        }
        // Labels depend on the panels' size, and that on the labels. Margins only grow, and there
        // are only so many ways to set the labels, so this settles in a few rounds.
        let mut margins = Margins::default();
        loop {
            let (panels, height) = self.place(canvas, space, columns, &margins)?;
            let (Panel { edge, area }, all) = (&panels[0], bounds(&panels));
            let x_ticks = self.x.ruler.across(area.width(), font)?;
            let mut y_ticks = self.y.ruler.upwards(area.height(), font)?;
            for (lane, name) in self.lanes.iter().enumerate() {
                y_ticks.blocks.push((panels[0].lane(lane), font.wrap(name, f64::INFINITY)));
            }
            let x_label = font.wrap(&self.x.label, all.width());
            let y_label = font.wrap(&self.y.label, all.height() + 2.0 * MARGIN);
            let captions: Vec<_> =
                self.captions.iter().map(|caption| font.wrap(caption, edge.width())).collect();

            let mut overhang = margins.overhang;
            for (unit, block) in &x_ticks.blocks {
                let half = if x_ticks.turned { block.height } else { block.width } / 2.0;
                let x = area.left + unit * area.width();
                overhang = (
                    overhang.0.max((edge.left - x + half).ceil()),
                    overhang.1.max((x + half - edge.right).ceil()),
                );
            }
            let x_depth = x_ticks
                .largest(|block| if x_ticks.turned { block.width + 1.0 } else { block.height });
            let needed = Margins {
                y_label: margins.y_label.max(y_label.height + 0.35 * font.size),
                y_ticks: margins.y_ticks.max(y_ticks.largest(|block| block.width) + LABEL_OFFSET),
                x_label: margins.x_label.max(x_label.height + 0.15 * font.size),
                x_ticks: margins.x_ticks.max(x_depth + LABEL_OFFSET),
                caption: captions
                    .iter()
                    .map(|block| block.height + 1.5)
                    .fold(margins.caption.max(0.6 * font.size), f64::max),
                overhang,
            };
            if needed == margins {
                return Ok(Layout {
                    frame: self,
                    panels,
                    height,
                    columns,
                    margins,
                    x_ticks,
                    y_ticks,
                    x_label,
                    y_label,
                    captions,
                });
            }
            margins = needed;
        }
    }

    fn lanes_height(&self) -> f64 {
        if self.lanes.is_empty() { 0.0 } else { LANE_BREAK + LANE * self.lanes.len() as f64 }
    }

    fn columns(&self, canvas: &Canvas, space: Space) -> usize {
        let (count, em) = (self.captions.len(), canvas.font.size);
        let fitting = (((canvas.width - space.right - 4.0 * em) / (self.min_panel_width + em))
            as usize)
            .clamp(1, count);
        // Three panels look better stacked than as two and a hole.
        if (count, fitting) == (3, 2) { 1 } else { count.div_ceil(count.div_ceil(fitting)) }
    }

    fn place(
        &self,
        canvas: &Canvas,
        space: Space,
        columns: usize,
        margins: &Margins,
    ) -> Result<(Vec<Panel>, f64), PlotError> {
        let (font, rows) = (&canvas.font, self.captions.len().div_ceil(columns));
        let (top, right) = (space.top, canvas.width - space.right - MARGIN);
        let left = MARGIN + margins.y_label + margins.y_ticks.max(margins.overhang.0);
        let gap = (margins.overhang.0 + margins.overhang.1 + 0.6 * font.size).max(font.size);
        let width = (right - left - margins.overhang.1 + gap) / columns as f64 - gap;
        if width < MIN_PANEL {
            return Err(PlotError::NoRoom { dimension: "width" });
        }

        let around = margins.caption + margins.x_ticks;
        let row_gap = 0.8 * font.size;
        let below = margins.x_label + space.bottom + MARGIN;
        let fixed = top + rows as f64 * (around + row_gap) - row_gap + below;
        let page = canvas.height.unwrap_or_else(|| {
            let panel = self.natural_height(width, rows, font) + self.lanes_height();
            (fixed + rows as f64 * panel).max(space.least_page).ceil()
        });
        let height = (page - fixed) / rows as f64;
        if height < MIN_PANEL + self.lanes_height() || page > canvas.max_height() {
            return Err(PlotError::NoRoom { dimension: "height" });
        }

        let panel = |index: usize| {
            let left = left + (index % columns) as f64 * (width + gap);
            let top =
                top + margins.caption + (index / columns) as f64 * (height + around + row_gap);
            let edge = Rect { left, top, right: left + width, bottom: top + height };
            let (x, y) = (self.x.inset, self.y.inset);
            Panel {
                edge,
                area: Rect {
                    left: left + x.0,
                    top: top + y.1,
                    right: edge.right - x.1,
                    bottom: edge.bottom - y.0,
                },
            }
        };
        Ok(((0..self.captions.len()).map(panel).collect(), page))
    }

    fn natural_height(&self, width: f64, rows: usize, font: &Font) -> f64 {
        let shape = if rows == 1 { 0.62 } else { 0.4 };
        let names = self.y.ruler.names().unwrap_or(0).min(100) as f64 * 1.15 * font.line();
        let least = if rows == 1 { 12.0 } else { 10.5 } * font.size;
        (shape * self.x.span(width)).clamp(least, 26.0 * font.size).max(names)
    }
}

fn bounds(panels: &[Panel]) -> Rect {
    panels.iter().fold(panels[0].edge, |all, panel| Rect {
        right: all.right.max(panel.edge.right),
        bottom: all.bottom.max(panel.edge.bottom),
        ..all
    })
}

impl Layout<'_> {
    /// Draws what goes under the data.
    pub fn grid(&self, canvas: &mut Canvas) {
        canvas.begin("grid");
        for panel in &self.panels {
            let edge = panel.edge;
            for (unit, _) in self.x_ticks.blocks.iter().filter(|_| self.frame.x.grid) {
                let x = panel.at((*unit, 0.0)).0;
                canvas.path(&[(x, edge.top), (x, edge.bottom)], GRID);
            }
            for (unit, _) in self.y_ticks.blocks.iter().filter(|_| self.frame.y.grid) {
                let y = panel.at((0.0, *unit)).1;
                canvas.path(&[(edge.left, y), (edge.right, y)], GRID);
            }
        }
    }

    /// Draws what goes over and around the data.
    pub fn axes(&self, canvas: &mut Canvas) {
        for (index, (panel, caption)) in self.panels.iter().zip(&self.captions).enumerate() {
            self.x_axis(canvas, panel);
            self.y_axis(canvas, panel, index % self.columns == 0);
            canvas.begin("caption");
            let edge = panel.edge;
            canvas.text(
                caption,
                ((edge.left + edge.right) / 2.0, edge.top - 1.5 - caption.height),
                Align::Middle,
            );
        }
        let all = bounds(&self.panels);
        canvas.begin("axis-label");
        let below = all.bottom + self.margins.x_ticks + 0.15 * canvas.font.size;
        canvas.text(&self.x_label, ((all.left + all.right) / 2.0, below), Align::Middle);
        canvas.turned_text(&self.y_label, (MARGIN, (all.top + all.bottom) / 2.0), Align::Middle);
    }

    fn x_axis(&self, canvas: &mut Canvas, panel: &Panel) {
        let (edge, ruler) = (panel.edge, self.frame.x.ruler);
        let x = |unit: f64| panel.at((unit, 0.0)).0;
        let point = |along: f64, out: f64| (along, edge.bottom + out);
        canvas.begin("x-axis");
        spine(canvas, (edge.left, edge.right), ruler.break_at().map(x), point);
        for unit in ruler.minor_ticks(panel.area.width()) {
            canvas.path(&[point(x(unit), 0.0), point(x(unit), TICK / 2.0)], AXIS);
        }
        for (unit, block) in &self.x_ticks.blocks {
            canvas.path(&[point(x(*unit), 0.0), point(x(*unit), TICK)], AXIS);
            if self.x_ticks.turned {
                canvas.turned_text(
                    block,
                    point(x(*unit) - block.height / 2.0, LABEL_OFFSET + 1.0),
                    Align::End,
                );
            } else {
                canvas.text(block, point(x(*unit), LABEL_OFFSET), Align::Middle);
            }
        }
    }

    fn y_axis(&self, canvas: &mut Canvas, panel: &Panel, labelled: bool) {
        let (edge, ruler) = (panel.edge, self.frame.y.ruler);
        let y = |unit: f64| panel.at((0.0, unit)).1;
        let point = |along: f64, out: f64| (edge.left - out, along);
        canvas.begin("y-axis");
        let below_lanes = panel.area.top - (LANE_BREAK + LANE) / 2.0;
        let breaks = (!self.frame.lanes.is_empty()).then_some(below_lanes).into_iter();
        spine(canvas, (edge.top, edge.bottom), breaks.chain(ruler.break_at().map(y)), point);
        for unit in ruler.minor_ticks(panel.area.height()) {
            canvas.path(&[point(y(unit), 0.0), point(y(unit), TICK / 2.0)], AXIS);
        }
        for (unit, block) in &self.y_ticks.blocks {
            canvas.path(&[point(y(*unit), 0.0), point(y(*unit), TICK)], AXIS);
            if labelled {
                canvas.text(block, point(y(*unit) - block.height / 2.0, LABEL_OFFSET), Align::End);
            }
        }
    }
}

/// The line of an axis, with a gap between two slashes where it is broken. `point` takes a
/// position along the axis and a distance out from it.
fn spine(
    canvas: &mut Canvas,
    (from, to): (f64, f64),
    breaks: impl IntoIterator<Item = f64>,
    point: impl Fn(f64, f64) -> Point,
) {
    let overshoot = AXIS.width / 2.0;
    let mut start = from - overshoot;
    for middle in breaks {
        canvas.path(&[point(start, 0.0), point(middle - 1.4, 0.0)], AXIS);
        start = middle + 1.4;
        for cut in [middle - 1.4, start] {
            canvas.path(&[point(cut + 1.2, TICK), point(cut - 1.2, -TICK)], AXIS);
        }
    }
    canvas.path(&[point(start, 0.0), point(to + overshoot, 0.0)], AXIS);
}
