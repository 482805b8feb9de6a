//! The laboratory: scaling experiments, the diagnosis of wrong grids, and the fate of patterns.

pub mod analyze;
#[cfg(feature = "cli")]
pub mod check;
#[cfg(feature = "cli")]
pub mod cover;
#[cfg(feature = "cli")]
pub mod grade;
#[cfg(feature = "cli")]
pub mod program;
#[cfg(feature = "cli")]
pub mod scale;
#[cfg(feature = "cli")]
pub mod table;
#[cfg(feature = "cli")]
pub mod workdir;
