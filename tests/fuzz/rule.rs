//! The fuzz target for rule strings and rule files.

#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| sim_fuzz::rule(data));
