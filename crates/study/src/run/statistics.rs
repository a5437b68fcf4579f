//! The mean of a measure over the replications, with its 95% interval: Student's, or Wilson's for a share.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::row::Status;
use crate::faults::DRAWN;
use crate::{Cell, Column};

/// The 97.5% point of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// What one replication has for a measure.
#[derive(Clone, Copy, Debug)]
pub struct Observation {
    /// Its number, if it has one.
    pub value: Option<f64>,
    /// Whether a mean may [leave it out](is_excused) if it has none.
    pub is_excused: bool,
}

/// Whether a mean may leave a row out: only if the allocator refused it, which the share `served` shows. Where faults
/// are drawn they may be the cause, and the other rows are the lucky ones. `setting` gives a key's number.
pub fn is_excused(status: &str, setting: impl Fn(&str) -> Option<f64>) -> bool {
    status == Status::Refused.to_string()
        && DRAWN.iter().all(|key| setting(key).unwrap_or(0.0) == 0.0)
}

/// The summary's cells for a measure: its count, its mean, and the ends of its interval. The mean is
/// empty if a replication lacks the measure, since those that have it, such as the stable ones, are no fair sample.
pub fn statistics(column: &Column, observations: &[Observation], is_random: bool) -> [Cell; 4] {
    if let [Observation { value, .. }] = *observations {
        return [u32::from(value.is_some()).into(), value.into(), Cell::Empty, Cell::Empty];
    }
    let sample: Vec<f64> = observations.iter().filter_map(|it| it.value).collect();
    let is_whole = observations.iter().all(|it| it.value.is_some() || it.is_excused);
    let (mean, interval) =
        mean_and_interval(column, &sample, is_random).filter(|_| is_whole).unzip();
    let (low, high) = interval.flatten().unzip();
    [sample.len().into(), mean.into(), low.into(), high.into()]
}

/// The mean of a column's sample and, from two values on, its 95% interval. `is_random` tells
/// whether the values were drawn, or are one result repeated.
fn mean_and_interval(
    column: &Column,
    sample: &[f64],
    is_random: bool,
) -> Option<(f64, Option<(f64, f64)>)> {
    let (mean, margin) = mean_and_margin(sample)?;
    let interval = margin.map(|margin| match column.yes_or_no && is_random {
        true => wilson(mean, sample.len() as f64),
        false => (mean - margin, mean + margin),
    });
    let (least, greatest) = column.range;
    Some((
        mean,
        interval.map(|(low, high)| (low.max(least).min(mean), high.min(greatest).max(mean))),
    ))
}

/// Wilson's score interval, which does not shrink to nothing when all answers agree.
fn wilson(share: f64, count: f64) -> (f64, f64) {
    let pull = Z * Z / count;
    let margin = Z * (share * (1.0 - share) / count + pull / (4.0 * count)).sqrt();
    ((share + pull / 2.0 - margin) / (1.0 + pull), (share + pull / 2.0 + margin) / (1.0 + pull))
}

/// statrs's quantile fails from about 110,000 degrees of freedom on. There the first two terms of
/// its series are right to ten digits.
fn t_quantile(freedom: f64) -> Option<f64> {
    if freedom >= 1e5 {
        return Some(Z + (Z.powi(3) + Z) / (4.0 * freedom));
    }
    // It is found by iteration, and a sweep asks for the same one millions of times.
    thread_local!(static LAST: std::cell::Cell<(f64, f64)> = const { std::cell::Cell::new((f64::NAN, 0.0)) });
    if LAST.get().0 != freedom {
        LAST.set((freedom, StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975)));
    }
    Some(LAST.get().1)
}

/// The mean of a sample, and from two values on the half-width of its 95% Student-t interval.
fn mean_and_margin(sample: &[f64]) -> Option<(f64, Option<f64>)> {
    let (&first, count) = (sample.first()?, sample.len() as f64);
    // Equal values must give exactly that value, which a rounded sum would not.
    if sample.iter().all(|&value| value == first) {
        return Some((first, (sample.len() > 1).then_some(0.0)));
    }
    let mean = sample.iter().sum::<f64>() / count;
    let variance = sample.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    Some((mean, t_quantile(count - 1.0).map(|t| t * (variance / count).sqrt())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_match_the_t_table() {
        for (count, t) in [(2, 12.7062), (10, 2.2622), (1000, 1.9623), (1_000_000, 1.9600)] {
            // Alternating 0 and 2: the mean is 1 and the standard error is 1 / sqrt(count - 1).
            let sample: Vec<f64> = (0..count).map(|i| f64::from(i % 2 * 2)).collect();
            let (mean, margin) = mean_and_margin(&sample).unwrap();
            assert_eq!(mean, 1.0);
            assert!((margin.unwrap() * f64::from(count - 1).sqrt() - t).abs() < 1e-4, "{count}");
        }
    }

    #[test]
    fn the_quantile_stays_right_for_any_number_of_replications() {
        for freedom in (20_000..1_000_000).step_by(97).chain([109_810]) {
            assert!((t_quantile(freedom.into()).unwrap() - 1.96).abs() < 1e-4, "{freedom}");
        }
    }

    #[test]
    fn intervals_stay_in_range() {
        let interval = |column, sample: &[f64], is_random| {
            mean_and_interval(&column, sample, is_random).unwrap().1.unwrap()
        };
        // Newcombe (1998) gives 0 to 0.1611 for none of 20, and 0.0061 to 0.1718 for 1 of 29.
        for (yes, count, expected) in [(0, 20, (0.0, 0.1611)), (1, 29, (0.0061, 0.1718))] {
            let sample: Vec<f64> = (0..count).map(|i| f64::from(i < yes)).collect();
            let (low, high) = interval(Column::yes_or_no("", ""), &sample, true);
            assert!((low - expected.0).abs() < 5e-5 && (high - expected.1).abs() < 5e-5);
        }
        assert_eq!(interval(Column::yes_or_no("", ""), &[1.0; 5], false), (1.0, 1.0));
        assert_eq!(interval(Column::amount("", ""), &[0.0, 0.0, 9.0], true).0, 0.0);
    }

    #[test]
    fn small_and_constant_samples_claim_no_more_than_they_show() {
        assert_eq!(mean_and_margin(&[]), None);
        assert_eq!(mean_and_margin(&[3.0]), Some((3.0, None)));
        assert_eq!(mean_and_margin(&[0.1; 3]), Some((0.1, Some(0.0))));
    }
}
