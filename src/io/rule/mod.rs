//! Rules as people write them, each compiled to the table that the workers run.

pub mod builtin;
mod choice;
mod condition;
mod definition;
mod file;
mod golly;
mod lookup;
mod naming;
mod near_miss;
mod notation;
mod print;
mod rewording;
mod simplify;
mod source;
mod suffix;

pub use choice::RuleChoice;
pub use definition::Rule;
pub use file::compile;
pub use lookup::Lookup;
pub use near_miss::NearMiss;
pub use notation::WELL_KNOWN;
pub use suffix::Bound;
