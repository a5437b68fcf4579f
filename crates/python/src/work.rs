//! Runs long work on other threads, while Python's own thread shows progress and listens for Ctrl-C.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use cubenet::experiment::Observer;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::failed;

const TICK: Duration = Duration::from_millis(100);
/// How long cancelled work may take to stop, before it is left to end by itself.
const PATIENCE: Duration = Duration::from_secs(1);

/// The threads, with the process that they belong to: a forked child has none of them.
static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);

pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What one call shares with its threads, and with the Python functions that they call.
#[derive(Default)]
pub(crate) struct Watch {
    pub(crate) rows: AtomicU64,
    rows_done: AtomicU64,
    /// Of the point that last showed progress.
    thousandths: AtomicU64,
    is_cancelled: AtomicBool,
    /// The first exception of a user's function.
    raised: Mutex<Option<PyErr>>,
}

impl Observer for Watch {
    fn rows_done(&self, rows: u64) {
        self.rows_done.fetch_add(rows, Ordering::Relaxed);
        self.thousandths.store(0, Ordering::Relaxed);
    }

    fn point_progress(&self, _: u64, done: u64, total: u64) {
        self.thousandths.store((done as f64 / total as f64 * 1000.0) as u64, Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }
}

impl Watch {
    /// Calls a user's function. Its exception stops the work, and is kept for the caller.
    pub(crate) fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Result<T, String> {
        if self.is_cancelled() {
            return Err("the call was stopped".to_owned());
        }
        Python::attach(call).map_err(|error| {
            locked(&self.raised).get_or_insert(error);
            self.is_cancelled.store(true, Ordering::Relaxed);
            "a Python function raised an exception".to_owned()
        })
    }

    /// Prefers the exception of a user's function to what came of it, and lets the watch serve again.
    pub(crate) fn conclude<T>(&self, result: PyResult<T>) -> PyResult<T> {
        self.is_cancelled.store(false, Ordering::Relaxed);
        locked(&self.raised).take().map_or(result, Err)
    }

    fn share_done(&self) -> f64 {
        let [rows, done, part] = [&self.rows, &self.rows_done, &self.thousandths]
            .map(|count| count.load(Ordering::Relaxed) as f64);
        ((done + part / 1000.0) / rows.max(1.0)).min(1.0)
    }

    /// Does `work` without the interpreter's lock. `progress` hears the share that is done.
    pub(crate) fn wait_for<T: Send + 'static>(
        self: &Arc<Self>,
        py: Python,
        threads: Option<usize>,
        progress: Option<&Bound<PyAny>>,
        work: impl FnOnce(&Self) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        // A user's function that calls back must not wait for the threads that wait for it.
        if rayon::current_thread_index().is_some() {
            return self.conclude(py.detach(|| work(self)));
        }
        let ((sender, mut receiver), watch) = (channel(), self.clone());
        let pool = pool(threads)?;
        pool.spawn(move || _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&watch)))));
        let mut wait = |time: Duration| {
            let receiver = &mut receiver;
            py.detach(move || receiver.recv_timeout(time))
        };
        loop {
            match wait(TICK) {
                Ok(Ok(result)) => return self.conclude(result),
                Err(RecvTimeoutError::Timeout) => {}
                _ => return self.conclude(Err(failed("cubenet panicked; please report this"))),
            }
            let shown =
                progress.map_or(Ok(()), |progress| progress.call1((self.share_done(),)).map(drop));
            if let Err(error) = shown.and_then(|()| py.check_signals()) {
                self.is_cancelled.store(true, Ordering::Relaxed);
                if wait(PATIENCE).is_err() {
                    locked(&POOL).take();
                }
                return Err(error);
            }
        }
    }
}

fn pool(threads: Option<usize>) -> PyResult<Arc<ThreadPool>> {
    let build = |threads| {
        ThreadPoolBuilder::new().num_threads(threads).build().map(Arc::new).map_err(failed)
    };
    if let Some(threads) = threads {
        return build(threads);
    }
    let (mut kept, process) = (locked(&POOL), std::process::id());
    match kept.take() {
        Some((owner, pool)) if owner == process => Ok(kept.insert((owner, pool)).1.clone()),
        of_parent => {
            // Dropping the pool of another process would wake threads that are not here.
            std::mem::forget(of_parent);
            Ok(kept.insert((process, build(0)?)).1.clone())
        }
    }
}
