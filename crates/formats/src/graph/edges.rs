//! Edge lists: two nodes on each line, as networkx and spreadsheets write them.

use std::io::Read;

use super::links::{Links, number};
use crate::FormatError;
use crate::table::{Table, excerpt};

/// The lines that decide whether the nodes are numbers, and so what is a title.
const SAMPLE: usize = 200;
const HEADINGS: [&str; 14] = [
    "source",
    "target",
    "from",
    "to",
    "src",
    "dst",
    "destination",
    "node1",
    "node2",
    "u",
    "v",
    "dest",
    "start",
    "end",
];

pub(super) fn read(input: impl Read, directed: bool, links: &mut Links) -> Result<(), FormatError> {
    let mut table = Table::new(input);
    let mut next_row = || -> Result<Option<(Vec<String>, u64)>, FormatError> {
        let cells = table.next_line()?.map(cells);
        Ok(cells.map(|cells| (cells, table.line())))
    };
    let sample: Vec<_> =
        std::iter::from_fn(|| next_row().transpose()).take(SAMPLE).collect::<Result<_, _>>()?;
    let is_numeric = |cells: &[String]| {
        !cells.is_empty() && cells.iter().take(2).all(|cell| number(cell).is_some())
    };
    let is_heading =
        |cell: &String| HEADINGS.contains(&cell.to_lowercase().replace([' ', '_'], "").as_str());
    let header = sample.iter().take(20).position(|(cells, _)| {
        cells.iter().filter(|cell| is_heading(cell)).count() >= 2
            && !cells.contains(&"{}".to_owned())
    });
    // `u v` is a link, not a header, if those names come again.
    let recurs = |row: usize| {
        sample[row + 1..].iter().any(|(cells, _)| {
            cells.iter().any(|cell| is_heading(cell) && sample[row].0.contains(cell))
        })
    };
    let header = header.filter(|&row| !recurs(row));
    // A named header may put the two ends anywhere, as after the index column of pandas.
    let columns: Vec<usize> = header.map_or(vec![0, 1], |row| {
        (0..sample[row].0.len())
            .filter(|&column| is_heading(&sample[row].0[column]))
            .take(2)
            .collect()
    });
    let body = &sample[header.map_or(0, |row| row + 1)..];
    let numbered = 2 * body
        .iter()
        .filter(|(cells, _)| is_numeric(cells.get(columns[0]..).unwrap_or_default()))
        .count()
        >= body.len();
    let is_title = |cells: &[String]| {
        numbered
            && header.is_none()
            && cells
                .iter()
                .take(2)
                .all(|cell| cell.parse::<f64>().is_err() && number(cell).is_none())
    };
    let titles = header.map_or(0, |row| row + 1)
        + body.iter().take_while(|(cells, _)| is_title(cells)).count();
    if titles > 1 {
        links.note("titles are", sample[0].1);
    }

    let mut width = None;
    for row in
        sample.into_iter().skip(titles).map(Ok).chain(std::iter::from_fn(|| next_row().transpose()))
    {
        let (cells, line) = row?;
        let fail = |problem: String| Err(FormatError::Line { line, problem });
        let [Some(from), Some(to)] =
            [0, 1].map(|end| cells.get(columns[end]).filter(|cell| !cell.is_empty()))
        else {
            return fail(format!(
                "`{}` is not a link: write two nodes on each line",
                excerpt(&cells.join(" "))
            ));
        };
        if let Some(odd) = [from, to].into_iter().find(|cell| numbered && number(cell).is_none()) {
            return fail(format!(
                "`{}` is not a node: the others are whole numbers from 0",
                excerpt(odd)
            ));
        }
        let numbers = cells.iter().filter(|cell| number(cell).is_some()).count();
        if numbered
            && header.is_none()
            && *width.get_or_insert(cells.len()) != cells.len()
            && numbers == cells.len()
        {
            return fail(
                "this line has another number of nodes than the first: write one link on each line"
                    .to_owned(),
            );
        }
        if cells.iter().skip(columns[1] + 1).any(|cell| !cell.is_empty() && cell != "{}") {
            links.note("columns after the two nodes are", line);
        }
        links.link(from, to, directed, line)?;
    }
    Ok(())
}

/// Splits at commas, semicolons or tabs, or else at spaces. Quotes and brackets keep a cell whole,
/// since networkx names nodes `(0, 1)` and writes attributes in braces.
fn cells(line: &str) -> Vec<String> {
    let split = |is_separator: &dyn Fn(char) -> bool| {
        let (mut cells, mut depth, mut quoted) = (vec![String::new()], 0u32, false);
        for c in line.chars() {
            match c {
                '"' => quoted = !quoted,
                '#' if depth == 0 && !quoted => break,
                _ if depth == 0 && !quoted && is_separator(c) => cells.push(String::new()),
                _ => {
                    depth = depth
                        .saturating_add(u32::from("({[".contains(c)))
                        .saturating_sub(u32::from(")}]".contains(c)));
                    cells.last_mut().into_iter().for_each(|cell| cell.push(c));
                }
            }
        }
        cells.into_iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>()
    };
    let delimited = ['\t', ';', ',']
        .into_iter()
        .map(|separator| split(&|c| c == separator))
        .find(|cells| cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
    let mut cells = delimited.unwrap_or_else(|| {
        split(&|c| c.is_whitespace() || c == ',' || c == ';')
            .into_iter()
            .filter(|cell| !cell.is_empty())
            .collect()
    });
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}
