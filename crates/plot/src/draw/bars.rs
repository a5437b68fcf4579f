//! Bar charts: a group of bars for each value of x, and a bar in it for each series.

use crate::draw::canvas::{Canvas, Pen, Rect};
use crate::draw::curves;
use crate::draw::data::{Data, Positions};
use crate::draw::frame::{Frame, Side};
use crate::draw::legend::Legend;
use crate::draw::look::{AXIS, BarLook, INK};
use crate::draw::ruler::Ruler;
use crate::draw::scale::Role;
use crate::draw::slots::Slots;
use crate::{PlotError, PlotSpec, Scale};

const MAX_IN_GROUP: usize = 12;
/// The share of its slot that a group fills; the rest parts it from the next.
const GROUP_SHARE: f64 = 0.82;
/// Widths of a bar in points: the least that shows a fill, the least that looks well, the most.
const MIN_BAR: f64 = 1.2;
const GOOD_BAR: f64 = 4.0;
const MAX_BAR: f64 = 26.0;

/// Draws the chart below `top` and returns the height of the page.
pub(crate) fn draw(
    canvas: &mut Canvas,
    data: &Data,
    spec: &PlotSpec,
    top: f64,
) -> Result<f64, PlotError> {
    let (sets, lanes) = curves::collect(data, spec, &mut canvas.notes)?;
    PlotError::limit(
        "bars in a group",
        sets.len(),
        MAX_IN_GROUP,
        "draw fewer y columns or series, or use panels",
    )?;
    let (slots, slot_of) = match (data.rows.positions(&spec.x)?, spec.bin_width) {
        (Positions::Numbers(starts), Some(width)) => Slots::of_bins(&starts, width),
        (positions, _) => Slots::fit(positions, &spec.x_axis, &spec.x, &mut canvas.notes)?,
    };
    let y_axis = curves::y_axis(
        &sets,
        spec,
        Role::BarLength,
        |row| slot_of[row].is_some(),
        &mut canvas.notes,
    )?;
    if !y_axis.contains(0.0) {
        canvas.notes.add(
            "the y axis leaves out zero, so the bars' lengths are not in proportion".to_owned(),
        );
    }

    let look = |index: usize| BarLook::new(index, spec.style.greyscale);
    let labels: Vec<&str> = sets.iter().map(|set| set.label.as_str()).collect();
    let legend = Legend::new(canvas, top, &labels, spec.y.len(), 12.0, spec.style.legend);

    // Where x decides the series, each bar has its slot to itself and stands over its label.
    let mut owners = vec![None; slots.count()];
    let alone = sets.iter().enumerate().all(|(index, set)| {
        let rows = set.samples().map(|sample| sample.row);
        rows.chain(set.marks.iter().map(|mark| mark.row))
            .filter_map(|row| slot_of[row])
            .all(|slot| *owners[slot].get_or_insert(index) == index)
    });
    let group = if alone { 1 } else { sets.len() };
    let bars = slots.count() * group;

    // A bar of zero needs to be clear of the axis line to be seen.
    let has_zero = sets.iter().flat_map(|set| set.samples()).any(|sample| sample.y == 0.0);
    let foot =
        if has_zero || (y_axis.scale == Scale::Linear && y_axis.low < 0.0) { 2.5 } else { 0.0 };
    let frame = Frame {
        x: Side {
            ruler: Ruler::Slots(&slots),
            label: spec.x_axis.label_or(&spec.x),
            inset: (2.0, 0.0),
            grid: false,
        },
        y: Side {
            ruler: Ruler::Numeric(&y_axis),
            label: spec.y_label(),
            inset: (foot, 0.0),
            grid: true,
        },
        captions: &data.panels.labels,
        min_panel_width: (bars as f64 * GOOD_BAR / GROUP_SHARE).max(12.0 * canvas.font.size),
        lanes: &lanes,
    };
    let layout = frame.lay_out(canvas, legend.leaves())?;
    legend.draw(canvas, layout.height, |canvas, index, area| {
        look(index).paint(canvas, Rect { top: area.top + 1.0, bottom: area.bottom - 1.0, ..area });
    })?;
    let length = layout.panels[0].area.width();
    let limit = (length * GROUP_SHARE / MIN_BAR) as usize;
    PlotError::limit(
        "bars side by side",
        bars,
        limit,
        "filter the rows, widen the figure, or draw lines",
    )?;
    let width = match spec.bin_width {
        // A histogram's bars cover their bin.
        Some(_) if group == 1 => length / bars as f64,
        Some(_) => length * GROUP_SHARE / bars as f64,
        None => (length * GROUP_SHARE / bars as f64).min(MAX_BAR),
    };
    if group > 3 && width < 3.0 {
        let note = "the bars are too narrow to tell apart by their hatching; widen the figure, or use panels";
        canvas.notes.add(note.to_owned());
    }

    layout.grid(canvas);
    let height = |value: f64| y_axis.unit(value).clamp(0.0, 1.0);
    for (number, panel) in layout.panels.iter().enumerate() {
        let (mut whiskers, mut tops) = (Vec::new(), Vec::new());
        canvas.begin("bar");
        for (index, set) in sets.iter().enumerate() {
            let shift = if alone {
                0.0
            } else {
                (index as f64 - (group - 1) as f64 / 2.0) * width / length
            };
            for mark in set.marks.iter().filter(|mark| mark.panel == number) {
                let Some(slot) = slot_of[mark.row] else { continue };
                let (x, y) = panel.at((slots.unit(slot) + shift, panel.lane(mark.lane)));
                let (left, right) = (x - width / 2.0, x + width / 2.0);
                look(index).paint(canvas, Rect { left, top: y - 3.0, right, bottom: y + 3.0 });
            }
            for sample in &set.panels[number] {
                let Some(slot) = slot_of[sample.row] else { continue };
                let unit = slots.unit(slot) + shift;
                let ((x, base), (_, end)) =
                    (panel.at((unit, height(0.0))), panel.at((unit, height(sample.y))));
                let bar = Rect {
                    left: x - width / 2.0,
                    top: base.min(end),
                    right: x + width / 2.0,
                    bottom: base.max(end),
                };
                look(index).paint(canvas, bar);
                if !y_axis.contains(sample.y) {
                    // A slash through the end says that the bar does not really stop there.
                    canvas.path(&[(bar.left - 0.8, end + 1.5), (bar.right + 0.8, end - 1.5)], AXIS);
                }
                tops.push((
                    sample,
                    panel.at((unit, height(sample.interval.map_or(sample.y, |ends| ends.1)))),
                ));
                whiskers.extend(sample.interval.map(|interval| (unit, interval)));
            }
        }
        tops.into_iter().for_each(|(sample, top)| sample.write_share(canvas, top));
        canvas.begin("interval");
        for (unit, interval) in whiskers {
            curves::whisker(
                canvas,
                panel,
                &y_axis,
                unit,
                interval,
                Pen::solid(INK, 0.6),
                (width / 3.0).min(2.5),
            );
        }
    }
    layout.axes(canvas);
    Ok(layout.height)
}
