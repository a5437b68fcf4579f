//! Jobs, and where they come from.

use std::sync::Arc;

use super::JobsError;

/// One job. Times are in any one unit; a log's are seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Job {
    /// Its number in the log.
    pub number: i64,
    /// When it is submitted; negative if unknown.
    pub submit: f64,
    /// How long it runs; negative if unknown.
    pub run: f64,
    /// The processors that it asks for; 0 if unknown.
    pub processors: u64,
    /// The time that it asks for, which is all that a scheduler knows. By default, its run time.
    pub requested: f64,
}

impl Job {
    /// A job that knows its own run time.
    pub fn new(number: i64, submit: f64, run: f64, processors: u64) -> Self {
        Self { number, submit, run, processors, requested: run }
    }

    /// Its processors times `scale`, rounded up.
    pub fn scaled_size(&self, scale: f64) -> u64 {
        // The margin keeps 10 times 1.1 at 11.
        let scaled = (self.processors as f64 * scale * (1.0 - 1e-15)).ceil() as u64;
        if scale == 1.0 { self.processors } else { scaled }
    }
}

/// A job's place in the order of submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JobId(pub(super) usize);

/// Chuang and Tzeng's clock: things happen only at whole times, and a waiting job is tried at each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticks {
    /// At most one job starts in a tick.
    pub one_allocation: bool,
    /// At most one job, the one that finished first, is released in a tick.
    pub one_release: bool,
}

/// Jobs in the order of their file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stream {
    /// The jobs.
    pub jobs: Vec<Job>,
    /// `None` for continuous time.
    pub ticks: Option<Ticks>,
    /// Whether it is a sample of an endless stream, whose waits count only once they have settled.
    pub is_open: bool,
    /// The unit of its times, such as `s`; empty if they have none.
    pub time_unit: &'static str,
    /// Anything that the user should know of how it was read.
    pub notes: Vec<String>,
}

impl Stream {
    /// The most jobs that are generated or read.
    pub const MAX_JOBS: u64 = 20_000_000;

    /// Jobs in continuous time.
    pub fn new(jobs: Vec<Job>) -> Self {
        Self { jobs, ..Self::default() }
    }
}

/// A source of jobs.
pub trait Workload: Send + Sync {
    /// The jobs, the same every time.
    fn stream(&self) -> Result<Stream, JobsError>;

    /// The same with more jobs after the present ones, if its length is left open.
    fn longer(&self) -> Option<Box<dyn Workload>> {
        None
    }

    /// As [`stream`](Self::stream), but a workload that holds its jobs need not copy them.
    fn into_stream(self: Box<Self>) -> Result<Stream, JobsError> {
        self.stream()
    }

    /// As [`into_stream`](Self::into_stream), but jobs that are shared need not be copied either.
    fn into_shared(self: Box<Self>) -> Result<Arc<Stream>, JobsError> {
        self.into_stream().map(Arc::new)
    }
}

impl Workload for Arc<Stream> {
    fn stream(&self) -> Result<Stream, JobsError> {
        Ok(Stream::clone(self))
    }

    fn into_shared(self: Box<Self>) -> Result<Arc<Stream>, JobsError> {
        Ok(*self)
    }
}

impl Workload for Stream {
    fn into_stream(self: Box<Self>) -> Result<Stream, JobsError> {
        Ok(*self)
    }

    fn stream(&self) -> Result<Stream, JobsError> {
        Ok(self.clone())
    }
}
