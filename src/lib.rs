//! A fast cellular-automaton simulator for dense grids. The `sim` command is built on this library.
//!
//! A [`Simulation`] holds a grid and steps it, on one worker or on several. Each worker owns a horizontal
//! band, and exchanges halo rows with its neighbours. In a host program the workers are threads.
//!
//! ```
//! use sim::{Grid, Options, Simulation};
//!
//! let blinker = Grid::from_cells(3, 3, vec![0, 0, 0, 1, 1, 1, 0, 0, 0])?;
//! let mut simulation = Simulation::new(&blinker, &Options::new().rule("life").workers(2))?;
//! simulation.step(1)?;
//! assert_eq!(simulation.grid()?.cells(), [0, 1, 0, 0, 1, 0, 0, 1, 0]);
//! # Ok::<(), sim::Error>(())
//! ```
//!
//! The library never prints, exits or installs a signal handler. What these pages document keeps
//! working in later releases. Hidden items serve the command, and may change at any time.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod cancel;
mod coordinator;
mod error;
mod format;
mod grid;
mod os;
#[cfg(feature = "python")]
mod python;
mod render;
mod rule;
mod simulation;
mod study;
mod text;
mod wording;

pub use cancel::Cancel;
pub use error::{Error, ErrorKind, Result};
pub use simulation::{Edges, Grid, Options, Simulation};

/// What the command and the fuzzers need beyond the API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod internal {
    macro_rules! expose {
        ($($layer:ident),*) => { $(pub mod $layer { pub use crate::$layer::*; })* };
    }
    expose!(cancel, coordinator, error, format, grid, os, render, rule, simulation, study, text, wording);
}

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
