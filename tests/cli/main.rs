//! Tests of the real binary, with real worker processes.
//!
//! Those marked `ignore` are slow, or need the public files in `../shared`. CI runs them too.

mod bad_input;
mod chaos;
mod check;
mod formats;
mod limits;
mod main_job;
mod menu;
#[cfg(feature = "mpi")]
mod mpi;
mod outputs;
mod patterns;
mod pictures;
mod random;
mod real_files;
mod rules;
mod scale;
mod signals;
mod snapshots;
mod support;
mod watch;
