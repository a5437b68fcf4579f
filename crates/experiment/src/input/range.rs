//! Sweeps written as `{ from = 2, to = 128, times = 2 }` or `{ from = 0, to = 1, step = 0.1 }`.

use super::scalar::real;
use super::{Entry, InputError, MAX_POINTS, Origin, Raw, Shape, find_name};

const KEYS: [&str; 4] = ["from", "to", "step", "times"];

/// The values of a range, both ends included.
pub(super) fn values(entries: &[Entry], origin: &Origin) -> Result<Vec<Raw>, InputError> {
    let mut given = [None; KEYS.len()];
    for Entry { key, origin, value } in entries {
        let index = find_name(key, KEYS.into_iter())
            .map_err(|advice| origin.error(format!("a range has no key `{key}`")).help(advice))?;
        let number = real(value).filter(|number| number.abs() < 1e15);
        let number = number.ok_or_else(|| {
            value.origin.error(format!("`{key}` must be a number of at most 15 digits"))
        })?;
        if given[index].replace(number).is_some() {
            return Err(origin.error(format!("`{key}` is set twice")));
        }
    }
    let invalid = |problem: &str| {
        origin
            .error(problem)
            .help("write { from = 2, to = 128, times = 2 } or { from = 0, to = 1, step = 0.1 }")
    };
    let [Some(from), Some(to), step, times] = given else {
        return Err(invalid("a range needs `from` and `to`"));
    };
    let (steps, value): (f64, &dyn Fn(f64) -> f64) = match (step, times) {
        (Some(_), Some(_)) => return Err(invalid("a range takes `step` or `times`, not both")),
        (_, Some(times)) => ((to / from).ln() / times.ln(), &move |i| from * times.powi(i as i32)),
        (step, None) => {
            ((to - from) / step.unwrap_or(1.0), &move |i| from + i * step.unwrap_or(1.0))
        }
    };
    if !steps.is_finite() || steps < 0.0 || times.is_some_and(|times| times <= 0.0) {
        return Err(invalid("this range never reaches its end"));
    }
    if steps >= MAX_POINTS as f64 {
        return Err(origin
            .error(format!("this range has more than {MAX_POINTS} values, which is the limit"))
            .help("take larger steps"));
    }
    let raw = |i: u64| {
        let number = value(i as f64);
        // Twelve digits make 0.1 + 0.2 the 0.3 that was meant.
        let decimals = 12
            - if times.is_some() { number } else { from.abs().max(to.abs()) }
                .abs()
                .max(1e-30)
                .log10()
                .ceil() as i32;
        let rounded = format!("{number:.*}", decimals.max(0) as usize).parse().unwrap_or(number);
        Raw { shape: Shape::Real(rounded), origin: origin.clone() }
    };
    Ok((0..=(steps + 1e-9) as u64).map(raw).collect())
}
