//! The colours of a heat map, and the bar above it that explains them.

use crate::draw::canvas::{Align, Canvas, Colour, Rect};
use crate::draw::frame::{MARGIN, TICK};
use crate::draw::look::{self, AXIS};
use crate::draw::ruler::Ruler;
use crate::draw::scale::{Numeric, Role};
use crate::{Axis, PlotError, Scale, number};

/// Enough steps to look smooth, and few enough that neighbouring cells often merge.
const SMOOTH_LEVELS: usize = 64;
/// Up to this many integers each get a colour of their own.
const MAX_DISCRETE: f64 = 12.0;

pub(crate) struct ColourBar {
    /// Covers the values other than zero; `None` if there are none.
    axis: Option<Numeric>,
    levels: usize,
    /// The one value other than zero, if there is only one.
    only: Option<f64>,
    zero: bool,
    /// Whether any value is below the bar, and whether any is above it.
    beyond: (bool, bool),
    greyscale: bool,
}

impl ColourBar {
    pub fn fit(settings: &Axis, values: &[f64], greyscale: bool) -> ColourBar {
        let others: Vec<f64> = values.iter().copied().filter(|&value| value != 0.0).collect();
        let mut bar = ColourBar {
            axis: None,
            levels: SMOOTH_LEVELS,
            only: None,
            zero: others.len() < values.len(),
            beyond: (
                others.iter().any(|&value| settings.min.is_some_and(|min| value < min)),
                others.iter().any(|&value| settings.max.is_some_and(|max| value > max)),
            ),
            greyscale,
        };
        let Some((least, most)) = number::extent(others.iter().copied()) else { return bar };
        let mut axis = Numeric::fit(settings, Role::Colour, &others, &[]);
        if axis.scale == Scale::LogWithZero {
            // Zero has a swatch of its own on any scale.
            axis.scale = Scale::Log;
        }
        let integers = axis.whole && axis.low.fract() == 0.0 && axis.high.fract() == 0.0;
        if least == most && settings.min.is_none() && settings.max.is_none() {
            (bar.only, bar.levels) = (Some(least), 1);
        } else if axis.scale == Scale::Linear && integers && axis.high - axis.low < MAX_DISCRETE {
            (axis.low, axis.high) = (axis.low - 0.5, axis.high + 0.5);
            bar.levels = (axis.high - axis.low) as usize;
        }
        ColourBar { axis: Some(axis), ..bar }
    }

    /// A value beyond the ends of the bar takes the colour of the nearer end.
    pub fn colour(&self, value: f64) -> Colour {
        match &self.axis {
            Some(axis) if value != 0.0 => {
                self.level(((axis.unit(value) * self.levels as f64) as usize).min(self.levels - 1))
            }
            _ => look::ZERO,
        }
    }

    /// How far along the bar a value lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let axis = self.axis.as_ref().filter(|_| self.only.is_none());
        axis.map_or(0.5, |axis| axis.unit(value).clamp(0.0, 1.0))
    }

    fn level(&self, level: usize) -> Colour {
        let unit = if self.levels == 1 { 0.5 } else { level as f64 / (self.levels - 1) as f64 };
        look::ramp(unit, self.greyscale)
    }

    /// Draws the bar under its `label` from `top` downwards, and returns where it ends.
    pub fn draw(&self, canvas: &mut Canvas, top: f64, label: &str) -> Result<f64, PlotError> {
        let (font, middle) = (canvas.font, canvas.width / 2.0);
        let ends = match self.beyond {
            (false, false) => "",
            (true, false) => " (the lowest colour includes all below)",
            (false, true) => " (the highest colour includes all above)",
            (true, true) => " (the end colours include all beyond)",
        };
        let label = font.wrap(&format!("{label}{ends}"), canvas.width - 2.0 * MARGIN);
        canvas.begin("colour-bar");
        canvas.text(&label, (middle, top), Align::Middle);

        let swatch = 1.8 * font.size;
        let length = match (&self.axis, self.only) {
            (None, _) => 0.0,
            (_, Some(_)) => swatch,
            _ => (0.55 * canvas.width)
                .min(22.0 * font.size)
                .min(self.levels as f64 * 3.0 * font.size),
        };
        let ticks = match (&self.axis, self.only) {
            (None, _) => Vec::new(),
            (_, Some(only)) => vec![(0.5, font.wrap(&number::label(only), f64::INFINITY))],
            (Some(axis), None) => Ruler::Numeric(axis).across(length, &font)?.blocks,
        };
        let overhang = |reach: fn(f64) -> f64| {
            ticks
                .iter()
                .map(|(unit, block)| block.width / 2.0 - reach(*unit) * length)
                .fold(0.0, f64::max)
        };
        let gap = if self.axis.is_some() { overhang(|unit| unit).max(font.size) } else { 0.0 };
        let lead = if self.zero { swatch + gap } else { overhang(|unit| unit) };
        let start = middle - (lead + length + overhang(|unit| 1.0 - unit)) / 2.0;
        if start < 0.0 {
            return Err(PlotError::NoRoom { dimension: "width" });
        }

        let top = top + label.height + 1.5;
        let bottom = top + 0.8 * font.size;
        let ramp = Rect { left: start + lead, top, right: start + lead + length, bottom };
        let mut labels: Vec<_> =
            ticks.into_iter().map(|(unit, block)| (ramp.left + unit * length, block)).collect();
        if self.axis.is_some() {
            for level in 0..self.levels {
                // Each step runs under the later ones, so that there is no seam between them.
                let left = ramp.left + length * level as f64 / self.levels as f64;
                canvas.rect(Rect { left, ..ramp }, self.level(level));
            }
            canvas.outline(&ramp.corners(), AXIS);
        }
        if self.zero {
            let area = Rect { left: start, right: start + swatch, ..ramp };
            canvas.rect(area, look::ZERO);
            canvas.outline(&area.corners(), AXIS);
            labels.push((start + swatch / 2.0, font.wrap("0", swatch)));
        }
        for (x, block) in &labels {
            canvas.path(&[(*x, bottom), (*x, bottom + TICK)], AXIS);
            canvas.text(block, (*x, bottom + TICK + 0.5), Align::Middle);
        }
        Ok(bottom + TICK + font.line() + 0.5 * font.size)
    }
}
