//! Tests of the real binary, with real worker processes.
//!
//! Those marked `ignore` are slow, or need the public files in `../shared`. CI runs all but the slowest.

mod analyze;
mod bad_input;
mod chaos;
mod check;
mod failures;
mod file_systems;
mod formats;
mod golly;
mod grade;
mod limits;
mod main_job;
mod measurements;
mod menu;
#[cfg(feature = "mpi")]
mod mpi;
mod outputs;
mod patterns;
mod pictures;
mod plane;
mod platforms;
mod random;
mod real_files;
mod released;
mod rules;
mod scale;
mod side_files;
mod signals;
mod snapshots;
mod support;
mod users_files;
mod watch;
