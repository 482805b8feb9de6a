//! Our errors as Python's exceptions.

use pyo3::PyErr;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use sim_model::{Error, ErrorKind};

/// The exception that Python raises for `error`.
pub fn exception(error: Error) -> PyErr {
    let message = format!("{error:#}");
    // Given a number, `OSError` makes the subclass that suits it, such as `FileNotFoundError`.
    if let Some(number) = error.os_code() {
        return match error.path() {
            Some(path) => PyOSError::new_err((number, message, path.as_os_str().to_owned())),
            None => PyOSError::new_err((number, message)),
        };
    }
    match error.kind() {
        ErrorKind::Refused => PyValueError::new_err(message),
        _ => PyRuntimeError::new_err(message),
    }
}
