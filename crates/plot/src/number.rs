//! Comparing and printing the numbers on an axis.

/// Whether an axis can hold `value`, with room to round its ends outwards.
pub(crate) fn drawable(value: f64) -> bool {
    value == 0.0 || (1e-290..=1e290).contains(&value.abs())
}

/// Whether `high` is far enough above `low` for the ticks between them to get different labels.
pub(crate) fn apart(low: f64, high: f64) -> bool {
    high - low > 1e-10 * low.abs().max(high.abs())
}

/// `digits` × 10^`exponent`. Parsing gives the same bits on every platform, and exactly those of
/// a cell with that value; `powi` promises neither.
pub(crate) fn decimal(digits: i64, exponent: i32) -> f64 {
    format!("{digits}e{exponent}").parse().unwrap_or(f64::NAN)
}

/// The leading digits and the power of ten, without the noise of binary arithmetic.
pub(crate) fn split(value: f64) -> (f64, i32) {
    let text = format!("{value:.13e}");
    let parts = text
        .split_once('e')
        .and_then(|(digits, power)| Some((digits.parse().ok()?, power.parse().ok()?)));
    parts.unwrap_or((value, 0))
}

/// Whether `value` is 2^n for a whole n, which may be negative.
pub(crate) fn is_power_of_two(value: f64) -> bool {
    const FRACTION: u64 = (1 << 52) - 1;
    value > 0.0 && value.is_normal() && value.to_bits() & FRACTION == 0
}

/// The least and the greatest of `values`.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    values.into_iter().map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// `value` in the fewest digits, in scientific notation if it is very large or small.
pub(crate) fn label(value: f64) -> String {
    if value != 0.0 && !(1e-4..1e7).contains(&value.abs()) {
        return scientific(value);
    }
    let rounded: f64 = format!("{value:.13e}").parse().unwrap_or(value);
    // Adding zero turns −0 into 0.
    minus(&(rounded + 0.0).to_string())
}

/// `value` as `2.5×10⁶`, or as `10⁶` where that is enough.
pub(crate) fn scientific(value: f64) -> String {
    match split(value) {
        (0.0, _) => "0".to_owned(),
        (1.0, exponent) => power(10, exponent),
        (digits, exponent) => format!("{}×{}", minus(&digits.to_string()), power(10, exponent)),
    }
}

/// `base` with a raised `exponent`.
pub(crate) fn power(base: u32, exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    format!("{base}{}", exponent.to_string().chars().map(raise).collect::<String>())
}

/// Swaps the hyphen for a minus sign.
pub(crate) fn minus(number: &str) -> String {
    number.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_short_and_exact() {
        let labels = [0.1 + 0.2, -0.0, -2.5, 266_240.0, 2.5e9, 1e-12].map(label);
        assert_eq!(labels, ["0.3", "0", "−2.5", "266240", "2.5×10⁹", "10⁻¹²"]);
    }

    #[test]
    fn powers_of_two_include_fractions_but_not_zero() {
        assert!([0.25, 1.0, 4096.0].into_iter().all(is_power_of_two));
        assert!(![0.0, -2.0, 6.0, f64::INFINITY].into_iter().any(is_power_of_two));
    }
}
