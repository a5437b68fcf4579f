//! Which of the package's exceptions each of cubenet's errors becomes.

use std::fmt::Display;

use cubenet::experiment::{Error, PointError};
use pyo3::{PyErr, import_exception};

import_exception!(cubenet._errors, InputError);
import_exception!(cubenet._errors, RefusedError);
import_exception!(cubenet._errors, RunError);

pub(crate) fn bad_input(error: impl Display) -> PyErr {
    InputError::new_err(error.to_string())
}

pub(crate) fn refused(error: impl Display) -> PyErr {
    RefusedError::new_err(error.to_string())
}

pub(crate) fn failed(error: impl Display) -> PyErr {
    RunError::new_err(error.to_string())
}

pub(crate) fn of_point(error: impl Into<PointError>) -> PyErr {
    match error.into() {
        error @ PointError::Skipped { .. } => bad_input(error),
        PointError::Refused(reason) => refused(reason),
        error => failed(error),
    }
}

pub(crate) fn of_run(error: Error) -> PyErr {
    match error {
        Error::Input(_) | Error::Folder { .. } => bad_input(error),
        _ => failed(error),
    }
}
