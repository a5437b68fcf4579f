//! The legend: a grid of samples and labels beside the panels, clear of the data.

use crate::draw::canvas::{Align, Canvas, Rect};
use crate::draw::frame::{MARGIN, Space};
use crate::draw::look::MARKER_REACH;
use crate::draw::text::Block;
use crate::{LegendPlace, PlotError};

/// The most of the page's width that a legend on the right takes.
const RIGHT_SHARE: f64 = 0.38;

/// A legend that is measured, so that the panels can make room for it.
pub(crate) struct Legend {
    blocks: Vec<Block>,
    /// Of each column, with the gap after it.
    widths: Vec<f64>,
    sample_width: f64,
    place: LegendPlace,
    top: f64,
    /// The width and the height of the whole.
    size: (f64, f64),
    /// Between the legend and the panels.
    clearance: f64,
}

impl Legend {
    /// A legend somewhere below `top`. Runs of `run` entries belong together.
    pub fn new(
        canvas: &Canvas,
        top: f64,
        labels: &[&str],
        run: usize,
        sample_width: f64,
        place: LegendPlace,
    ) -> Legend {
        let font = canvas.font;
        let place =
            if labels.iter().all(|label| label.is_empty()) { LegendPlace::None } else { place };
        let (indent, gap) = (sample_width + 0.4 * font.size, 1.1 * font.size);
        let beside = place == LegendPlace::Right;
        let room = if beside { RIGHT_SHARE * canvas.width } else { canvas.width - 2.0 * MARGIN };
        let blocks: Vec<Block> =
            labels.iter().map(|label| font.wrap(label, room - indent)).collect();

        let widths = |columns: usize| -> Vec<f64> {
            let widest = |column| {
                let blocks = blocks.iter().skip(column).step_by(columns);
                blocks.map(|block| block.width).fold(0.0, f64::max)
            };
            (0..columns).map(|column| indent + widest(column) + gap).collect()
        };
        let total = |columns: usize| widths(columns).iter().sum::<f64>() - gap;
        let columns = (1..=if beside { 1 } else { blocks.len() })
            .filter(|&columns| {
                total(columns) <= room
                    && (columns.is_multiple_of(run) || run.is_multiple_of(columns))
            })
            // The fewest rows, and of those the most even.
            .min_by_key(|&columns| (blocks.len().div_ceil(columns), columns))
            .unwrap_or(1);
        let size = (total(columns), blocks.chunks(columns).map(row_height).sum());
        let (widths, clearance) = (widths(columns), 0.4 * font.size);
        Legend { blocks, widths, sample_width, place, top, size, clearance }
    }

    /// What is left for the panels.
    pub fn leaves(&self) -> Space {
        let (all, (width, height)) = (Space::below(self.top), self.size);
        match self.place {
            LegendPlace::Top => Space::below(self.top + height + self.clearance),
            LegendPlace::Bottom => Space { bottom: height + self.clearance, ..all },
            LegendPlace::Right => Space {
                right: width + 2.0 * self.clearance,
                least_page: self.top + height + MARGIN,
                ..all
            },
            LegendPlace::None => all,
        }
    }

    /// `sample` draws the sample of an entry in its box.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        page_height: f64,
        sample: impl Fn(&mut Canvas, usize, Rect),
    ) -> Result<(), PlotError> {
        let (width, height) = self.size;
        let (centred, lowest) = ((canvas.width - width) / 2.0, page_height - MARGIN - height);
        let (start, mut y) = match self.place {
            LegendPlace::Top => (centred, self.top),
            LegendPlace::Bottom => (centred, lowest),
            LegendPlace::Right => (canvas.width - MARGIN - width, (self.top + lowest) / 2.0),
            LegendPlace::None => return Ok(()),
        };
        if lowest < self.top - 1e-6 {
            return Err(PlotError::NoRoom { dimension: "height" });
        }
        canvas.begin("legend");
        let (font, columns) = (canvas.font, self.widths.len());
        for (row, entries) in self.blocks.chunks(columns).enumerate() {
            let mut left = start;
            for (column, block) in entries.iter().enumerate() {
                let right = left + self.sample_width;
                let area = Rect { left, top: y, right, bottom: y + font.line() };
                sample(canvas, row * columns + column, area);
                canvas.text(block, (right + 0.4 * font.size, y), Align::Start);
                left += self.widths[column];
            }
            y += row_height(entries);
        }
        Ok(())
    }
}

fn row_height(entries: &[Block]) -> f64 {
    entries.iter().map(|block| block.height).fold(2.0 * MARKER_REACH, f64::max) + 1.0
}
