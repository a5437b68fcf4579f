//! The real program, run as a user would.

mod atape;
mod bad_input;
mod commands;
mod folder;
mod sandbox;
mod sweeps;
