//! Golly's `.rule` files.

mod colors;
mod expand;
mod line;
mod listing;
mod partial;
mod sections;
mod symmetry;
mod table;
mod tree;

pub use sections::{RuleFile, write};
