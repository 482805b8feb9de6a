//! The rule compiler of `sim`: it turns a transition into a circuit of logic gates, and proves the circuit right.
//!
//! | where | job |
//! | --- | --- |
//! | `gates/` | gates, netlists and truth tables, which know nothing of rules |
//! | `tallies/` | a rule as a table of its state and a few sums |
//! | `design/` | the stages of a circuit, and the truth table that each must have |
//! | `search/` | finding few gates for those tables |
//! | `stored/` | well-searched circuits for the built-in rules |
//! | `circuit.rs` | the result, and its proof |
//! | `program/` | the circuit as a loop down a column of cells, ready to become machine code |
//!
//! `docs/kernels.md` tells the whole story.

mod circuit;
mod design;
mod gates;
mod program;
mod search;
pub mod stored;
mod tallies;

pub use circuit::Circuit;
pub use design::CodeChoice;
pub use gates::{GateKind, truth};
pub use program::{Carry, Program, Step, Value, ValueId, registers};
pub use search::{Effort, Search};
pub use tallies::{LARGEST_RADIUS, TallyTable};
