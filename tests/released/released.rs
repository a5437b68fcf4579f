//! What cubenet has released, used as its users use it. See README.md before changing anything.

#![allow(deprecated)]

// The copy of the example plugin expects to be the root of a crate of this name.
extern crate self as cubenet_torus;

#[expect(clippy::extra_unused_lifetimes, clippy::needless_lifetimes, reason = "as released")]
mod api;
mod folder;
mod numbers;
#[path = "torus/src/lib.rs"]
mod plugin;
#[path = "torus/conformance.rs"]
mod plugin_conformance;

use plugin::{FarthestFirst, Squares, Torus, Xy};

#[test]
fn the_example_plugin_registers_and_gives_its_numbers() {
    let mut registry = cubenet::Registry::builtin();
    plugin::register(&mut registry);
    registry.check().unwrap();
    numbers::check(&registry, "torus/torus");
}
