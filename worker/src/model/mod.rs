//! What is to be computed: a rule's transition, the grid's edges, and the cell-by-cell reference.

mod case_table;
mod diagram;
mod diagram_builder;
mod edges;
mod range_rule;
mod reference;
mod sum_table;
mod transition;

pub use case_table::{Case, CaseTable, StateSet};
pub use diagram::{Cell, Diagram};
pub use diagram_builder::DiagramTooLarge;
pub use edges::{EdgePair, Edges, any_edges};
pub use range_rule::{RangeRule, RangeShape};
pub use reference::Reference;
pub use sum_table::{Neighborhood, SumTable, span};
pub use transition::Transition;
