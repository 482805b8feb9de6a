//! Saves a scene in a thread of its own, as a large file may take minutes.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use sim_model::wording::path_name;
use sim_model::{Cancel, Error, ErrorKind, Result, refuse};

use crate::board::{Scene, Setup};

/// The path that a typed `name` stands for. Refuses one that would write to the terminal, or wait for a reader.
pub fn path_of(name: &str) -> Result<PathBuf> {
    let mut path = PathBuf::from(name);
    // No shell has seen the name, so the tilde is still there.
    if let Some(in_home) = name.strip_prefix("~/")
        && let Some(home) = std::env::home_dir()
    {
        path = home.join(in_home);
    }
    if name == "-" || fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
        refuse!("{} is not a regular file", path_name(&path); help: "give a name such as pattern.rle");
    }
    Ok(path)
}

/// Whether anything has this name, be it only a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok()
}

/// A file that is being written. It appears whole or not at all, and dropping this gives it up.
pub struct Saving {
    /// The file's name, safe to show.
    pub name: String,
    generation: u64,
    /// The thread returns the warnings. This is `None` once it has been joined.
    thread: Option<JoinHandle<Result<Vec<String>>>>,
    cancel: Cancel,
}

impl Saving {
    pub fn start(setup: &Setup, scene: &Arc<Scene>, path: PathBuf) -> Result<Saving> {
        let name = path_name(&path);
        let generation = scene.generation();
        let cancel = Cancel::new();
        let setup = setup.clone();
        let scene = scene.clone();
        let threads_cancel = cancel.clone();
        let save = move || {
            let mut simulation = setup.simulation_at(&scene, &threads_cancel)?;
            simulation.save(&path)?;
            Ok(simulation.take_notices().warnings)
        };
        let thread = thread::Builder::new()
            .spawn(save)
            .map_err(|cause| Error::from_io(ErrorKind::Failed, "can't start a thread", cause))?;
        Ok(Saving { name, generation, thread: Some(thread), cancel })
    }

    pub fn abandon(&self) {
        self.cancel.cancel();
    }

    /// How it has ended, once it has. After a success, that is the lines to tell the user.
    pub fn outcome(&mut self) -> Option<Result<Vec<String>>> {
        let thread = self.thread.take_if(|thread| thread.is_finished())?;
        let result = thread.join().unwrap_or_else(|_| Err(Error::failed("the thread that saves has failed")));
        Some(result.map(|warnings| {
            let mut lines = vec![format!("saved generation {} to {}", self.generation, self.name)];
            lines.extend(warnings.iter().map(|warning| format!("warning: {warning}")));
            lines
        }))
    }
}

pub const NOT_SAVED: &str = "nothing was saved";

impl Drop for Saving {
    /// It waits for the thread, which may have a temporary file to remove.
    fn drop(&mut self) {
        self.abandon();
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
