//! The legend: a grid of samples and labels above the panels, clear of the data.

use crate::canvas::{Align, Canvas, Rect};
use crate::frame::MARGIN;
use crate::look::MARKER_REACH;
use crate::text::Block;

/// Draws `labels` from `top` downwards and returns where the legend ends. `sample` draws the
/// sample of an entry in a box `sample_width` wide. Runs of `run` entries belong together.
pub(crate) fn draw(
    canvas: &mut Canvas,
    top: f64,
    labels: &[&str],
    run: usize,
    sample_width: f64,
    sample: impl Fn(&mut Canvas, usize, Rect),
) -> f64 {
    if labels.iter().all(|label| label.is_empty()) {
        return top;
    }
    let font = canvas.font;
    let (indent, gap) = (sample_width + 0.4 * font.size, 1.1 * font.size);
    let room = canvas.width - 2.0 * MARGIN;
    let blocks: Vec<Block> = labels.iter().map(|label| font.wrap(label, room - indent)).collect();

    let widths = |columns: usize| -> Vec<f64> {
        let widest = |column| {
            blocks.iter().skip(column).step_by(columns).map(|block| block.width).fold(0.0, f64::max)
        };
        (0..columns).map(|column| indent + widest(column)).collect()
    };
    let total = |columns: usize| widths(columns).iter().sum::<f64>() + gap * (columns - 1) as f64;
    let columns = (1..=blocks.len())
        .filter(|&columns| {
            total(columns) <= room && (columns.is_multiple_of(run) || run.is_multiple_of(columns))
        })
        // The fewest rows, and of those the most even.
        .min_by_key(|&columns| (blocks.len().div_ceil(columns), columns))
        .unwrap_or(1);

    canvas.begin("legend");
    let (widths, start) = (widths(columns), (canvas.width - total(columns)) / 2.0);
    let mut y = top;
    for (row, entries) in blocks.chunks(columns).enumerate() {
        let mut left = start;
        for (column, block) in entries.iter().enumerate() {
            let area = Rect { left, top: y, right: left + sample_width, bottom: y + font.line() };
            sample(canvas, row * columns + column, area);
            canvas.text(block, (left + indent, y), Align::Start);
            left += widths[column] + gap;
        }
        y += entries.iter().map(|block| block.height).fold(2.0 * MARKER_REACH, f64::max) + 1.0;
    }
    y + 0.4 * font.size
}
