//! A continuous axis: its scale, its range and the position of a value on it.

use crate::{Axis, PlotError, Scale, number};

/// The share of a [`Scale::LogWithZero`] axis between zero and the logarithmic part.
pub(crate) const ZERO_GAP: f64 = 0.16;

/// What an axis shows, which decides its automatic scale and range.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Parameter,
    Measure,
    BarLength,
    Colour,
}

#[derive(Clone, Debug)]
pub(crate) struct Numeric {
    /// Never `Auto`.
    pub scale: Scale,
    /// With `LogWithZero`, the start of the logarithmic part.
    pub low: f64,
    pub high: f64,
    /// Whether the data are integers, so that the ticks should be.
    pub whole: bool,
    pub in_bytes: bool,
}

impl Numeric {
    /// An axis for `values`, stretched to hold the interval ends `reach` where its scale can.
    pub fn fit(axis: &Axis, role: Role, values: &[f64], reach: &[f64]) -> Numeric {
        let admitted =
            |all: &[f64]| -> Vec<f64> { all.iter().copied().filter(|&v| axis.admits(v)).collect() };
        let mut shown = admitted(values);
        let reach = admitted(reach);
        let scale = match axis.scale {
            Scale::Auto => choose(axis, role, &shown, &reach),
            given => given,
        };
        shown.extend(reach);
        let whole = shown.iter().all(|value| value.fract() == 0.0);
        let (low, high) = match scale {
            Scale::Linear => linear_range(axis, role, &shown, whole),
            _ => log_range(axis, role, scale, &shown),
        };
        Numeric { scale, low, high, whole, in_bytes: axis.in_bytes }
    }

    pub fn contains(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
            || (self.scale == Scale::LogWithZero && value == 0.0)
    }

    /// The position of `value`: 0 and 1 are the ends of the axis. Always finite.
    pub fn unit(&self, value: f64) -> f64 {
        const FAR: f64 = 1e9;
        let log = || (value.ln() - self.low.ln()) / (self.high.ln() - self.low.ln());
        let unit = match self.scale {
            Scale::Linear => (value - self.low) / (self.high - self.low),
            Scale::LogWithZero if value == 0.0 => 0.0,
            _ if value <= 0.0 => -FAR,
            Scale::LogWithZero if value < self.low => ZERO_GAP / 2.0,
            Scale::LogWithZero => ZERO_GAP + (1.0 - ZERO_GAP) * log(),
            _ => log(),
        };
        if self.contains(value) { unit.clamp(0.0, 1.0) } else { unit.clamp(-FAR, FAR) }
    }
}

/// Fails if the scale that was asked for cannot show one of the `values` of `column`.
pub(crate) fn check(
    axis: &Axis,
    column: &str,
    values: impl IntoIterator<Item = f64>,
) -> Result<(), PlotError> {
    if matches!(axis.scale, Scale::Auto | Scale::Linear) {
        return Ok(());
    }
    match number::extent(values) {
        Some((value, _)) if value < 0.0 => {
            Err(PlotError::NegativeOnLogAxis { column: column.to_owned(), value })
        }
        Some((0.0, _)) if axis.scale != Scale::LogWithZero => {
            Err(PlotError::ZeroOnLogAxis { column: column.to_owned() })
        }
        _ => Ok(()),
    }
}

fn choose(axis: &Axis, role: Role, values: &[f64], reach: &[f64]) -> Scale {
    let Some((least, most)) = number::extent(values.iter().copied().filter(|&v| v != 0.0)) else {
        return Scale::Linear;
    };
    if least < 0.0 || !axis.suits_logarithms() {
        return Scale::Linear;
    }
    let zero = axis.min == Some(0.0) || values.contains(&0.0) || reach.contains(&0.0);
    // The slack lets 0.001 to 1 count as three decades despite rounding.
    let wide = most / least > 999.999;
    match role {
        Role::Parameter if !zero && values.iter().all(|&v| number::is_power_of_two(v)) => {
            Scale::PowersOfTwo
        }
        Role::Measure if wide && zero => Scale::LogWithZero,
        Role::Measure | Role::Colour if wide => Scale::Log,
        _ => Scale::Linear,
    }
}

fn linear_range(axis: &Axis, role: Role, values: &[f64], whole: bool) -> (f64, f64) {
    let (mut low, mut high) = number::extent(values.iter().copied()).unwrap_or((0.0, 0.0));
    let flat = !number::apart(low, high);
    // A measure is read against zero, unless that would squeeze it into a sliver.
    if role == Role::BarLength || (role == Role::Measure && (flat || low <= 0.5 * high)) {
        (low, high) = (low.min(0.0), high.max(0.0));
    }
    (low, high) = (axis.min.unwrap_or(low), axis.max.unwrap_or(high));
    if !number::apart(low, high) {
        let centre = axis.min.or(axis.max).unwrap_or(low);
        let half =
            if centre == 0.0 || (whole && centre.abs() < 1e6) { 1.0 } else { centre.abs() / 10.0 };
        low = axis.min.unwrap_or(if centre == 0.0 && axis.max.is_none() {
            0.0
        } else {
            centre - half
        });
        high = axis.max.unwrap_or(centre + half);
    }
    if matches!(role, Role::Measure | Role::BarLength) {
        let step = Step::at_least((high - low) / 7.0, whole);
        let (below, above) =
            ((low / step.size()).floor() as i64, (high / step.size()).ceil() as i64);
        // The division may be off by a rounding error, so test the neighbours exactly.
        let round_low = [below + 1, below].map(|n| step.times(n)).into_iter().find(|&v| v <= low);
        let round_high = [above - 1, above].map(|n| step.times(n)).into_iter().find(|&v| v >= high);
        low = axis.min.or(round_low).unwrap_or(low);
        high = axis.max.or(round_high).unwrap_or(high);
    }
    (low, high)
}

fn log_range(axis: &Axis, role: Role, scale: Scale, values: &[f64]) -> (f64, f64) {
    let min = axis.min.filter(|&min| min > 0.0);
    let (mut low, mut high) =
        number::extent(values.iter().copied().filter(|&v| v > 0.0)).unwrap_or((1.0, 10.0));
    if role == Role::BarLength {
        // The shortest bar must still have a length.
        low /= 1.5;
    }
    if scale == Scale::PowersOfTwo {
        (low, high) = (low.log2().floor().exp2().min(low), high.log2().ceil().exp2().max(high));
    } else if role != Role::Colour {
        let round = |value: f64| {
            [1, 2, 5, 10].map(|digits| number::decimal(digits, number::split(value).1))
        };
        let decades = high / low >= 100.0;
        let below = round(low).into_iter().take(if decades { 1 } else { 4 }).rfind(|&v| v <= low);
        let above = round(high).into_iter().find(|&v| v >= high);
        (low, high) = (below.unwrap_or(low), above.unwrap_or(high));
    }
    (low, high) = (min.unwrap_or(low), axis.max.unwrap_or(high));
    if !number::apart(low, high) {
        let centre = min.or(axis.max).unwrap_or(low);
        (low, high) = (min.unwrap_or(centre / 2.0), axis.max.unwrap_or(centre * 2.0));
    }
    (low, high)
}

/// A round distance between ticks: 1, 2 or 5 times a power of ten.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    digit: i64,
    pub exponent: i32,
}

impl Step {
    pub fn at_least(size: f64, whole: bool) -> Step {
        let size = if whole { size.max(1.0) } else { size };
        let (digits, exponent) = number::split(size);
        match [1, 2, 5].into_iter().find(|&digit| digit as f64 >= digits) {
            Some(digit) => Step { digit, exponent },
            None => Step { digit: 1, exponent: exponent + 1 },
        }
    }

    /// This step and those after it, far enough to pass any axis that this one divides.
    pub fn and_larger(self) -> impl Iterator<Item = Step> {
        std::iter::successors(Some(self), |step| Some(Step::at_least(step.size() * 1.5, false)))
            .take(6)
    }

    pub fn size(self) -> f64 {
        self.times(1)
    }

    pub fn times(self, count: i64) -> f64 {
        number::decimal(self.digit * count, self.exponent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(role: Role, values: &[f64]) -> Numeric {
        Numeric::fit(&Axis::default(), role, values, &[])
    }

    #[test]
    fn the_automatic_scale_follows_the_data() {
        assert_eq!(fit(Role::Parameter, &[2.0, 4.0, 128.0]).scale, Scale::PowersOfTwo);
        assert_eq!(fit(Role::Parameter, &[0.0, 2.0, 4.0]).scale, Scale::Linear);
        assert_eq!(fit(Role::Measure, &[0.001, 1.0]).scale, Scale::Log);
        assert_eq!(fit(Role::Measure, &[0.0, 1.0, 1000.0]).scale, Scale::LogWithZero);
        assert_eq!(fit(Role::Measure, &[0.0, 1.0, 999.0]).scale, Scale::Linear);
        assert_eq!(fit(Role::Measure, &[-1.0, 1.0, 1e6]).scale, Scale::Linear);
        assert_eq!(fit(Role::BarLength, &[1.0, 1e6]).scale, Scale::Linear);
    }

    #[test]
    fn measures_end_on_round_numbers_and_bars_start_at_zero() {
        let range = |axis: Numeric| (axis.low, axis.high);
        assert_eq!(range(fit(Role::Measure, &[12_288.0, 266_240.0])), (0.0, 300_000.0));
        assert_eq!(range(fit(Role::Measure, &[0.1, 0.3])), (0.0, 0.3));
        assert_eq!(range(fit(Role::BarLength, &[98.0, 99.0])), (0.0, 100.0));
    }
}
