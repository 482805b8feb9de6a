//! The manual pages, for `scripts/package`.

use std::path::PathBuf;

use clap::CommandFactory;

use crate::error::{Error, Result};
use crate::wording::path_name;

#[derive(clap::Args)]
pub struct Arguments {
    folder: PathBuf,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        clap_mangen::generate_to(super::Cli::command(), &self.folder)
            .map_err(|error| Error::writing(path_name(&self.folder), error))
    }
}
