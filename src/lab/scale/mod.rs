//! `sim scale`: how does the run time change with the number of workers?
//!
//! A [`Plan`] says what to measure. Measuring it gives an [`Experiment`], which holds the raw times and can
//! be saved and [loaded](load()). A [`Summary`] works out speed-ups and fits from those, and is printed and
//! [drawn](svg).
//!
//! A *setting* is one way to run the job, such as "pipes, 4 workers". A *series* is all the settings that
//! differ only in their number of workers. The *baseline* is the number of workers that speed-ups are
//! measured from.
//!
//! | step | files |
//! | --- | --- |
//! | measure | `plan`, `input`, `workload`, `measure`, `runner`, `prediction` |
//! | keep | `experiment`, `series`, `load/` |
//! | work out | `summary`, `row`, `timing`, `pop`, `busy_cores`, `flag`, `fit`, `conclusion`, `statistics` |
//! | show | `report`, `tables`, `csv`, `plot/` |

mod busy_cores;
mod conclusion;
mod csv;
mod experiment;
mod fit;
mod flag;
mod input;
mod load;
mod measure;
mod plan;
mod plot;
mod pop;
mod prediction;
mod report;
mod row;
mod runner;
mod series;
mod statistics;
mod summary;
mod tables;
mod timing;
mod workload;

pub use experiment::Experiment;
pub use input::InputGrid;
pub use load::{LoadOptions, load};
pub use measure::{Correctness, MeasuringEvent, PreparedPlan};
pub use plan::{Plan, UsersProgram};
pub use plot::svg;
pub use series::{InputSize, ProgramKind, ScaleSeries};
pub use summary::Summary;
