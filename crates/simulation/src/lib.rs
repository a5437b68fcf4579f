//! The simulations. Nothing here reads or writes a file.

pub mod conformance;
pub mod exchange;
pub mod jobs;
pub mod packets;
pub mod traffic;
pub mod verify;

/// Receives the work done and the work in all, from any thread, while something long runs.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);
