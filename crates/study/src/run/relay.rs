//! Writing the tables on two threads: one makes the rows, and the caller's hands them to the sink.

use std::sync::mpsc::{SyncSender, sync_channel};

use cubenet_table::Cell;

use super::traits::Sink;
use crate::Error;

/// The cells that are passed at once.
const BATCH: usize = 1 << 14;

/// Rows of any tables, end to end.
#[derive(Default)]
struct Batch {
    cells: Vec<Cell>,
    /// Each row's table, and where it ends in `cells`.
    rows: Vec<(&'static str, usize)>,
    files: Vec<(String, Vec<u8>)>,
}

/// Where the rows of the tables go as they are made.
pub(super) struct Relay<'a> {
    batch: Batch,
    pass: &'a mut dyn FnMut(Batch) -> Result<(), Error>,
}

impl Relay<'_> {
    pub(super) fn write(
        &mut self,
        table: &'static str,
        row: impl IntoIterator<Item = Cell>,
    ) -> Result<(), Error> {
        self.batch.cells.extend(row);
        self.batch.rows.push((table, self.batch.cells.len()));
        if self.batch.cells.len() < BATCH { Ok(()) } else { self.flush() }
    }

    pub(super) fn keep_file(&mut self, name: String, bytes: Vec<u8>) {
        self.batch.files.push((name, bytes));
    }

    fn flush(&mut self) -> Result<(), Error> {
        let next =
            Batch { cells: Vec::with_capacity(self.batch.cells.len() + 256), ..Batch::default() };
        (self.pass)(std::mem::replace(&mut self.batch, next))
    }
}

fn deliver(Batch { cells, rows, files }: Batch, sink: &mut dyn Sink) -> Result<(), Error> {
    let mut start = 0;
    for (table, end) in rows {
        sink.write(table, &cells[start..end])?;
        start = end;
    }
    files.into_iter().try_for_each(|(name, bytes)| sink.keep_file(name, bytes))
}

/// Gives the sink all that `make` writes, in order. A second thread is used only if `is_long`.
pub(super) fn relay<T: Send>(
    sink: &mut dyn Sink,
    is_long: bool,
    make: impl FnOnce(&mut Relay) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let make_all = |pass: &mut dyn FnMut(Batch) -> Result<(), Error>| {
        let mut relay = Relay { batch: Batch::default(), pass };
        let made = make(&mut relay)?;
        relay.flush().map(|()| made)
    };
    if !is_long || rayon::current_num_threads() == 1 {
        return make_all(&mut |batch| deliver(batch, sink));
    }
    std::thread::scope(|scope| {
        let (sender, batches): (SyncSender<Batch>, _) = sync_channel(2);
        // Sending fails only once the sink has, and that error is the one to tell.
        let maker = scope
            .spawn(move || make_all(&mut |batch| sender.send(batch).map_err(|_| Error::Cancelled)));
        let delivered = batches.into_iter().try_for_each(|batch| deliver(batch, sink));
        let made = maker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        delivered.and(made)
    })
}
