//! Patterns on the infinite plane, and on strips and tubes of it.

mod endings;
mod engine_changes;
mod known_patterns;
mod long_runs;
mod model;
mod random_patterns;
mod step_lengths;
