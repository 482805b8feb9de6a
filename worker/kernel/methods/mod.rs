//! The methods, which are the ways of computing a cell's next state. `choice.rs` lists them and picks one.
//!
//! Most have two halves: tables, which are built once from the rule, and a stencil that uses them on vectors.

pub mod arrangements;
pub mod bits;
pub mod byte_tables;
pub mod bytes;
pub mod cases;
pub mod cell_by_cell;
pub mod choice;
pub mod conditions;
pub mod decisions;
pub mod five_by_five;
pub mod flags;
pub mod layers;
pub mod running_sums;
pub mod tables;
