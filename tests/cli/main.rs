//! The real program, run as a user would.

mod allocate;
mod any_input;
mod atape;
mod bad_input;
mod collectives;
mod commands;
mod derived;
mod faults;
mod figures;
mod folder;
mod imports;
mod interference;
mod jobs;
mod limits;
mod model_tasks;
#[cfg(unix)]
mod nothing_lost;
mod numbers;
mod own_ideas;
mod own_networks;
mod packets;
mod pictures;
mod proofs;
mod redraw;
mod released;
mod released_numbers;
mod resume;
mod rounds;
mod runner;
mod sandbox;
mod shards;
mod stored;
mod sweeps;
mod switches;
mod tables;
mod verify;
