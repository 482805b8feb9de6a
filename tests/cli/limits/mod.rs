//! Under the system's limits and past our own, a run works or is refused clearly.

mod memory;
mod open_files;
mod processes;
