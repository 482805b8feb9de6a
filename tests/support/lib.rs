//! What the tests of several crates share: seeded random numbers, and second opinions on the rules.
//!
//! This crate uses none of `sim`'s code. It is optimised even in a test build, as it steps millions of cells.

mod matrix;
pub mod oracle;
mod rng;
pub mod student;

pub use matrix::Matrix;
pub use rng::Rng;
