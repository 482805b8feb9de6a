//! `sim grade`: a class of programs, one table.

mod class;
mod feedback;
mod row;

pub use class::assess_all;
pub use feedback::Feedback;
pub use row::Row;
