//! The laboratory: checking and grading other programs, scaling experiments, and charts.

pub mod chart;
pub mod check;
pub mod cover;
pub mod export;
pub mod grade;
pub mod near_miss;
pub mod populations;
pub mod program;
pub mod scale;
pub mod table;
pub mod trace;
pub mod workdir;
