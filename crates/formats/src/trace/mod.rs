//! Traces: a row for each message of an exchange, or for each chunk that a collective moves.

mod read;
mod setup;
mod transfers;

use std::io::Write;

use cubenet_simulation::exchange::{Exchange, ExchangeError, Timetable};

pub use self::read::{AnyTrace, TraceFile, read, read_any};
pub use self::setup::{ProgramSetup, Timing, TraceSetup};
pub use self::transfers::write_transfers;

/// The columns. `start` is the absolute clock of the first hop, and `path` lists addresses.
pub const COLUMNS: [&str; 6] = ["task", "round", "source", "destination", "start", "path"];

/// Why a trace was not written whole.
#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    /// Its messages cannot be worked out.
    #[error(transparent)]
    Exchange(#[from] ExchangeError),
    /// The output refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// Writes the trace of a timetable as CSV.
pub fn write(
    exchange: &Exchange,
    timetable: &Timetable,
    mut out: impl Write,
) -> Result<(), WriteError> {
    writeln!(out, "{}", COLUMNS.join(","))?;
    exchange.trace(timetable, |flight, word| {
        let (source, destination) = (flight.pair.source, flight.pair.destination);
        write!(
            out,
            "{},{},{source},{destination},{},{source}",
            flight.task, flight.round, flight.start
        )?;
        let path = exchange.network.follow(source, word);
        let path = path.ok_or_else(|| {
            ExchangeError::Other(format!("the path from {source} leaves the links"))
        })?;
        path[1..].iter().try_for_each(|node| write!(out, " {node}"))?;
        Ok::<_, WriteError>(writeln!(out)?)
    })?;
    Ok(out.flush()?)
}
