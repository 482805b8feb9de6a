//! What a run can record beside its output: `--report`, `--populations` and `--trace`.

mod populations;
mod resumed_populations;
mod run_report;
mod trace;
