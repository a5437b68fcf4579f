//! Which waiting job goes next.

mod easy;
mod in_order;
mod queue;
mod scan;

pub use easy::Easy;
pub use in_order::{Fcfs, Sjf};
pub use scan::Scan;

use super::{Job, JobId, JobPool, JobsError};

/// Keeps the waiting jobs, and starts them.
pub trait Scheduler: Send {
    /// A job begins to wait.
    fn arrive(&mut self, id: JobId, job: &Job);

    /// Starts what should start now. Gives the *head*, the job with first claim, if any still waits.
    fn dispatch(&mut self, pool: &mut JobPool) -> Result<Option<JobId>, JobsError>;
}
