//! Draws figures through the public API and reads the marks back from the output.

mod errors;
mod marks;
mod output;
mod support;
