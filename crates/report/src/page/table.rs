//! The report's table of results.

use cubenet_table::Table;
use html_escape::encode_quoted_attribute as escape;

use super::each;
use crate::tables::{holds_numbers, rounded};

/// What the report tells of a column besides its name.
#[derive(Clone, Debug, Default)]
pub struct Heading {
    /// What it means.
    pub help: String,
    /// What its numbers count.
    pub unit: String,
    /// Whether it tells rows apart, and so stays in view.
    pub names_row: bool,
}

/// A cell such as `12.3456 ± 0.4321 (2 of 5)`, as its mean and the rest.
fn parts(cell: &str) -> (&str, &str) {
    cell.split_once(' ').unwrap_or((cell, ""))
}

/// The means of a column all get the same decimals, so that they line up: four digits for the greatest, and
/// two for the least.
fn decimals(table: &Table, column: usize) -> usize {
    let means = || (0..table.rows()).map(|row| parts(table.text(row, column)).0);
    let written = |digits: u8| {
        means().map(move |mean| {
            rounded(mean, digits).split_once('.').map_or(0, |(_, rest)| rest.len())
        })
    };
    let greatest =
        means().filter_map(|mean| mean.parse::<f64>().ok()).map(f64::abs).fold(0.0, f64::max);
    let for_greatest = (3.0 - greatest.log10().floor()).max(0.0) as usize;
    written(4).max().unwrap_or(0).min(for_greatest.max(written(2).max().unwrap_or(0)))
}

fn number(cell: &str, decimals: usize) -> String {
    let (mean, rest) = parts(cell);
    let mean = match mean.parse::<f64>() {
        Ok(number) if decimals > 0 || mean.contains('.') => format!("{number:.decimals$}"),
        _ => mean.to_owned(),
    };
    let short = |word: &str| {
        let digits = word.trim_matches(['(', ')']);
        word.replacen(digits, &rounded(digits, if rest.starts_with('±') { 2 } else { 3 }), 1)
    };
    let rest = Vec::from_iter(rest.split(' ').map(short)).join(" ");
    if rest.is_empty() { mean } else { format!("{mean}<small> {}</small>", escape(&rest)) }
}

pub(super) fn html((table, caption): &(Table, String), headings: &[Heading]) -> String {
    let unknown = Heading::default();
    let columns = Vec::from_iter(table.columns().iter().enumerate().map(|(at, name)| {
        let heading = headings.get(at).unwrap_or(&unknown);
        let classes =
            [holds_numbers(table, at).then_some("number"), heading.names_row.then_some("key")];
        let is_measure = holds_numbers(table, at) && !heading.names_row;
        (
            name,
            heading,
            Vec::from_iter(classes.into_iter().flatten()).join(" "),
            is_measure.then(|| decimals(table, at)),
        )
    }));
    let header = each(&columns, |(name, Heading { help, unit, .. }, class, _)| {
        let unit = if unit.is_empty() { String::new() } else { format!(" ({})", escape(unit)) };
        let (name, help) = (escape(name), escape(help));
        format!(
            "<th scope=\"col\" class=\"{class}\" title=\"{help}\"><button type=\"button\">{name}{unit}</button></th>"
        )
    });
    let rows = each(0..table.rows(), |row| {
        let cells = each(table.row(row).zip(&columns), |(cell, (.., class, decimals))| {
            let whole = escape(cell);
            let shown = decimals.map_or(whole.to_string(), |decimals| number(cell, decimals));
            let title = if shown == whole { String::new() } else { format!(" title=\"{whole}\"") };
            format!("<td class=\"{class}\"{title}>{shown}</td>")
        });
        format!("<tr>{cells}</tr>\n")
    });
    let explained = columns.iter().filter(|column| !column.1.help.is_empty());
    let help = each(explained, |(name, heading, ..)| {
        format!("<dt>{}</dt><dd>{}</dd>\n", escape(name), escape(&heading.help))
    });
    let help = if help.is_empty() {
        help
    } else {
        format!("<details><summary>What the columns mean</summary><dl>\n{help}</dl></details>\n")
    };
    format!(
        "<p>{} Choose a heading to sort.</p>\n<div class=\"scroll\" tabindex=\"0\"><table>\n\
         <thead><tr>{header}</tr></thead>\n<tbody>\n{rows}</tbody>\n</table></div>\n{help}",
        escape(caption)
    )
}
