//! `sim grade`: runs the programs of a whole class, and gives one table of results and feedback for each
//! author.

mod class;
mod feedback;
mod row;
mod submissions;

pub use class::{ClassResults, assess_all};
pub use feedback::Feedback;
pub use row::GradeRow;
pub use submissions::{absolute_path, files_in};
