//! `sim scale`: how does the run time change with the number of workers?
//!
//! A [`Plan`] says what to measure. Measuring it gives an [`Experiment`], which holds the raw times and can
//! be saved and [loaded](load()). A [`Summary`] works out speed-ups and fits from those, and is printed and
//! [drawn](svg).
//!
//! A *setting* is one way to run the job, such as "pipes, 4 workers". A *series* is all the settings that
//! differ only in their number of workers. The *baseline* is the number of workers that speed-ups are
//! measured from.

mod csv;
mod experiment;
mod fit;
mod flag;
mod input;
mod load;
mod measure;
mod plan;
mod plot;
mod row;
mod runner;
mod statistics;
mod summary;
mod tables;
mod timing;

pub use experiment::{Experiment, InputSize, ScaleSeries};
pub use input::InputGrid;
pub use load::load;
pub use measure::{Correctness, PreparedPlan};
pub use plan::Plan;
pub use plot::svg;
pub use summary::Summary;
