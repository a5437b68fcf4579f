//! A discrete axis: equal slots for categories, groups of bars or heat-map cells.

use crate::draw::data::Positions;
use crate::draw::notes::Notes;
use crate::draw::scale::{self, Step};
use crate::draw::ticks::{MAX_TICKS, Room, Tick};
use crate::{Axis, PlotError, Scale, number};

/// Bounds the slots that are set aside for numbers which no row has.
const MAX_LATTICE: f64 = 100_000.0;
/// Up to this many numbers can each be labelled, so uneven spacing misleads nobody.
const FEW: usize = 16;

pub(crate) struct Slots {
    pub labels: Vec<String>,
    /// Names cannot be inferred from their neighbours, so each needs its label.
    pub named: bool,
    /// How many steps the first slot is from zero, so that thinned ticks fall on round numbers.
    origin: i64,
    /// Whether the labels are those of the slots' edges, as in a histogram.
    on_edges: bool,
}

impl Slots {
    /// The slots for `column`, and the slot of each row; `None` is outside the axis's limits.
    pub fn fit(
        positions: Positions,
        axis: &Axis,
        column: &str,
        notes: &mut Notes,
    ) -> Result<(Slots, Vec<Option<usize>>), PlotError> {
        let values = match positions {
            Positions::Numbers(values) => values,
            Positions::Names(names) => {
                if axis.scale != Scale::Auto || axis.min.is_some() || axis.max.is_some() {
                    notes.add(format!(
                        "`{column}` holds text, so the scale and limits of its axis do not apply"
                    ));
                }
                let slots = Slots::listed(names.labels, true);
                return Ok((slots, names.of_row.into_iter().map(Some).collect()));
            }
        };
        scale::check(axis, column, values.iter().copied())?;
        let mut distinct: Vec<f64> =
            values.iter().copied().filter(|&value| axis.admits(value)).collect();
        distinct.sort_unstable_by(f64::total_cmp);
        distinct.dedup();
        if distinct.is_empty() {
            return Err(PlotError::no_data(format!(
                "every `{column}` is outside the limits of its axis"
            )));
        }

        let label = if axis.in_bytes { cubenet_table::bytes_text } else { number::label };
        let on_lattice = lattice(&distinct, axis.scale).filter(|_| !axis.in_bytes);
        let (slots, slot_of) = on_lattice.unwrap_or_else(|| {
            if (axis.scale != Scale::Auto || distinct.len() > FEW)
                && !to_scale(&distinct, axis.scale)
            {
                notes.add(format!(
                    "the values of `{column}` are drawn in order at equal distances, not to scale"
                ));
            }
            let labels = distinct.iter().map(|&value| label(value)).collect();
            (Slots::listed(labels, false), (0..distinct.len()).collect())
        });
        let find = |value: &f64| {
            distinct.binary_search_by(|probe| probe.total_cmp(value)).ok().map(|at| slot_of[at])
        };
        Ok((slots, values.iter().map(find).collect()))
    }

    /// Slots with these labels. Unless they are `named`, only some are shown.
    pub fn listed(labels: Vec<String>, named: bool) -> Slots {
        Slots { labels, named, origin: 0, on_edges: false }
    }

    /// A slot for each bin of a histogram, from those that start at `starts`.
    pub fn of_bins(starts: &[f64], width: f64) -> (Slots, Vec<Option<usize>>) {
        let bins: Vec<i64> = starts.iter().map(|start| (start / width).round() as i64).collect();
        let (first, last) = (bins.iter().min().unwrap_or(&0), bins.iter().max().unwrap_or(&0));
        let labels = (*first..=last + 1).map(|edge| number::label(edge as f64 * width)).collect();
        let slots = Slots { labels, named: false, origin: *first, on_edges: true };
        (slots, bins.iter().map(|bin| Some((bin - first) as usize)).collect())
    }

    pub fn count(&self) -> usize {
        self.labels.len() - usize::from(self.on_edges)
    }

    /// The position of the middle of a slot, from 0 to 1.
    pub fn unit(&self, slot: usize) -> f64 {
        (slot as f64 + 0.5) / self.count() as f64
    }

    /// The edges of a histogram's bins.
    pub fn edges(&self) -> Vec<f64> {
        let edges = 0..if self.on_edges { self.labels.len() } else { 0 };
        edges.map(|edge| edge as f64 / self.count() as f64).collect()
    }

    pub fn ticks(&self, room: &Room) -> Vec<Tick> {
        let shift = if self.on_edges { 0.5 / self.count() as f64 } else { 0.0 };
        let tick =
            |slot: usize| Tick { unit: self.unit(slot) - shift, label: self.labels[slot].clone() };
        let every = |stride: i64| -> Vec<Tick> {
            (0..self.labels.len())
                .filter(|&slot| (self.origin + slot as i64) % stride == 0)
                .map(tick)
                .collect()
        };
        let snug = Room { gap: room.gap / 3.0, ..*room };
        if self.named || (self.count() <= FEW && snug.holds(&every(1))) {
            return every(1);
        }
        Step::at_least(self.count() as f64 / MAX_TICKS as f64, true)
            .and_larger()
            .map(|step| every(step.size() as i64))
            .find(|ticks| !ticks.is_empty() && room.holds(ticks))
            .unwrap_or_else(|| vec![tick(0)])
    }
}

/// Slots at even steps, some perhaps empty, if the sorted `values` lie on such steps.
fn lattice(values: &[f64], scale: Scale) -> Option<(Slots, Vec<usize>)> {
    let sizes = values.iter().all(|&value| number::is_power_of_two(value));
    if !(scale == Scale::Linear || (scale == Scale::Auto && !sizes)) {
        return None;
    }
    let (first, span) = (values[0], values[values.len() - 1] - values[0]);
    let gaps = values.windows(2).map(|pair| pair[1] - pair[0]);
    let whole = values.iter().all(|value| value.fract() == 0.0);
    let steps = (span / gaps.reduce(if whole { common_divisor } else { f64::min })?).round();
    let sparse = steps >= 3.0 * values.len() as f64 && values.len() <= FEW && scale == Scale::Auto;
    if sparse || steps > MAX_LATTICE {
        return None;
    }
    let step = span / steps;
    let on_step = |value: f64| {
        Some((value / step).round()).filter(|count| (value / step - count).abs() < 1e-6)
    };
    let slot_of: Vec<usize> = values
        .iter()
        .map(|value| on_step(value - first).map(|n| n as usize))
        .collect::<Option<_>>()?;
    let origin = on_step(first);
    // Counting from zero where possible keeps rounding errors out of the label `0`.
    let value = |slot: f64| origin.map_or(first + slot * step, |origin| (origin + slot) * step);
    let labels = (0..=steps as usize).map(|slot| number::label(value(slot as f64))).collect();
    Some((Slots { origin: origin.unwrap_or(0.0) as i64, ..Slots::listed(labels, false) }, slot_of))
}

fn common_divisor(a: f64, b: f64) -> f64 {
    if b == 0.0 { a } else { common_divisor(b, a % b) }
}

/// Whether equal distances between the sorted `values` are true to `scale`.
fn to_scale(values: &[f64], scale: Scale) -> bool {
    let values = if scale == Scale::LogWithZero {
        values.strip_prefix(&[0.0]).unwrap_or(values)
    } else {
        values
    };
    let geometric =
        |three: &[f64]| (three[2] / three[1] / (three[1] / three[0]) - 1.0).abs() < 1e-6;
    values.len() < 3 || (scale != Scale::Linear && values.windows(3).all(geometric))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(values: &[f64]) -> String {
        let positions = Positions::Numbers(values.to_vec());
        let (slots, _) =
            Slots::fit(positions, &Axis::default(), "x", &mut Notes::default()).unwrap();
        slots.labels.join(" ")
    }

    #[test]
    fn a_gap_in_even_steps_keeps_its_slot() {
        assert_eq!(labels(&[8.0, 0.0, 2.0, 4.0]), "0 2 4 6 8");
        assert_eq!(labels(&[-0.1, 0.1, 0.2]), "−0.1 0 0.1 0.2");
    }

    #[test]
    fn sizes_and_scattered_values_are_adjacent() {
        assert_eq!(labels(&[2.0, 4.0, 8.0]), "2 4 8");
        assert_eq!(labels(&[10.0, 100.0, 1000.0]), "10 100 1000");
    }
}
