//! A folder for an experiment's files, which goes when the experiment does.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use sim_io::format::{self, Format, Metadata};
use sim_io::output::Output;
use sim_model::grid::Grid;
use sim_model::wording::path_name;
use sim_model::{Cancel, CleanUp, Error, Result};
use tempfile::TempDir;

pub struct Workdir {
    folder: TempDir,
    pub cancel: Cancel,
    _clean_up: CleanUp,
}

impl Workdir {
    /// A new folder that only its owner can enter: in `parent`, or else in the system's place for such things.
    pub fn create(parent: Option<&Path>, cancel: &Cancel) -> Result<Workdir> {
        let parent = parent.map_or_else(std::env::temp_dir, Path::to_owned);
        let _clean_up = cancel.clean_up();
        let private = Permissions::from_mode(0o700);
        let made = std::fs::create_dir_all(&parent)
            .and_then(|()| tempfile::Builder::new().prefix("sim-").permissions(private).tempdir_in(&parent));
        let folder =
            made.map_err(|error| Error::refused(format!("can't work in {}: {error}", path_name(&parent))))?;
        Ok(Workdir { folder, cancel: cancel.clone(), _clean_up })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A path at which there is no file, so that an earlier run's can't pass for the next one's.
    pub fn vacant(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        let _ = std::fs::remove_file(&path);
        path
    }

    pub fn save(&self, name: &str, format: Format, metadata: &Metadata, grid: &Grid) -> Result<PathBuf> {
        let path = self.path(name);
        format::check_output(format, metadata)?;
        Output::create(&path, &self.cancel)?
            .save(|out| format::write_grid(out, format, metadata, grid, 0))?;
        Ok(path)
    }
}
