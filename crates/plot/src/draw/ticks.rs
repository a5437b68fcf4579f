//! Chooses ticks: the densest round ones whose labels have room.

use crate::draw::scale::{Numeric, Step};
use crate::{Scale, number};

/// More ticks than this make the grid busy, however much room there is.
pub(crate) const MAX_TICKS: usize = 9;

#[derive(Clone, Debug)]
pub(crate) struct Tick {
    /// From 0 to 1 along the axis.
    pub unit: f64,
    pub label: String,
}

/// The space that an axis offers its labels, in points.
pub(crate) struct Room<'a> {
    pub length: f64,
    /// The extent of a label along the axis.
    pub size: &'a dyn Fn(&str) -> f64,
    /// The space wanted between labels.
    pub gap: f64,
}

impl Room<'_> {
    fn between(&self, a: &Tick, b: &Tick) -> f64 {
        (b.unit - a.unit) * self.length - ((self.size)(&a.label) + (self.size)(&b.label)) / 2.0
    }

    pub fn holds(&self, ticks: &[Tick]) -> bool {
        ticks.windows(2).all(|pair| self.between(&pair[0], &pair[1]) >= self.gap)
    }
}

type Labelled = Vec<(f64, String)>;

/// The labelled ticks of `axis`.
pub(crate) fn major(axis: &Numeric, room: &Room) -> Vec<Tick> {
    let mut candidates = match axis.scale {
        Scale::Linear => Vec::new(),
        Scale::PowersOfTwo => powers(axis, 2),
        _ => [vec![one_two_five(axis)], powers(axis, 10)].concat(),
    };
    // Within a decade or so, a logarithmic axis has too few round values of its own.
    if axis.scale == Scale::Linear || axis.high / axis.low < 20.0 {
        candidates.extend(linear(axis));
    }
    let end = |value: f64| (value, number::label(value));
    candidates.push(vec![end(axis.low), end(axis.high)]);

    let place = |(value, label): (f64, String)| Tick {
        unit: axis.unit(value),
        label: if axis.in_bytes { number::minus(&cubenet_table::bytes_text(value)) } else { label },
    };
    let mut ticks = (candidates.into_iter())
        .map(|candidate| candidate.into_iter().map(place).collect::<Vec<_>>())
        .find(|ticks| ticks.len() >= 2 && room.holds(ticks))
        .unwrap_or_else(|| vec![place(end(axis.high))]);
    if axis.scale == Scale::LogWithZero {
        let zero = place(end(0.0));
        ticks.retain(|tick| room.between(&zero, tick) >= room.gap / 8.0);
        ticks.insert(0, zero);
    }
    ticks
}

/// The unlabelled ticks that show a reader that an axis is logarithmic.
pub(crate) fn minor(axis: &Numeric, length: f64) -> Vec<f64> {
    const MIN_DECADE_PT: f64 = 16.0;
    if !matches!(axis.scale, Scale::Log | Scale::LogWithZero)
        || length / (axis.high / axis.low).log10() < MIN_DECADE_PT
    {
        return Vec::new();
    }
    in_each_decade(axis, &[1, 2, 3, 4, 5, 6, 7, 8, 9])
        .into_iter()
        .map(|value| axis.unit(value))
        .collect()
}

fn linear(axis: &Numeric) -> Vec<Labelled> {
    let finest = Step::at_least((axis.high - axis.low) / (MAX_TICKS - 1) as f64, axis.whole);
    let plain = (1e-3..1e5).contains(&axis.low.abs().max(axis.high.abs()));
    let with_step = |step: Step| {
        let decimals = usize::try_from(-step.exponent).unwrap_or(0);
        let label = |value: f64| match value {
            0.0 => "0".to_owned(),
            _ if plain => number::minus(&format!("{value:.decimals$}")),
            _ => number::scientific(value),
        };
        ((axis.low / step.size()).floor() as i64..=(axis.high / step.size()).ceil() as i64)
            .map(|count| step.times(count))
            .filter(|value| (axis.low..=axis.high).contains(value))
            .map(|value| (value, label(value)))
            .collect()
    };
    finest.and_larger().map(with_step).collect()
}

fn in_each_decade(axis: &Numeric, digits: &[i64]) -> Vec<f64> {
    (number::split(axis.low).1..=number::split(axis.high).1)
        .flat_map(|exponent| digits.iter().map(move |&digit| number::decimal(digit, exponent)))
        .filter(|value| (axis.low..=axis.high).contains(value))
        .collect()
}

fn one_two_five(axis: &Numeric) -> Labelled {
    let mut values = in_each_decade(axis, &[1, 2, 5]);
    values.retain(|value| !axis.whole || value.fract() == 0.0);
    if !(3..MAX_TICKS).contains(&values.len()) {
        return Vec::new();
    }
    let label = if axis.high < 1e5 { number::label } else { number::scientific };
    values.into_iter().map(|value| (value, label(value))).collect()
}

/// Every power of `base` (2 or 10), every second one, and so on.
fn powers(axis: &Numeric, base: u32) -> Vec<Labelled> {
    let value = |exponent: i32| {
        if base == 2 { f64::from(exponent).exp2() } else { number::decimal(1, exponent) }
    };
    let log = |value: f64| value.log(f64::from(base));
    let exponents: Vec<i32> = (log(axis.low).floor() as i32..=log(axis.high).ceil() as i32)
        .filter(|&exponent| (axis.low..=axis.high).contains(&value(exponent)))
        .collect();
    let plain = if base == 2 {
        axis.low >= 0.1 && axis.high < 1e5
    } else {
        axis.low >= 1e-3 && axis.high < 1e4
    };
    let label = |exponent: i32| {
        if plain { number::label(value(exponent)) } else { number::power(base, exponent) }
    };
    // Powers of two are the swept sizes themselves, so more of them deserve a label.
    let most = if base == 2 { 13 } else { MAX_TICKS };
    [1, 2, 3, 4, 5, 10, 20, 50, 100, 200, 500]
        .into_iter()
        .map(|stride| {
            let chosen = exponents.iter().copied().filter(|exponent| exponent % stride == 0);
            chosen.map(|exponent| (value(exponent), label(exponent))).collect::<Labelled>()
        })
        .filter(|ticks| ticks.len() <= most)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, low: f64, high: f64, whole: bool, length: f64) -> String {
        let room = Room { length, size: &|label| 5.0 * label.chars().count() as f64, gap: 8.0 };
        let ticks = major(&Numeric { scale, low, high, whole, in_bytes: false }, &room);
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn integer_data_gets_integer_ticks() {
        assert_eq!(labels(Scale::Linear, 0.0, 2.0, true, 200.0), "0 1 2");
        assert_eq!(labels(Scale::Linear, 0.0, 2.0, false, 200.0), "0 0.5 1.0 1.5 2.0");
    }

    #[test]
    fn a_short_axis_has_fewer_ticks() {
        assert_eq!(labels(Scale::PowersOfTwo, 2.0, 128.0, true, 200.0), "2 4 8 16 32 64 128");
        assert_eq!(labels(Scale::PowersOfTwo, 2.0, 128.0, true, 80.0), "4 16 64");
    }

    #[test]
    fn a_log_axis_within_one_decade_has_ticks() {
        assert_eq!(labels(Scale::Log, 21.0, 45.0, true, 200.0), "25 30 35 40 45");
    }

    #[test]
    fn zero_comes_before_the_decades() {
        assert_eq!(labels(Scale::LogWithZero, 10.0, 1e5, true, 200.0), "0 10¹ 10² 10³ 10⁴ 10⁵");
    }
}
