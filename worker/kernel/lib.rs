//! The kernels of `sim`: the code that takes rows of cells from one generation to the next.
//!
//! | where | job |
//! | --- | --- |
//! | `kernel.rs` | [`Kernel`] joins a rule, a method and an instruction set |
//! | `methods/` | the ways of computing a cell's next state, and the choice among them |
//! | `sweep/` | the loops that take a method over a band |
//! | `rows/` | rows in memory: their layout, their buffers, converting them and counting their cells |
//! | `simd/` | the vector operations in which all of that is written once, and each instruction set's version of them |
//!
//! A rule's *radius* is how far a cell looks, which is 1 for a 3x3 rule.
#![allow(unsafe_code)]

mod kernel;
mod methods;
mod rows;
mod simd;
mod sweep;

pub use kernel::Kernel;
pub use rows::bit_planes::BitPlanes;
pub use rows::buffer::{RowBuffer, RowPool, SplitRows};
pub use rows::convert::Alphabet;
pub use rows::layout::{CellBits, LINE, Layout, Packing, RowSize};
pub use rows::populations::PopulationCounter;
pub use simd::Isa;
pub use sweep::sweeper::{Border, Sweeper};
