//! Draws figures through the public API and reads the marks back from the output.

mod distributions;
mod errors;
mod extras;
mod marks;
mod output;
mod support;
