//! A folder for an experiment's files, which goes when the experiment does.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::error::{Error, Result};
use crate::format::{self, Format, Output, Scene};
use crate::grid::Grid;
use crate::system::interrupts::{Guard, Interrupts};
use crate::wording::path_name;

pub struct Workdir {
    folder: TempDir,
    pub interrupts: Interrupts,
    _on_signal: Guard,
}

impl Workdir {
    /// A new folder in `parent`, or else in the system's place for such things.
    pub fn create(parent: Option<&Path>, interrupts: &Interrupts) -> Result<Workdir> {
        let parent = parent.map_or_else(std::env::temp_dir, Path::to_owned);
        let made = interrupts.guarded(|| {
            std::fs::create_dir_all(&parent)?;
            let folder = tempfile::Builder::new().prefix("sim-").tempdir_in(&parent)?;
            let doomed = folder.path().to_owned();
            std::io::Result::Ok((folder, move || _ = std::fs::remove_dir_all(doomed)))
        });
        let (folder, _on_signal) =
            made.map_err(|error| Error::Refused(format!("can't work in {}: {error}", path_name(&parent))))?;
        Ok(Workdir { folder, interrupts: interrupts.clone(), _on_signal })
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

    pub fn save(&self, name: &str, format: Format, scene: &Scene, grid: &Grid) -> Result<PathBuf> {
        let path = self.path(name);
        format::check_output(format, scene)?;
        Output::create(&path, &self.interrupts)?
            .save(|out| format::write_grid(out, format, scene, grid, 0))?;
        Ok(path)
    }
}
