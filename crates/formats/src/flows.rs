//! Traffic as a list of flows: a source, a destination and a rate on each line.

use std::io::Read;

use cubenet_routing::Pair;
use cubenet_topology::{Network, Node};

use crate::FormatError;
use crate::cells::Addresses;
use crate::delimited::{Delimiter, END_HEADINGS, Lines, Row, before_comment, excerpt, folded};

/// What a header may call the three columns.
const HEADINGS: [&[&str]; 3] = [
    END_HEADINGS[0],
    END_HEADINGS[1],
    &[
        "rate",
        "weight",
        "volume",
        "count",
        "bytes",
        "load",
        "bandwidth",
        "bw",
        "demand",
        "value",
        "size",
    ],
];

/// What [`read`] found.
#[derive(Clone, Debug, Default)]
pub struct FlowsFile {
    /// The pairs with their rates, in the order of the file. A pair may repeat.
    pub flows: Vec<(Pair, f64)>,
    /// What was skipped, for the user to see.
    pub notes: Vec<String>,
}

/// Reads flows. A header may give the columns in another order, and `%` starts a comment too.
pub fn read(network: &Network, input: impl Read) -> Result<FlowsFile, FormatError> {
    let (mut addresses, rate) = (Addresses::new(network), |text: &str| {
        let rate = text.parse().ok().filter(|rate| (0.0..1e290).contains(rate));
        rate.ok_or_else(|| {
            format!("`{}` is not a rate: write a number from 0 with a decimal point", excerpt(text))
        })
    });
    read_with(input, "rate", &mut |text| addresses.processor(text), &rate)
}

/// Reads any list of two ends and an amount. Of several columns of amounts, that with this `heading` counts.
pub(crate) fn read_with(
    input: impl Read,
    heading: &str,
    end: &mut dyn FnMut(&str) -> Result<Node, String>,
    amount: &dyn Fn(&str) -> Result<f64, String>,
) -> Result<FlowsFile, FormatError> {
    let (mut lines, mut row) = (Lines::new(input)?, Row::default());
    let (mut file, mut columns, mut longer) = (FlowsFile::default(), [0, 1, 2], None);
    let mut header_width = None;
    while lines.advance()? {
        let text = before_comment(lines.text(), |_, _| true);
        if text.trim_start().starts_with('%') {
            continue;
        }
        row.split(text, Delimiter::of(text));
        let [source, destination, rate] = columns.map(|column| row.cell(column));
        let ends = [source, destination].map(&mut *end);
        if file.flows.is_empty()
            && ends.iter().all(Result::is_err)
            && [source, rate].iter().all(|cell| cell.parse::<f64>().is_err())
        {
            header_width = Some(row.cells().filter(|cell| !cell.is_empty()).count())
                .filter(|_| !row.cell(0).is_empty());
            let column = |name: &&str| row.cells().position(|cell| folded(cell) == *name);
            let [source, destination, other] = HEADINGS.map(|names| names.iter().find_map(column));
            match [source, destination, column(&heading).or(other)] {
                [Some(source), Some(destination), Some(rate)] => {
                    columns = [source, destination, rate]
                }
                [Some(source), Some(destination), None] if row.len() == 3 => {
                    columns = [source, destination, 3 - source - destination]
                }
                // pandas leaves the heading of its index blank.
                [None, None, None] if row.cell(0).is_empty() && row.len() == 4 => {
                    columns = [1, 2, 3]
                }
                [None | Some(0), None | Some(1), None | Some(2)] => {
                    file.notes
                        .push(format!("skipped line {} as a title or header", lines.number()));
                }
                _ => {
                    return Err(
                        lines.error(format!("name the columns source, destination and {heading}"))
                    );
                }
            }
            continue;
        }
        let width = row.cells().filter(|cell| !cell.is_empty()).count();
        if width > 3 && header_width.take() == Some(width - 1) {
            return Err(lines.error(
                "the header has one name too few: give the row names a heading, or remove them",
            ));
        }
        let [source, destination] = ends.map(|end| end.map_err(|problem| lines.error(problem)));
        let pair = Pair { source: source?, destination: destination? };
        let rate = amount(rate).map_err(|problem| lines.error(problem))?;
        if width > 3 {
            longer.get_or_insert(lines.number());
        }
        file.flows.push((pair, rate));
    }
    file.notes
        .extend(longer.map(|line| format!("other columns are left out, first on line {line}")));
    Ok(file)
}
