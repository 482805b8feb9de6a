//! What the two engines for the infinite plane share, and [`Auto`], which changes between them.

mod auto;
mod background;
mod kernel;
mod referee;

pub use auto::Auto;
pub(crate) use background::{Background, Batch};
pub(crate) use kernel::PlaneKernel;

use sim_io::format::Metadata;
use sim_model::{Result, refuse};

use crate::engine::Engine;
use crate::hashlife::HashLife;
use crate::settings::{EngineChoice, Settings};
use crate::tiles::Tiles;

/// Starts the engine that `settings` ask for, on empty space.
pub(crate) fn start_engine(metadata: &Metadata, settings: &Settings) -> Result<Box<dyn Engine>> {
    Ok(match settings.engine {
        EngineChoice::Bands => refuse!("the bands need a bounded grid, and this pattern's grid is infinite";
            help: "give --rows and --cols, or choose the engine auto"),
        EngineChoice::HashLife => Box::new(HashLife::start(metadata, settings)?),
        EngineChoice::Auto if HashLife::check(metadata).is_ok() => Box::new(Auto::start(metadata, settings)?),
        EngineChoice::Auto | EngineChoice::Tiles => Box::new(Tiles::start(metadata, settings)?),
    })
}
