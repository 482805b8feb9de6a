//! The hidden command `sim __manual FOLDER`, which writes the manual pages for `scripts/package`.

use std::path::PathBuf;

use sim_model::wording::path_name;
use sim_model::{Error, Result};

#[derive(clap::Args)]
pub struct ManualArguments {
    folder: PathBuf,
}

impl ManualArguments {
    /// Writes a page for each command of `cli`, which describes the whole command line.
    pub fn run(&self, cli: clap::Command) -> Result<()> {
        clap_mangen::generate_to(cli, &self.folder)
            .map_err(|error| Error::writing(path_name(&self.folder), error))
    }
}
