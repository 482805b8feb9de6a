//! Golly's `.rule` files.
//!
//! A file has `sections`. The rule is either a `tree`, which is a decision diagram already, or a `table`.
//! A table has `settings`, among them a `symmetry`, and then one `line` for each transition. We `expand`
//! the lines to a diagram, laying each over the later ones (`overlay`). If that diagram would be too large,
//! the rule stays a `listing` of cases.

mod colors;
mod expand;
mod line;
mod listing;
mod overlay;
mod sections;
mod settings;
mod symmetry;
mod table;
mod tree;

pub use sections::{GollyFile, write};
