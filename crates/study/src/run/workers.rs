//! Computing the rows that a store lacks, as many at once as threads and memory allow.
//!
//! No thread ever waits for memory: it could be holding up the very point that would free some.
//! Instead each row that finishes starts those that now fit.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use cubenet_config::Settings;
use rayon::Scope;

use super::RunLimits;
use super::row::{Row, Status};
use super::traits::{Observer, RowId, Store};
use crate::memory::Limits;
use crate::point::guarded;
use crate::{Error, Outcome, Point, PointError, Study};

/// A point whose rows are being worked off.
struct Open {
    index: u64,
    settings: Settings,
    key: [u8; 32],
    memory: OnceLock<u64>,
    computed: AtomicBool,
}

impl Open {
    fn row(&self, replication: u64) -> RowId {
        RowId { point: self.index, replication, key: self.key }
    }
}

struct Queue<'a> {
    points: Box<dyn Iterator<Item = u64> + Send + 'a>,
    /// Replications that can start. Only the first of a point tells whether more are needed.
    ready: VecDeque<(Arc<Open>, Range<u64>)>,
    running: usize,
    memory: u64,
    computed: u64,
    error: Option<Error>,
}

pub(super) struct Workers<'a> {
    study: &'a Study,
    store: &'a dyn Store,
    observer: &'a dyn Observer,
    limits: Limits,
    queue: Mutex<Queue<'a>>,
}

impl<'a> Workers<'a> {
    /// Fills the store, and gives the number of points for which anything had to be computed.
    pub(super) fn run(
        study: &'a Study,
        given: RunLimits,
        store: &'a dyn Store,
        observer: &'a dyn Observer,
    ) -> Result<u64, Error> {
        let queue = Queue {
            points: Box::new(study.points(given.shard)),
            ready: VecDeque::new(),
            running: 0,
            memory: 0,
            computed: 0,
            error: None,
        };
        let limits = Limits::new(given.memory);
        let workers = Self { study, store, observer, limits, queue: queue.into() };
        rayon::scope(|scope| workers.start(scope, workers.queue()));
        let Queue { error, computed, .. } = &mut *workers.queue();
        error.take().map_or(Ok(*computed), Err)
    }

    fn queue(&self) -> MutexGuard<'_, Queue<'a>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts rows in order, until the next one does not fit.
    fn start<'s>(&'s self, scope: &Scope<'s>, mut queue: MutexGuard<Queue<'a>>) {
        while queue.error.is_none() && queue.running < rayon::current_num_threads() {
            if self.observer.is_cancelled() {
                queue.error = Some(Error::Cancelled);
                return;
            }
            let next = queue.ready.pop_front();
            let Some((open, mut rest)) =
                next.or_else(|| Some((self.open(queue.points.next()?), 0..1)))
            else {
                return;
            };
            let Some(replication) = rest.next() else { continue };
            if let Some(random) = self.store.reusable(open.row(replication)) {
                queue.ready.push_front((open.clone(), rest));
                self.follow(&mut queue, open, replication, random);
                continue;
            }
            let memory = self.memory(&open).min(self.limits.each);
            if queue.running > 0 && queue.memory.saturating_add(memory) > self.limits.together {
                queue.ready.push_front((open, replication..rest.end));
                return;
            }
            queue.ready.push_front((open.clone(), rest));
            queue.running += 1;
            queue.memory += memory;
            queue.computed += u64::from(!open.computed.swap(true, Ordering::Relaxed));
            scope.spawn(move |scope| {
                let row = self.compute(&open, replication);
                let random = row.random;
                let kept = match row.status == Status::Failed && self.observer.is_cancelled() {
                    true => Err(Error::Cancelled),
                    false => self.store.put(open.row(replication), row),
                };
                let mut queue = self.queue();
                queue.running -= 1;
                queue.memory -= memory;
                queue.error = queue.error.take().or(kept.err());
                if queue.error.is_none() {
                    self.follow(&mut queue, open, replication, random);
                }
                self.start(scope, queue);
            });
        }
    }

    fn open(&self, index: u64) -> Arc<Open> {
        let settings = self.study.design.sweep.settings(index);
        let key = self.study.row_key(&settings);
        Arc::new(Open { index, settings, key, memory: OnceLock::new(), computed: false.into() })
    }

    fn memory(&self, open: &Open) -> u64 {
        *open.memory.get_or_init(|| {
            estimate(self.study, &Point::new(&self.study.common, &open.settings, open.index))
        })
    }

    /// A point that drew nothing at random is computed once.
    fn follow(&self, queue: &mut Queue, open: Arc<Open>, replication: u64, random: bool) {
        let all = self.study.design.replications;
        self.observer.rows_done(if replication == 0 && !random { all } else { 1 });
        if replication == 0 && random {
            queue.ready.push_back((open, 1..all));
        }
    }

    fn compute(&self, open: &Open, replication: u64) -> Row {
        let progress = |done, total| {
            if self.observer.is_cancelled() {
                // Unwinding stops any model, a plugin's too, and unlike a panic it prints nothing.
                resume_unwind(Box::new("cancelled"));
            }
            self.observer.point_progress(open.index, done, total);
        };
        let point = Point {
            folder: self.store.folder(),
            progress: &progress,
            replication,
            memory_limit: self.limits.each,
            ..Point::new(&self.study.common, &open.settings, open.index)
        };
        let mut row = Row::new(self.study, || self.outcome(&point, self.memory(open)));
        row.notes.extend(point.all_notes());
        row.random = point.random.into_inner();
        let files = point.files.into_inner().unwrap_or_else(PoisonError::into_inner);
        row.files = files.into_iter().map(|file| file.close()).collect();
        if matches!(row.status, Status::Failed | Status::Skipped) {
            // They may be half written, and may be what filled the disk.
            for file in row.files.drain(..) {
                let _ = self.store.folder().map(|at| std::fs::remove_file(at.join(file.name)));
            }
        }
        row
    }

    fn outcome(&self, point: &Point, memory: u64) -> Result<Outcome, PointError> {
        let kind = &self.study.kind;
        if let Err(too_large) = point.check_memory(memory) {
            // A point that no machine would run is skipped, for its own reason.
            kind.check(point)?;
            return Err(too_large);
        }
        let outcome = kind.run(point);
        // A network was read before the run began, so its file no longer matters.
        let mut inputs = point.settings.iter().filter(|(key, _)| *key != "topology");
        // The row is kept under the hash that the file had when the run began.
        match inputs.find_map(|(_, value)| value.changed_file()) {
            Some(file) => {
                Err(PointError::Failed(format!("{} changed during the run", file.path.display())))
            }
            None => outcome,
        }
    }
}

/// An estimate that fails leaves it to the point itself to say why.
pub(super) fn estimate(study: &Study, point: &Point) -> u64 {
    guarded(|| study.kind.memory(point)).unwrap_or(0)
}
