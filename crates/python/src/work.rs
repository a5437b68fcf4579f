//! Runs long work on other threads. The caller's thread shows progress, listens for Ctrl-C, and calls
//! the user's functions, so no other thread ever runs Python.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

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

enum Message {
    Call(Box<dyn FnOnce(Python) + Send>),
    Done,
}

/// What one call shares with its threads, and with the Python functions that they call.
#[derive(Default)]
pub(crate) struct Watch {
    pub(crate) rows: AtomicU64,
    rows_done: AtomicU64,
    /// Of the point that last showed progress.
    thousandths: AtomicU64,
    is_cancelled: AtomicBool,
    pub(crate) has_functions: AtomicBool,
    /// The thread that waits for the work, if another does it.
    caller: Mutex<Option<Sender<Message>>>,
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
    pub(crate) fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce(Python) -> PyResult<T> + Send + 'static,
    ) -> Result<T, String> {
        let caller = locked(&self.caller).clone();
        let answer = match caller {
            _ if self.is_cancelled() => None,
            None => Some(Python::attach(call)),
            Some(caller) => {
                let (sender, answers) = channel();
                let sent =
                    caller.send(Message::Call(Box::new(move |py| _ = sender.send(call(py)))));
                sent.ok().and_then(|()| answers.recv().ok())
            }
        };
        answer.ok_or("the call was stopped")?.map_err(|error| {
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
        // Functions are called in the same order every time, and those that call back find the shared threads free.
        let pool = pool(threads.or(self.has_functions.load(Ordering::Relaxed).then_some(1)))?;
        let ((done, mut messages), (sender, mut results), watch) =
            (channel(), channel(), self.clone());
        *locked(&self.caller) = Some(done.clone());
        pool.spawn(move || {
            _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&watch))));
            _ = done.send(Message::Done);
        });
        let mut shown_at = Instant::now();
        let stopped = loop {
            let messages = &mut messages;
            match py.detach(move || messages.recv_timeout(TICK)) {
                Ok(Message::Done) => break None,
                Ok(Message::Call(call)) if !self.is_cancelled() => call(py),
                _ => {}
            }
            if shown_at.elapsed() >= TICK {
                shown_at = Instant::now();
                let shown = progress
                    .map_or(Ok(()), |progress| progress.call1((self.share_done(),)).map(drop));
                if let Err(error) = shown.and_then(|()| py.check_signals()) {
                    self.is_cancelled.store(true, Ordering::Relaxed);
                    break Some(error);
                }
            }
        };
        drop(messages);
        let results = &mut results;
        match (stopped, py.detach(move || results.recv_timeout(PATIENCE))) {
            (None, Ok(Ok(result))) => self.conclude(result),
            (None, _) => self.conclude(Err(failed("cubenet panicked; please report this"))),
            (Some(error), ended) => {
                // Later calls must not wait behind work that goes on.
                locked(&POOL).take_if(|_| ended.is_err());
                Err(error)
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
