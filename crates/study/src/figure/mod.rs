//! Descriptions of figures, checked against the columns of a study. Nothing here draws.

mod keys;
mod read;
mod references;
mod spec;
mod stored;

pub use self::spec::{FigureSpec, OF_POINT};
