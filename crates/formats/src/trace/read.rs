//! Reading a trace that any program wrote.

use std::collections::HashMap;
use std::io::Read;

use cubenet_simulation::collective::Transfers;
use cubenet_simulation::exchange::CollisionModel;
use cubenet_topology::Network;
use cubenet_verify::Trace;

use super::COLUMNS;
use super::transfers::{TRANSFER_COLUMNS, read_transfers};
use crate::FormatError;
use crate::cells::{Addresses, whole};
use crate::delimited::HeadedRows;

/// What [`read`] found.
#[derive(Clone, Debug, Default)]
pub struct TraceFile {
    /// The rows. Their tasks are indices into `tasks`.
    pub trace: Trace,
    /// The names of the tasks, by first appearance. Without the column there is one task, `0`.
    pub tasks: Vec<String>,
    /// Whether every row gives its round. A row that does not is in round 0.
    pub has_rounds: bool,
    /// What was skipped although it might have been meant as data, for the user to see.
    pub notes: Vec<String>,
}

/// Reads a trace as a stream. The `model` decides whether rounds are required.
pub fn read(
    network: &Network,
    model: CollisionModel,
    input: impl Read,
) -> Result<TraceFile, FormatError> {
    read_rows(network, model, HeadedRows::new(input, &COLUMNS, &COLUMNS[2..])?)
}

/// A trace of either kind.
#[derive(Clone, Debug)]
pub enum AnyTrace {
    /// The messages of an exchange.
    Exchange(TraceFile),
    /// The transfers of a collective, and notes on what was skipped.
    Collective(Transfers, Vec<String>),
}

impl AnyTrace {
    /// The trace as messages in lock step, for pictures. A step of a collective becomes a clock. That
    /// would misstate a routed collective, which gives `None`.
    pub fn into_messages(self) -> Option<TraceFile> {
        let (transfers, notes) = match self {
            Self::Exchange(file) => return Some(file),
            Self::Collective(transfers, _) if transfers.is_routed() => return None,
            Self::Collective(transfers, notes) => (transfers, notes),
        };
        let (mut trace, mut tasks) = (Trace::default(), HashMap::new());
        for (index, sent) in transfers.iter().enumerate() {
            let task = task_number(&mut tasks, &sent.task.to_string()).ok()?;
            for carried in transfers.chunks(index) {
                let (line, start) = (carried.line.into(), sent.step.into());
                trace.push(line, task, 0, sent.from, sent.to, start, &[sent.from, sent.to]).ok()?;
            }
        }
        Some(TraceFile { trace, tasks: task_names(tasks), has_rounds: false, notes })
    }
}

/// Reads the trace of an exchange or of a collective, as its header tells.
pub fn read_any(
    network: &Network,
    model: CollisionModel,
    input: impl Read,
) -> Result<AnyTrace, FormatError> {
    let headers = [(&COLUMNS[..], &COLUMNS[2..]), (&TRANSFER_COLUMNS[..], &TRANSFER_COLUMNS[..5])];
    match HeadedRows::with_any_header(input, &headers)? {
        (table, 0) => read_rows(network, model, table).map(AnyTrace::Exchange),
        (mut table, _) => {
            Ok(AnyTrace::Collective(read_transfers(network, &mut table)?, table.into_notes()))
        }
    }
}

fn read_rows(
    network: &Network,
    model: CollisionModel,
    mut table: HeadedRows<impl Read>,
) -> Result<TraceFile, FormatError> {
    let [task, round, source, destination, start, path] =
        std::array::from_fn(|name| table.column(name));
    let needs_rounds = model == CollisionModel::Circuit;
    if needs_rounds && round.is_none() {
        return Err(table.error(
            "a circuit holds its links for a round: add a column `round`, or use another model",
        ));
    }
    let (mut trace, mut tasks) = (Trace::default(), HashMap::new());
    let (mut addresses, mut nodes) = (Addresses::new(network), Vec::new());
    let mut has_rounds = round.is_some();
    while table.next_row()? {
        let row = &table;
        let cell = |column: Option<usize>| column.map_or("0", |column| row.cell(column));
        let within = |name| move |problem: String| row.error(format!("{name}: {problem}"));
        let task = task_number(&mut tasks, cell(task)).map_err(within("task"))?;
        let round = match cell(round) {
            "" if !needs_rounds => {
                has_rounds = false;
                0
            }
            text => whole(text).map_err(within("round"))?,
        };
        addresses.path(cell(path), &mut nodes).map_err(within("path"))?;
        let source = addresses.end(cell(source), nodes.first()).map_err(within("source"))?;
        let destination =
            addresses.end(cell(destination), nodes.last()).map_err(within("destination"))?;
        let start = whole(cell(start)).map_err(within("start"))?;
        trace
            .push(row.line(), task, round, source, destination, start, &nodes)
            .map_err(|error| row.error(error))?;
    }
    Ok(TraceFile { trace, tasks: task_names(tasks), has_rounds, notes: table.into_notes() })
}

fn task_names(tasks: HashMap<String, u64>) -> Vec<String> {
    let mut tasks: Vec<(String, u64)> = tasks.into_iter().collect();
    tasks.sort_unstable_by_key(|&(_, number)| number);
    tasks.into_iter().map(|(name, _)| name).collect()
}

fn task_number(tasks: &mut HashMap<String, u64>, name: &str) -> Result<u64, String> {
    if let Some(&number) = tasks.get(name) {
        return Ok(number);
    }
    if name.is_empty() {
        return Err("the cell is empty: name the task in every row, or drop the column".to_owned());
    }
    let name = whole::<i64>(name).map_or_else(|_| name.to_owned(), |number| number.to_string());
    let next = tasks.len() as u64;
    Ok(*tasks.entry(name).or_insert(next))
}
