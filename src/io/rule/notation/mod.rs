//! Rule strings, one parser a family.
//!
//! A parser returns `None` if the string isn't of its family, and the cause if it is a faulty member.

mod counts;
mod family;
mod hensel;
mod history;
mod life_like;
mod map;
mod range;
mod von_neumann;
mod window_rule;
mod wolfram;

pub use counts::Counts;
pub use family::{WELL_KNOWN, parse, well_known};
pub use range::describe_range;
