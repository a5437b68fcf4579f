//! Whether the labels of a file's nodes are numbers or names.

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::FormatError;
use crate::delimited::excerpt;

/// A label as a number: `7`, `0b111`, `0x7`, or a spreadsheet's `7.0` or `7e0`.
pub(super) fn number(label: &str) -> Option<u64> {
    let whole = |number: &f64| number.fract() == 0.0 && (0.0..1e15).contains(number);
    let radix = [("0b", 2), ("0x", 16)]
        .into_iter()
        .find_map(|(prefix, radix)| u64::from_str_radix(label.strip_prefix(prefix)?, radix).ok());
    radix
        .or(label.parse().ok())
        .or_else(|| label.parse().ok().filter(whole).map(|number| number as u64))
}

/// The numbers of the labels, if all are numbers, or all are like igraph's `n7`.
pub(super) fn numbers(labels: &[String]) -> Result<Option<Vec<u64>>, FormatError> {
    let prefixed = |label: &String| label.strip_prefix('n')?.parse().ok();
    let numbers: Option<Vec<u64>> = labels.iter().map(|label| number(label)).collect();
    let Some(numbers) = numbers.or_else(|| labels.iter().map(prefixed).collect()) else {
        return Ok(None);
    };
    // A spreadsheet may write 1 as 1.0, but never as 01.
    let zeros = |label: &str| {
        label.trim_start_matches('n').bytes().take_while(|&digit| digit == b'0').count()
    };
    let is_digits =
        |label: &str| label.trim_start_matches('n').bytes().all(|byte| byte.is_ascii_digit());
    let mut first = FxHashMap::default();
    for (label, number) in labels.iter().zip(&numbers).filter(|(label, _)| is_digits(label)) {
        let other: &str = first.entry(number).or_insert(label);
        if zeros(other) != zeros(label) {
            return Err(FormatError::Invalid(format!(
                "`{other}` and `{label}` could be one node or two: set `names = true` if they are \
                 two, and otherwise write them alike"
            )));
        }
    }
    Ok(Some(numbers))
}

/// What a user should know of these names, which are in the order of their addresses.
pub(super) fn notes(names: &[String]) -> Vec<String> {
    let mut notes = vec![format!(
        "nodes have names, so they are numbered as they appear: `{}` is 0",
        excerpt(&names[0])
    )];
    let mut plain = FxHashMap::default();
    let twins = names.iter().find_map(|name| {
        let bare: String = name.to_lowercase().nfd().filter(|&c| !is_combining_mark(c)).collect();
        plain.insert(bare, name).map(|other| [other, name].map(|name| excerpt(name)))
    });
    notes.extend(twins.map(|[a, b]| {
        format!("`{a}` and `{b}` differ only in letter case or accents, and are two nodes")
    }));
    let misleads = |(address, name): &(usize, &String)| {
        name.parse().is_ok_and(|number: usize| number < names.len() && number != *address)
    };
    notes.extend(names.iter().enumerate().find(misleads).map(|(address, name)| {
        format!("the node named `{name}` has the address {address}: type '{name}', with the quotes, to mean the name")
    }));
    notes
}
