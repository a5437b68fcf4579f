//! The real program, run as a user would.

mod allocate;
mod atape;
mod bad_input;
mod commands;
mod figures;
mod folder;
mod jobs;
mod sandbox;
mod sweeps;
mod verify;
