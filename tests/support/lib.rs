//! What the tests of several crates share.

mod rng;

pub use rng::Rng;
