//! Sweeps written as `{ from = 2, to = 128, times = 2 }` or `{ from = 0, to = 1, step = 0.1 }`.

use crate::names::find_name;
use crate::raw::{Entry, Raw, Shape};
use crate::scalar::{real, wrong_type};
use crate::{InputError, Origin, Type};

/// The most rows of one experiment: points times replications.
pub const MAX_POINTS: u64 = 1_000_000;

const KEYS: [&str; 4] = ["from", "to", "step", "times"];

/// The least number of values that the ranges within a value make, found without listing them.
pub(crate) fn least_count(raw: &Raw) -> u64 {
    let of_range = |raw: &Raw| match &raw.shape {
        Shape::Table(entries) => {
            values(entries, &raw.origin, &Type::Text).ok().map(|values| values.len() as u64)
        }
        _ => None,
    };
    let of_all = |entries: &[Entry]| {
        entries.iter().map(|entry| least_count(&entry.value)).fold(1, u64::saturating_mul)
    };
    match &raw.shape {
        Shape::Table(entries) => of_range(raw).unwrap_or_else(|| of_all(entries)),
        // Not every list is a sweep, so of its other items only the largest is certain.
        Shape::List(items) => items
            .iter()
            .map(least_count)
            .fold(items.iter().filter_map(of_range).sum(), u64::max)
            .max(1),
        _ => 1,
    }
}

/// The values of a range, both ends included.
pub(crate) fn values(
    entries: &[Entry],
    origin: &Origin,
    takes: &Type,
) -> Result<impl ExactSizeIterator<Item = Raw> + use<>, InputError> {
    let mut given = [None; KEYS.len()];
    for Entry { key, origin, value } in entries {
        let index = find_name(key, KEYS.into_iter())
            .map_err(|advice| origin.error(format!("a range has no key `{key}`")).help(advice))?;
        let with_unit = match (takes, &value.shape) {
            (Type::Quantity(quantity), Shape::Text(text))
                if real(value).is_none() && KEYS[index] != "times" =>
            {
                Some(quantity.parse(text).ok_or_else(|| wrong_type(key, takes, value))?)
            }
            _ => None,
        };
        let number = with_unit.or(real(value)).filter(|number| number.abs() < 1e15);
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
    let steps = match (step, times) {
        (Some(_), Some(_)) => return Err(invalid("a range takes `step` or `times`, not both")),
        (None, None) if matches!(takes, Type::Quantity(_)) => {
            return Err(invalid("a range of sizes, speeds or times needs `step` or `times`"));
        }
        (_, Some(times)) => (to / from).ln() / times.ln(),
        (step, None) => (to - from) / step.unwrap_or(1.0),
    };
    if !steps.is_finite() || steps < 0.0 || times.is_some_and(|times| times <= 0.0) {
        return Err(invalid("this range never reaches its end"));
    }
    if steps >= MAX_POINTS as f64 {
        return Err(origin
            .error(format!("this range has more than {MAX_POINTS} values, which is the limit"))
            .help("take larger steps"));
    }
    let origin = origin.clone();
    let raw = move |i: u32| {
        let number = times
            .map_or(from + f64::from(i) * step.unwrap_or(1.0), |times| from * times.powi(i as i32));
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
    Ok((0..(steps + 1e-9) as u32 + 1).map(raw))
}
