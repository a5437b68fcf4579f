//! Heat maps: a grid of cells over x and y, each coloured by its value.

use std::ops::Range;

use crate::draw::canvas::{Canvas, Colour, Rect};
use crate::draw::colour_bar::ColourBar;
use crate::draw::data::Data;
use crate::draw::frame::{Frame, Panel, Side, Space};
use crate::draw::ruler::Ruler;
use crate::draw::scale;
use crate::draw::slots::Slots;
use crate::{PlotError, PlotSpec};

/// A little over one dot at 300 dpi, in points. A narrower cell might not be printed at all.
const MIN_CELL: f64 = 0.3;
/// How far a cell runs under its later neighbours, in points. PDF viewers blend each edge with
/// what is beneath it, so cells that only touched would show the page between them.
const UNDERLAP: f64 = 1.0;

struct Cell {
    panel: usize,
    x: usize,
    y: usize,
    value: f64,
}

/// Draws the map below `top` and returns the height of the page.
pub(crate) fn draw(
    canvas: &mut Canvas,
    data: &Data,
    spec: &PlotSpec,
    top: f64,
) -> Result<f64, PlotError> {
    let (column, notes) = (spec.value.as_deref().unwrap_or_default(), &mut canvas.notes);
    let (x_slots, xs) = Slots::fit(data.rows.positions(&spec.x)?, &spec.x_axis, &spec.x, notes)?;
    let (y_slots, ys) =
        Slots::fit(data.rows.positions(&spec.y[0])?, &spec.y_axis, &spec.y[0], notes)?;
    let measures = data.rows.measures(column, notes)?;
    scale::check(&spec.value_axis, column, measures.iter().flatten().copied())?;
    let cell = |row: usize| {
        Some(Cell {
            panel: data.panels.of_row[row],
            x: xs[row]?,
            y: ys[row]?,
            value: measures[row]?,
        })
    };
    let cells: Vec<Cell> = (0..measures.len()).filter_map(cell).collect();
    if cells.is_empty() {
        return Err(PlotError::no_data(format!(
            "no row within the limits of the axes has a usable `{column}`"
        )));
    }

    let values: Vec<f64> = cells.iter().map(|cell| cell.value).collect();
    let saturated =
        values.iter().filter(|&&value| value != 0.0 && !spec.value_axis.admits(value)).count();
    notes.count(
        &format!("blank because `{column}` is missing"),
        data.rows.missing(column)?,
        "cell",
    );
    notes.count(
        "outside the range of the axes, so left out",
        measures.iter().flatten().count() - cells.len(),
        "cell",
    );
    notes.count(
        "outside the range of the colour bar, so given the colour of its end",
        saturated,
        "cell",
    );
    let colours = ColourBar::fit(&spec.value_axis, &values, spec.style.greyscale);
    let top = colours.draw(canvas, top, &spec.value_axis.label_or(column))?;

    let in_panel = |panel: usize| cells.iter().filter(move |cell| cell.panel == panel);
    // An evenly grey panel could be taken for a failed one, so its caption says what it is.
    let caption = |(panel, label): (usize, &String)| match in_panel(panel)
        .map(|cell| cell.value.abs())
        .reduce(f64::max)
    {
        Some(0.0) if label.is_empty() => "all zero".to_owned(),
        Some(0.0) => format!("{label} (all zero)"),
        _ => label.clone(),
    };
    let captions: Vec<String> = data.panels.labels.iter().enumerate().map(caption).collect();
    let side =
        |slots, label| Side { ruler: Ruler::Slots(slots), label, inset: (0.0, 0.0), grid: false };
    let frame = Frame {
        x: side(&x_slots, spec.x_axis.label_or(&spec.x)),
        y: side(&y_slots, spec.y_label()),
        captions: &captions,
        min_panel_width: (1.5 * x_slots.count() as f64).max(12.0 * canvas.font.size),
        lanes: &[],
    };
    let layout = frame.lay_out(canvas, Space::below(top))?;

    let area = layout.panels[0].area;
    let (across, up) =
        (Strips::new(x_slots.count(), area.width()), Strips::new(y_slots.count(), area.height()));
    for (number, panel) in layout.panels.iter().enumerate() {
        let (grid, lossy) = pool(in_panel(number), across, up);
        if lossy {
            canvas.notes.add(format!(
                "the cells are too small to print, so each block of {} `{}` by {} `{}` shows its `{column}` \
                 furthest from zero; narrow the axes to see single cells",
                across.pooled, spec.x, up.pooled, spec.y[0],
            ));
        }
        let grid: Vec<_> =
            grid.into_iter().map(|value| value.map(|value| colours.colour(value))).collect();
        paint(canvas, panel, &grid, across, up);
    }
    layout.axes(canvas);
    Ok(layout.height)
}

/// The slots of an axis, pooled into strips that are wide enough to print.
#[derive(Clone, Copy)]
struct Strips {
    slots: usize,
    /// The slots in each strip. The last also takes the remainder, so that it is not too thin.
    pooled: usize,
}

impl Strips {
    fn new(slots: usize, length: f64) -> Strips {
        Strips {
            slots,
            pooled: ((MIN_CELL * slots as f64 / length).ceil() as usize).clamp(1, slots),
        }
    }

    fn count(self) -> usize {
        self.slots / self.pooled
    }

    fn of_slot(self, slot: usize) -> usize {
        (slot / self.pooled).min(self.count() - 1)
    }

    /// Where a strip starts, from 0 to 1.
    fn edge(self, strip: usize) -> f64 {
        if strip >= self.count() { 1.0 } else { (strip * self.pooled) as f64 / self.slots as f64 }
    }
}

/// The value of each block, row by row from the bottom, and whether any hides a different one.
/// The value furthest from zero wins, so that a lone event is never lost among zeros.
fn pool<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    across: Strips,
    up: Strips,
) -> (Vec<Option<f64>>, bool) {
    let mut grid = vec![None; across.count() * up.count()];
    let mut lossy = false;
    for cell in cells {
        let shown: &mut f64 = grid[up.of_slot(cell.y) * across.count() + across.of_slot(cell.x)]
            .get_or_insert(cell.value);
        lossy |= *shown != cell.value;
        if cell.value.abs() > shown.abs() {
            *shown = cell.value;
        }
    }
    (grid, lossy)
}

/// Paints from the bottom left, merging equal rows and then equal neighbours within a row.
fn paint(canvas: &mut Canvas, panel: &Panel, grid: &[Option<Colour>], across: Strips, up: Strips) {
    let rows: Vec<&[Option<Colour>]> = grid.chunks(across.count()).collect();
    let x = |strip: usize| panel.at((across.edge(strip), 0.0)).0;
    let y = |strip: usize| panel.at((0.0, up.edge(strip))).1;
    let filled =
        |row: usize, column: usize| rows.get(row).and_then(|row| *row.get(column)?).is_some();
    canvas.begin(Canvas::CELLS);
    for band in runs(rows.len(), |row| rows[row]) {
        let row = rows[band.start];
        for run in runs(row.len(), |column| (row[column], filled(band.end, column))) {
            let Some(colour) = row[run.start] else { continue };
            let exact = Rect {
                left: x(run.start),
                top: y(band.end),
                right: x(run.end),
                bottom: y(band.start),
            };
            let (above, beside) = (filled(band.end, run.start), filled(band.start, run.end));
            let top = if above { y(band.end + 1).max(exact.top - UNDERLAP) } else { exact.top };
            let right =
                if beside { x(run.end + 1).min(exact.right + UNDERLAP) } else { exact.right };
            if above && beside && !filled(band.end, run.end) {
                // One rectangle would spill into the blank cell at its corner.
                canvas.rect(Rect { top, ..exact }, colour);
                canvas.rect(Rect { right, ..exact }, colour);
            } else {
                canvas.rect(Rect { top, right, ..exact }, colour);
            }
        }
    }
}

/// Splits `0..count` into the longest ranges on which `key` is constant.
fn runs<K: PartialEq>(count: usize, key: impl Fn(usize) -> K) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for index in 0..count {
        match runs.last_mut() {
            Some(run) if key(run.start) == key(index) => run.end = index + 1,
            _ => runs.push(index..index + 1),
        }
    }
    runs
}
