//! Gates, netlists and truth tables. Nothing here knows of cells or rules.

mod adder;
mod gate;
mod netlist;
mod sharing;
pub mod truth;
mod truth_table;

pub use adder::{Addend, add};
pub use gate::{FALSE, Gate, GateKind, Signal, Wire};
pub use netlist::Netlist;
pub use sharing::SharingNetlist;
pub use truth_table::{Row, Simulation, TruthTable};
