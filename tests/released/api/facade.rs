//! The root of `cubenet`, as released in 0.1.0.

use std::process::ExitCode;

use cubenet::experiment::Registry;

fn functions_and_constants() {
    let _: fn(Registry) -> ExitCode = cubenet::main;
}

fn the_registry() {
    let _: fn(cubenet::Registry) -> cubenet::experiment::Registry = |same| same;
}
