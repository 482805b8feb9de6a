//! The fuzz target for grid files.

#![no_main]

use nix::sys::resource::{Resource, setrlimit};

/// Under this limit, in bytes, a huge grid is refused at once rather than filled slowly.
const MEMORY_LIMIT: u64 = 400 << 20;

libfuzzer_sys::fuzz_target!(
    init: setrlimit(Resource::RLIMIT_DATA, MEMORY_LIMIT, MEMORY_LIMIT).unwrap(),
    |data: &[u8]| {
        sim_fuzz::grid(data);
    }
);
