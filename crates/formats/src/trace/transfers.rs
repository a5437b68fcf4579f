//! The trace of a collective: a row for each chunk of each transfer.

use std::io::{Read, Write};

use cubenet_simulation::collective::{Action, Transfer, TransferList, Transfers};
use cubenet_topology::Network;
use cubenet_verify::collective::Carried;

use crate::FormatError;
use crate::cells::{Addresses, count};
use crate::delimited::{HeadedRows, excerpt};

/// All but the first five are there only where they say something.
pub(super) const TRANSFER_COLUMNS: [&str; 9] =
    ["step", "from", "to", "chunk", "action", "task", "part", "span", "path"];
const ACTIONS: [(&str, Action); 2] = [("copy", Action::Copy), ("add", Action::Add)];
/// What `task`, `part` and `span` are without their columns.
const USUAL: [u32; 3] = [0, 0, 1];

/// Writes the trace of a collective as CSV.
pub fn write_transfers(transfers: &Transfers, mut out: impl Write) -> Result<(), FormatError> {
    let optional =
        |transfer: &Transfer| [transfer.task, transfer.part.into(), transfer.span.into()];
    let is_needed =
        |&at: &usize| transfers.iter().any(|transfer| optional(transfer)[at] != USUAL[at]);
    let needed: Vec<usize> = (0..USUAL.len()).filter(is_needed).collect();
    let columns =
        (0..5).chain(needed.iter().map(|at| 5 + at)).chain(transfers.is_routed().then_some(8));
    writeln!(out, "{}", Vec::from_iter(columns.map(|column| TRANSFER_COLUMNS[column])).join(","))?;
    for (index, transfer) in transfers.iter().enumerate() {
        let Transfer { step, from, to, .. } = transfer;
        let mut rest = String::from_iter(
            ACTIONS.iter().filter(|known| known.1 == transfer.action).map(|known| known.0),
        );
        rest.extend(needed.iter().map(|&at| format!(",{}", optional(transfer)[at])));
        if transfers.is_routed() {
            rest += &format!(",{from}");
            rest.extend(transfers.links(index).map(|(_, next)| format!(" {next}")));
        }
        for Carried { chunk, .. } in transfers.chunks(index) {
            writeln!(out, "{step},{from},{to},{chunk},{rest}")?;
        }
    }
    Ok(out.flush()?)
}

fn number<T: TryFrom<u64>>(text: &str, least: u32) -> Result<T, String> {
    let fitting = Some(count(text)?)
        .filter(|&number| number >= least.into())
        .and_then(|number| number.try_into().ok());
    fitting.ok_or_else(|| {
        format!("{text} is out of range: use {least} to {}", u64::MAX >> (64 - 8 * size_of::<T>()))
    })
}

fn action(text: &str) -> Result<Action, String> {
    let known = ACTIONS.iter().find(|known| known.0.eq_ignore_ascii_case(text));
    known
        .map(|known| known.1)
        .ok_or_else(|| format!("`{}` is neither `copy` nor `add`", excerpt(text)))
}

pub(super) fn read_transfers(
    network: &Network,
    table: &mut HeadedRows<impl Read>,
) -> Result<Transfers, FormatError> {
    let [has_task, has_part, has_span, has_path] =
        [5, 6, 7, 8].map(|name| table.column(name).is_some());
    let mut list =
        if has_path { TransferList::routed() } else { TransferList::over_single_links() };
    let (mut addresses, mut path) = (Addresses::new(network), Vec::new());
    while table.next_row()? {
        let from = table.parse(1, |text| addresses.existing(text))?;
        let to = table.parse(2, |text| addresses.existing(text))?;
        if from == to {
            return Err(table.error(format!("node {from} sends to itself: remove the row")));
        }
        let mut transfer = Transfer::new(table.parse(0, |text| number(text, 0))?, from, to);
        let chunk = table.parse(3, |text| number(text, 0))?;
        transfer.action = table.parse(4, action)?;
        if has_task {
            transfer.task = table.parse(5, |text| number(text, 0))?;
        }
        if has_part {
            transfer.part = table.parse(6, |text| number(text, 0))?;
        }
        if has_span {
            transfer.span = table.parse(7, |text| number(text, 1))?;
        }
        let via = match has_path {
            false => &[][..],
            true => {
                table.parse(8, |text| addresses.path(text, &mut path))?;
                match &path[..] {
                    [first, via @ .., last] if (*first, *last) == (from, to) => via,
                    _ => {
                        return Err(table.error(format!(
                            "path: it must list the nodes from {from} to {to}, both included"
                        )));
                    }
                }
            }
        };
        let line = u32::try_from(table.line()).unwrap_or(u32::MAX);
        list.push(transfer, via, [Carried { chunk, line }]).map_err(|error| table.error(error))?;
    }
    Ok(list.finish())
}
