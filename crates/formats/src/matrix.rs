//! Traffic matrices: a row of weights for each source, with a column for each destination.

use std::io::Read;

use cubenet_topology::{Network, Node};

use crate::FormatError;
use crate::cells::whole;
use crate::delimited::{Lines, Row, before_comment, excerpt};

/// Reads `nodes` rows of `nodes` numbers, whose labels are numbers if it has any, and notes on what was skipped.
pub fn read(input: impl Read, nodes: u64) -> Result<(Vec<Vec<f64>>, Vec<String>), FormatError> {
    read_with(input, nodes as usize, &|label| whole(label).ok().map(Node))
}

/// Reads a weight for each pair of nodes, and notes on what was skipped. A blank cell is 0.
///
/// A first row and a first column may label the nodes. Labels that are the network's nodes give
/// the order; numbers from 1, and other names, are taken to be in the order of the addresses.
pub fn read_for(
    network: &Network,
    input: impl Read,
) -> Result<(Vec<Vec<f64>>, Vec<String>), FormatError> {
    read_with(input, network.processors() as usize, &|label| {
        network.parse_node(label).ok().or_else(|| network.numbered(whole(label).ok()?).ok())
    })
}

type Resolve<'a> = &'a dyn Fn(&str) -> Option<Node>;

/// A row as it stands in the file. A blank cell is NaN.
struct Line {
    number: u64,
    first: String,
    rest: Vec<f64>,
}

fn weight(cell: &str) -> Result<f64, String> {
    let number = cell.parse().ok().filter(|weight| (0.0..1e300).contains(weight));
    number.or(cell.is_empty().then_some(f64::NAN)).ok_or_else(|| {
        format!("`{}` is not an amount: write numbers from 0 with a decimal point", excerpt(cell))
    })
}

fn wrong_width(weights: usize, nodes: usize) -> String {
    format!("this row has {weights} numbers, and needs one for each of {nodes} nodes or ranks")
}

fn read_with(
    input: impl Read,
    nodes: usize,
    resolve: Resolve,
) -> Result<(Vec<Vec<f64>>, Vec<String>), FormatError> {
    let mut notes = Vec::new();
    let (header, mut lines) = read_lines(input, nodes, &mut notes)?;
    if lines.is_empty() {
        return Err(FormatError::invalid("it has no row of numbers"));
    }
    if lines.len() != nodes {
        return Err(FormatError::Invalid(format!(
            "it has {} rows, and needs one for each of {nodes} nodes or ranks",
            lines.len()
        )));
    }
    // A delimiter at the end of every line adds no column.
    while lines
        .iter()
        .all(|line| line.rest.len() >= nodes && line.rest.last().is_some_and(|last| last.is_nan()))
    {
        lines.iter_mut().for_each(|line| line.rest.truncate(line.rest.len() - 1));
    }
    let is_labelled = lines.first().is_some_and(|line| line.rest.len() == nodes);
    let counts_from = |first: u64| {
        let across = lines[0].rest.iter().zip(first..).all(|(&cell, number)| cell == number as f64);
        across
            && lines[1..].iter().zip(first..).all(|(line, number)| whole(&line.first) == Ok(number))
    };
    // pandas numbers the rows and the columns, and leaves the corner blank.
    if !is_labelled && nodes > 2 && lines[0].first.is_empty() && (counts_from(0) || counts_from(1))
    {
        let problem = format!(
            "its first row and column are labels, so it is for {} nodes or ranks, and not {nodes}",
            nodes - 1
        );
        return Err(FormatError::Invalid(problem));
    }
    let labels: Vec<String> =
        lines.iter().filter(|_| is_labelled).map(|line| line.first.clone()).collect();
    let header = header.map(|labels| labels[labels.len().saturating_sub(nodes)..].to_vec());
    let sources = order(&labels, nodes, resolve, "first column", &mut notes)?;
    let header = header.unwrap_or_default();
    // A column belongs to the row of the same label, if there is one.
    let like_a_row = |label: &str| {
        labels.iter().position(|row| row == label).map(|row| Node(sources[row] as u64))
    };
    let destinations = match header.iter().all(|label| like_a_row(label).is_some()) {
        true => order(&header, nodes, &like_a_row, "first row", &mut notes)?,
        false => order(&header, nodes, resolve, "first row", &mut notes)?,
    };
    let (mut rows, mut blanks) = (vec![Vec::new(); nodes], 0);
    for (mut line, source) in lines.into_iter().zip(sources) {
        let at = |problem: String| FormatError::at(line.number, problem);
        if !is_labelled {
            line.rest.insert(0, weight(&line.first).map_err(at)?);
        }
        if line.rest.len() != nodes {
            return Err(at(wrong_width(line.rest.len(), nodes)));
        }
        rows[source] = vec![0.0; nodes];
        for (weight, &destination) in line.rest.into_iter().zip(&destinations) {
            blanks += u64::from(weight.is_nan() && source != destination);
            rows[source][destination] = weight.max(0.0);
        }
    }
    notes
        .extend((blanks > 0).then(|| format!("blank cells off the diagonal, read as 0: {blanks}")));
    Ok((rows, notes))
}

/// The labels of the columns, if there are any, and the rows below them.
fn read_lines(
    input: impl Read,
    nodes: usize,
    notes: &mut Vec<String>,
) -> Result<(Option<Vec<String>>, Vec<Line>), FormatError> {
    let (mut input, mut row) = (Lines::new(input)?, Row::default());
    let (mut header, mut first, mut lines) = (None, None, Vec::new());
    while lines.len() <= nodes + 1 && input.advance()? {
        row.split_numbers(before_comment(input.text(), |_, _| true), &[nodes, nodes + 1]);
        let filled = || row.cells().filter(|cell| !cell.is_empty());
        let labels = || filled().map(str::to_owned).collect::<Vec<_>>();
        let is_words = lines.is_empty()
            && filled().all(|cell| !cell.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
        if is_words && (nodes..=nodes + 1).contains(&filled().count()) {
            header = Some(labels());
            continue;
        }
        match row.cells().skip(1).map(weight).collect::<Result<Vec<f64>, String>>() {
            Ok(_) if !is_words && row.len() < nodes => {
                return Err(input.error(wrong_width(row.len(), nodes)));
            }
            Ok(rest) if !is_words => {
                first.get_or_insert_with(labels);
                lines.push(Line { number: input.number(), first: row.cell(0).to_owned(), rest });
            }
            Err(problem) if !lines.is_empty() || weight(row.cell(0)).is_ok() && !is_words => {
                return Err(input.error(problem));
            }
            _ => notes.push(format!("skipped the title on line {}", input.number())),
        }
    }
    if lines.len() == nodes + 1 && header.is_none() {
        lines.remove(0);
        header = first;
    }
    Ok((header, lines))
}

/// The address of each row, or of each column.
fn order(
    labels: &[String],
    nodes: usize,
    resolve: Resolve,
    place: &str,
    notes: &mut Vec<String>,
) -> Result<Vec<usize>, FormatError> {
    let in_order: Vec<usize> = (0..nodes).collect();
    let addresses: Vec<usize> =
        labels.iter().filter_map(|label| Some(resolve(label)?.index())).collect();
    let mut sorted = addresses.clone();
    sorted.sort_unstable();
    if sorted == in_order {
        return Ok(addresses);
    }
    let counts_from_one =
        labels.iter().zip(1u64..).all(|(label, number)| whole(label) == Ok(number));
    let are_names =
        addresses.is_empty() && labels.iter().all(|label| label.parse::<f64>().is_err());
    if labels.iter().any(|label| !label.is_empty()) {
        if labels.len() != nodes || !counts_from_one && !are_names {
            return Err(FormatError::Invalid(format!(
                "there are {nodes} nodes or ranks, so the {place} must be labels, but it does not name \
                 each node once: correct it, or remove it"
            )));
        }
        notes.push(format!(
            "the {place} holds labels, and `{}` is taken as node 0",
            excerpt(&labels[0])
        ));
    }
    Ok(in_order)
}
