//! Small tables of numbers, such as those typed from a paper.

use std::collections::HashMap;
use std::io::Read;
use std::ops::Range;

use crate::FormatError;
use crate::delimited::{HeadedRows, excerpt};

/// What [`read`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Series {
    /// Which of the names that were asked for the file has.
    pub columns: Vec<usize>,
    /// A cell for each of those columns; an empty one is missing.
    pub rows: Vec<Vec<String>>,
    /// What was skipped although it might have been meant as data.
    pub notes: Vec<String>,
}

/// Reads the columns `names`, of which the first `required` must be there. Those in `numeric` hold
/// numbers, and the very first holds either numbers or names in every row.
pub fn read(
    input: impl Read,
    max_bytes: u64,
    names: &[String],
    required: usize,
    numeric: Range<usize>,
) -> Result<Series, FormatError> {
    let bytes = cubenet_text::unpacked(input, max_bytes)?;
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let mut table = HeadedRows::new(&bytes[..], &names, &names[..required.min(names.len())])?;
    let found: Vec<(usize, usize)> =
        (0..names.len()).filter_map(|name| Some((name, table.column(name)?))).collect();
    let (mut rows, mut first_is_number) = (Vec::new(), None);
    let (mut lines, mut gaps) = (HashMap::new(), Vec::new());
    while table.next_row()? {
        let mut row = Vec::new();
        for &(name, place) in &found {
            let cell = table.cell(place).to_owned();
            // Text copied from a typeset paper has a true minus sign.
            let number =
                cell.replace('−', "-").parse::<f64>().ok().filter(|number| number.is_finite());
            let like_number = cell.contains(|c: char| c.is_ascii_digit())
                && cell
                    .chars()
                    .all(|c| c.is_ascii_digit() || c.is_whitespace() || "-+.,'%".contains(c));
            let fits = match name {
                0 => {
                    let is_number = number.is_some();
                    !cell.is_empty()
                        && (is_number || !like_number)
                        && *first_is_number.get_or_insert(is_number) == is_number
                }
                _ => cell.is_empty() || number.is_some() || !numeric.contains(&name),
            };
            if !fits {
                return Err(table.error(format!(
                    "`{}` cannot be `{}`: write plain numbers with a decimal point, and no units or \
                     separators of thousands",
                    names[name],
                    excerpt(&cell)
                )));
            }
            row.push(if number.is_some() { cell.replace('−', "-") } else { cell });
        }
        let cells = || {
            found.iter().zip(&row).map(|(&(name, _), cell)| (numeric.contains(&name), name, cell))
        };
        let place: Vec<String> =
            cells().filter(|(measure, ..)| !measure).map(|(.., cell)| cell.clone()).collect();
        if let Some(earlier) = lines.insert(place, table.line()) {
            return Err(table.error(format!(
                "this row has the same `{}` as line {earlier}: remove one, or add a column that is named \
                 after the parameter in which they differ",
                names[0]
            )));
        }
        gaps.extend(
            cells()
                .find(|&(_, name, cell)| name < required && cell.is_empty())
                .map(|_| table.line()),
        );
        rows.push(row);
    }
    if rows.is_empty() {
        return Err(FormatError::Invalid("it has no rows below its header".to_owned()));
    }
    let mut notes = table.into_notes();
    notes.extend(
        gaps.first()
            .map(|line| format!("rows without a value: {}, the first on line {line}", gaps.len())),
    );
    Ok(Series { columns: found.iter().map(|&(name, _)| name).collect(), rows, notes })
}
