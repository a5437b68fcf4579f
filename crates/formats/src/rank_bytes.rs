//! The bytes between the ranks of a program, in three forms: a square matrix whose rows send, a list of source,
//! destination and bytes, or the files of Open MPI's monitoring, end to end.

use std::collections::BTreeMap;
use std::io::Read;

use cubenet_routing::Pair;
use cubenet_simulation::mapping::RankBytes;
use cubenet_topology::Node;

use crate::cells::count;
use crate::delimited::{END_HEADINGS, Lines, Row, before_comment, excerpt, folded};
use crate::{FormatError, demand, flows, matrix};

/// The most ranks that a list may name.
const MAX_RANKS: u64 = 1 << 22;

/// What [`read`] found.
#[derive(Clone, Debug, Default)]
pub struct RankBytesFile {
    /// One for each pair of different ranks that has any bytes, in ascending order.
    pub messages: Vec<RankBytes>,
    /// The rows of a matrix, or one more than the highest rank of a list.
    pub ranks: u64,
    /// What was skipped, for the user to see.
    pub notes: Vec<String>,
}

/// Reads any of the forms. `ranks` is their number, if that is known.
pub fn read(input: impl Read, ranks: Option<u64>) -> Result<RankBytesFile, FormatError> {
    let text = cubenet_text::unpacked(input, 1 << 30)?;
    let mut rank = |text: &str| match (count(text)?, ranks.unwrap_or(MAX_RANKS)) {
        (rank, ranks) if rank < ranks => Ok(Node(rank)),
        (rank, ranks) => {
            Err(format!("there is no rank {rank}: the ranks run from 0 to {}", ranks - 1))
        }
    };
    let (mut file, mut sums) = (RankBytesFile::default(), BTreeMap::<Pair, f64>::new());
    refuse_thousands(&text)?;
    let pairs = match Form::of(&text, ranks)? {
        Form::Monitored => monitored(&text, &mut rank, &mut file.notes)?,
        Form::List => {
            let bytes = |text: &str| {
                matrix_entry(text).or_else(|| demand::size(text).ok().map(|bytes| bytes as f64))
            };
            let bytes = |text: &str| {
                bytes(text)
                    .ok_or_else(|| format!("`{}` is no size: write bytes from 0", excerpt(text)))
            };
            let list = flows::read_with(&text[..], "bytes", &mut rank, &bytes)?;
            file.notes = list.notes;
            list.flows
        }
        Form::Matrix { rows } => {
            // A header of numbers, as pandas writes, looks like one more row.
            let read = |ranks: u64| matrix::read(&text[..], ranks);
            let found = ranks.map_or_else(
                || read(rows).or_else(|error| read(rows.max(2) - 1).map_err(|_| error)),
                read,
            );
            let rows;
            (rows, file.notes) = found?;
            file.ranks = rows.len() as u64;
            let row = |(source, row): (u64, Vec<f64>)| {
                (0..).zip(row).filter(|it| it.1 > 0.0).map(move |(to, bytes)| {
                    (Pair { source: Node(source), destination: Node(to) }, bytes)
                })
            };
            (0..).zip(rows).flat_map(row).collect()
        }
    };
    for (pair, bytes) in pairs {
        file.ranks = file.ranks.max(pair.source.0.max(pair.destination.0) + 1);
        *sums.entry(pair).or_default() += bytes;
    }
    sums.retain(|pair, bytes| pair.source != pair.destination && *bytes > 0.0);
    if sums.is_empty() || sums.values().any(|bytes| !(1e-3..=1e15).contains(bytes)) {
        return Err(FormatError::invalid(
            "it needs bytes from one rank to another, from 0.001 to 1e15 for a pair",
        ));
    }
    let message = |(pair, bytes): (Pair, f64)| RankBytes {
        from: pair.source.0 as u32,
        to: pair.destination.0 as u32,
        bytes,
    };
    Ok(RankBytesFile { messages: sums.into_iter().map(message).collect(), ..file })
}

fn matrix_entry(text: &str) -> Option<f64> {
    text.parse().ok().filter(|bytes| (0.0..1e300).contains(bytes))
}

/// In much of the world `1.500` is 1500. It is a fraction for sure only beside a number that cannot be read so, such
/// as `0.000` or `2.5`.
fn refuse_thousands(text: &[u8]) -> Result<(), FormatError> {
    let (mut lines, mut doubt) = (Lines::new(text)?, None);
    while lines.advance()? {
        let words = before_comment(lines.text(), |_, _| true).split([' ', '\t', ',', ';', '"']);
        for number in words.filter(|word| matrix_entry(word).is_some()) {
            let Some((before, after)) = number.split_once('.') else { continue };
            if !(1..=3).contains(&before.len()) || before.starts_with('0') || after.len() != 3 {
                return Ok(());
            }
            doubt.get_or_insert_with(|| {
                lines.error(format!(
                    "`{number}` could be a fraction or {before}{after}: write whole bytes without a separator"
                ))
            });
        }
    }
    doubt.map_or(Ok(()), Err)
}

enum Form {
    Matrix { rows: u64 },
    List,
    Monitored,
}

impl Form {
    fn of(text: &[u8], ranks: Option<u64>) -> Result<Self, FormatError> {
        let (mut lines, mut row) = (Lines::new(text)?, Row::default());
        // The lines of numbers, the most cells of one, and whether their diagonal is zero.
        let (mut rows, mut width, mut is_hollow) = (0, 0, true);
        while lines.advance()? {
            if lines.text().contains("msgs sent") {
                return Ok(Self::Monitored);
            }
            row.split_numbers(before_comment(lines.text(), |_, _| true), &[3]);
            let cells = Vec::from_iter(row.cells().filter(|cell| !cell.is_empty()));
            let is_named =
                |names: &&[&str]| cells.iter().any(|cell| names.contains(&&*folded(cell)));
            if rows == 0 && END_HEADINGS.iter().all(is_named) {
                let has = |names: &[&str]| is_named(&names);
                if !has(&["bytes", "size", "volume", "weight", "value"]) {
                    return Err(lines.error("name the column of sizes `bytes`, and put any unit in its cells, as in 5 MB"));
                }
                if has(&["count", "messages"]) {
                    return Err(lines.error("the bytes could be those of one message or of all: give the total, and remove the count"));
                }
                return Ok(Self::List);
            }
            if cells.iter().skip(1).any(|cell| cell.parse::<f64>().is_ok())
                || cells.len() == 1 && matrix_entry(cells[0]).is_some()
            {
                is_hollow &= matrix_entry(row.cell(rows)).is_none_or(|bytes| bytes == 0.0);
                (rows, width) = (rows + 1, width.max(cells.len()));
            }
        }
        match (width, rows, ranks.unwrap_or(3)) {
            (3, 3, 3) if !is_hollow => Err(FormatError::invalid(
                "this could be a matrix or a list: give a matrix a diagonal of 0, or a list the header source,destination,bytes",
            )),
            (3, 3, 3) => Ok(Self::Matrix { rows: 3 }),
            (3, ..) => Ok(Self::List),
            _ => Ok(Self::Matrix { rows: rows as u64 }),
        }
    }
}

/// A line such as `E 0 1 800 bytes 10 msgs sent`. E and I are the messages of the program and of MPI's collectives,
/// and S and R what one rank puts and gets. The other lines count the collectives once more.
fn monitored(
    text: &[u8],
    rank: &mut dyn FnMut(&str) -> Result<Node, String>,
    notes: &mut Vec<String>,
) -> Result<Vec<(Pair, f64)>, FormatError> {
    let (mut lines, mut pairs, mut has_others) = (Lines::new(text)?, Vec::new(), false);
    while lines.advance()? {
        let words = Vec::from_iter(
            lines.text().split([' ', '\t', ',', ';', '"']).filter(|word| !word.is_empty()),
        );
        match words[..] {
            [kind @ ("E" | "I" | "S" | "R"), own, other, bytes, "bytes", ..] => {
                let mut ends =
                    [own, other].map(|end| rank(end).map_err(|problem| lines.error(problem)));
                ends.rotate_left(usize::from(kind == "R"));
                let ([source, destination], bytes) =
                    (ends, count(bytes).map_err(|problem| lines.error(problem))?);
                pairs.push((Pair { source: source?, destination: destination? }, bytes as f64));
            }
            ["C" | "D" | "O2A" | "A2O" | "A2A", ..] => has_others = true,
            _ => {
                return Err(lines.error(format!(
                    "`{}` is no line of Open MPI's monitoring",
                    excerpt(lines.text())
                )));
            }
        }
    }
    notes.extend(has_others.then(|| {
        "the sums of the collectives are left out, since the lines E and I hold their messages"
            .to_owned()
    }));
    Ok(pairs)
}
