//! Means and confidence intervals.

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The mean of a sample, and from two values on the half-width of its 95% Student-t interval.
pub(super) fn mean_and_margin(sample: &[f64]) -> Option<(f64, Option<f64>)> {
    let (&first, count) = (sample.first()?, sample.len() as f64);
    // Equal values must give exactly that value, which a rounded sum would not.
    if sample.iter().all(|&value| value == first) {
        return Some((first, (sample.len() > 1).then_some(0.0)));
    }
    let mean = sample.iter().sum::<f64>() / count;
    let variance = sample.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0);
    let t = StudentsT::new(0.0, 1.0, count - 1.0).ok().map(|t| t.inverse_cdf(0.975));
    Some((mean, t.map(|t| t * (variance / count).sqrt())))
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
    fn small_and_constant_samples_claim_no_more_than_they_show() {
        assert_eq!(mean_and_margin(&[]), None);
        assert_eq!(mean_and_margin(&[3.0]), Some((3.0, None)));
        assert_eq!(mean_and_margin(&[0.1; 3]), Some((0.1, Some(0.0))));
    }
}
