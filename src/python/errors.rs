//! Our errors as Python's.

use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use sim_model::{Error, ErrorKind};

/// The exception that Python raises for `error`.
pub fn exception(error: Error) -> PyErr {
    let message = format!("{error:#}");
    match (error.os_code(), error.kind()) {
        // Given a number, `OSError` makes the subclass that suits it, such as `FileNotFoundError`.
        (Some(number), _) => match error.path() {
            Some(path) => PyOSError::new_err((number, message, path.as_os_str().to_owned())),
            None => PyOSError::new_err((number, message)),
        },
        (None, ErrorKind::Refused) => PyValueError::new_err(message),
        (None, _) => PyRuntimeError::new_err(message),
    }
}
