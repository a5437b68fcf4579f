//! Either kind of axis, with its labels set for a given length.

use crate::draw::scale::{Numeric, ZERO_GAP};
use crate::draw::slots::Slots;
use crate::draw::text::{Block, Font};
use crate::draw::ticks::{self, Room, Tick};
use crate::{PlotError, Scale};

#[derive(Clone, Copy)]
pub(crate) enum Ruler<'a> {
    Numeric(&'a Numeric),
    Slots(&'a Slots),
}

/// The tick labels of an axis, each with its position from 0 to 1.
pub(crate) struct Labels {
    pub blocks: Vec<(f64, Block)>,
    /// Whether they read upwards, for want of room side by side.
    pub turned: bool,
}

impl Labels {
    /// The largest `size` of any label.
    pub fn largest(&self, size: impl Fn(&Block) -> f64) -> f64 {
        self.blocks.iter().map(|(_, block)| size(block)).fold(0.0, f64::max)
    }
}

impl Ruler<'_> {
    fn ticks(self, room: &Room) -> Vec<Tick> {
        match self {
            Ruler::Numeric(axis) => ticks::major(axis, room),
            Ruler::Slots(slots) => slots.ticks(room),
        }
    }

    /// The number of names, if this is a category axis.
    pub fn names(self) -> Option<usize> {
        match self {
            Ruler::Slots(slots) if slots.named => Some(slots.count()),
            _ => None,
        }
    }

    pub fn minor_ticks(self, length: f64) -> Vec<f64> {
        match self {
            Ruler::Numeric(axis) => ticks::minor(axis, length),
            Ruler::Slots(slots) => slots.edges(),
        }
    }

    /// Where the axis is broken, from 0 to 1.
    pub fn break_at(self) -> Option<f64> {
        matches!(self, Ruler::Numeric(axis) if axis.scale == Scale::LogWithZero)
            .then_some(ZERO_GAP / 2.0)
    }

    /// The labels of a horizontal axis.
    pub fn across(self, length: f64, font: &Font) -> Result<Labels, PlotError> {
        let slot = self.slot(length, font)?;
        let ticks = self.ticks(&Room { length, size: &|label| font.width(label), gap: font.size });
        let Some(slot) = slot else {
            return Ok(set(&ticks, font, f64::INFINITY, false));
        };
        let width = slot - 0.5 * font.size;
        let level = set(&ticks, font, width, false);
        if level.blocks.iter().all(|(_, block)| !block.splits_words && block.lines.len() <= 3) {
            return Ok(level);
        }
        Ok(stacked(&ticks, font, 8.0 * font.size, slot, true))
    }

    /// The labels of a vertical axis.
    pub fn upwards(self, length: f64, font: &Font) -> Result<Labels, PlotError> {
        let slot = self.slot(length, font)?;
        let ticks = self.ticks(&Room { length, size: &|_| font.size, gap: 0.8 * font.size });
        Ok(match slot {
            Some(slot) => stacked(&ticks, font, 8.0 * font.size, slot, false),
            None => set(&ticks, font, f64::INFINITY, false),
        })
    }

    /// The length that each name has to itself, which must hold a line of text.
    fn slot(self, length: f64, font: &Font) -> Result<Option<f64>, PlotError> {
        let Some(count) = self.names() else { return Ok(None) };
        let limit = (length / font.line()) as usize;
        PlotError::limit("categories", count, limit, "filter the rows, or enlarge the figure")?;
        Ok(Some(length / count as f64))
    }
}

fn set(ticks: &[Tick], font: &Font, width: f64, turned: bool) -> Labels {
    Labels {
        blocks: ticks.iter().map(|tick| (tick.unit, font.wrap(&tick.label, width))).collect(),
        turned,
    }
}

/// Labels whose lines run away from the axis: as short as `width`, if their slots hold the lines.
fn stacked(ticks: &[Tick], font: &Font, width: f64, slot: f64, turned: bool) -> Labels {
    [1.0, 1.5, 2.0, 3.0]
        .into_iter()
        .map(|stretch| set(ticks, font, stretch * width, turned))
        .find(|labels| {
            labels.blocks.iter().all(|(_, block)| block.height <= slot && !block.splits_words)
        })
        .or_else(|| {
            Some(set(ticks, font, width, turned))
                .filter(|labels| labels.largest(|block| block.height) <= slot)
        })
        .unwrap_or_else(|| set(ticks, font, f64::INFINITY, turned))
}
