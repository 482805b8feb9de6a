//! The native half of the Python module. `sim/__init__.py` checks the arguments, and has the docstrings.

mod errors;
mod setting;
mod simulation;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::setting::NativeSetting;
    #[pymodule_export]
    use super::simulation::{NativeRule, NativeSimulation, empty};
}
