#![no_main]

use nix::sys::resource::{Resource, setrlimit};

libfuzzer_sys::fuzz_target!(
    // Under a limit, a huge grid is refused at once rather than filled slowly.
    init: setrlimit(Resource::RLIMIT_DATA, 400 << 20, 400 << 20).unwrap(),
    |data: &[u8]| {
        sim_fuzz::grid(data);
    }
);
