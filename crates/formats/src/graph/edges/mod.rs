//! Edge lists: two nodes on each line, as networkx and spreadsheets write them.
//!
//! [`layout`] finds the header and the columns from the first lines. What needs the whole file is
//! decided by [`preamble`]: whether the first lines are links at all.

mod layout;
mod preamble;

use std::io::Read;

use self::preamble::Preamble;
use super::ReadOptions;
use super::labels::number;
use super::links::Links;
use super::records::{Record, Records};
use super::{node_link, ns3};
use crate::FormatError;
use crate::delimited::{Lines, excerpt};

const LIST_OF_NEIGHBOURS: &str =
    "use `kind = \"adjacency\"` if a line lists a node and all its neighbours";

pub(super) fn read(
    input: impl Read,
    options: &ReadOptions,
    links: &mut Links,
) -> Result<(), FormatError> {
    let mut records = Records::new(Lines::new(input)?, options.delimiter)?;
    if options.columns.is_none() && options.counts != Some(false) && ns3::is_like(&records.sample) {
        links.note("it is read as the format `ns3`", 0);
        return ns3::read(records, links);
    }
    let layout = layout::find(&mut records.sample, options, links)?;
    let preamble = Preamble::take(&mut records.sample, &layout, options);
    // The first lines may turn out to be counts, so the later ones set the width.
    let width = records.sample.get(2).or(records.sample.front()).map(|record| record.cells.len());
    let width =
        width.filter(|_| layout.is_numbered && !layout.has_header && options.columns.is_none());
    // Lines to remark on, unless they turn out to be counts or titles.
    let (mut uneven, mut wider) = (Vec::new(), Vec::new());
    while let Some(record) = records.next()? {
        let fail = |problem: String| Err(FormatError::at(record.line, problem));
        let [from, to] = layout.columns.map(|column| record.cell(column));
        if layout::begins_a_table(&record) {
            return fail(format!(
                "`{}` heads a table of links: remove the table that stands above it",
                record.excerpt()
            ));
        }
        if from.is_empty() || to.is_empty() {
            if preamble.may_hold(&record) {
                uneven.push(record.line);
                continue;
            }
            return fail(format!(
                "`{}` is not a link: write two nodes on each line, or {LIST_OF_NEIGHBOURS}",
                record.excerpt()
            ));
        }
        if let Some(odd) =
            [from, to].into_iter().find(|cell| layout.is_numbered && number(cell).is_none())
        {
            return fail(format!(
                "`{}` is not a node: the others are whole numbers from 0; set `names = true` if all labels are names",
                excerpt(odd)
            ));
        }
        if width.is_some_and(|width| width != record.cells.len()) && record.numbers().is_some() {
            if !preamble.may_hold(&record) {
                return Err(uneven_line(record.line));
            }
            uneven.push(record.line);
        }
        if from.contains('#') || to.contains('#') {
            links.note("a `#` without a space before it is part of a name", record.line);
        }
        links.link(from, to, options.directed, record.line)?;
        if !describe(&record, &layout, links)? && wider.len() <= preamble::MAX_TITLES {
            wider.push(record.line);
        }
    }
    let skipped = preamble.settle(links)?;
    if let Some(line) = wider.into_iter().find(|line| !skipped.contains(line)) {
        links.note("other columns than the two nodes are left out", line);
    }
    uneven.into_iter().find(|line| !skipped.contains(line)).map(uneven_line).map_or(Ok(()), Err)
}

/// Gives the last link its other cells as attributes. A column is known by its heading, or by its number.
/// False if one of them means nothing here.
fn describe(
    record: &Record,
    layout: &layout::Layout,
    links: &mut Links,
) -> Result<bool, FormatError> {
    let mut all_count = true;
    for (column, cell) in
        record.cells.iter().enumerate().filter(|it| !layout.columns.contains(&it.0))
    {
        // networkx writes a Python dict.
        let json =
            || cell.replace('\'', "\"").replace(": True", ": true").replace(": False", ": false");
        if let Some(serde_json::Value::Object(pairs)) =
            cell.starts_with('{').then(|| json().parse().ok()).flatten()
        {
            pairs
                .iter()
                .try_for_each(|(key, value)| links.link_attribute(key, &node_link::plain(value)))?;
            continue;
        }
        let heading = layout.headings.get(column).map_or("", String::as_str);
        all_count &= links.describe_link(heading, cell)?
            || links.describe_link(&(column + 1).to_string(), cell)?
            || cell.is_empty();
    }
    if layout.has_header
        && record.cells.len() > layout.headings.len()
        && links.links.last().is_some_and(|link| link.facts > 0)
    {
        links.attributes.doubt_at(
            record.line,
            "it has more cells than headings: write a unit without a space, as in 100Gbps",
        );
    }
    Ok(all_count)
}

fn uneven_line(line: u64) -> FormatError {
    let remedies =
        "write one link on each line; set `counts = true` if the first line holds counts";
    FormatError::at(
        line,
        format!(
            "this line has another number of nodes than the others: {remedies}, or {LIST_OF_NEIGHBOURS}"
        ),
    )
}
