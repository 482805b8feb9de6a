//! Patterns on the infinite plane, and on strips and tubes of it.

mod endings;
mod known_patterns;
mod model;
mod random_patterns;
mod step_lengths;
