//! Hidden names, which a file has for a while on its way to its place.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use sim_model::{Cancel, CleanUp};
use tempfile::TempPath;

/// The name goes when this is dropped, and a signal waits for that.
pub struct HiddenName {
    pub path: TempPath,
    _clean_up: CleanUp,
}

impl HiddenName {
    /// Has `make` create a file under a new hidden name in `folder`.
    pub fn create<T>(
        folder: &Path,
        cancel: &Cancel,
        make: impl FnMut(&Path) -> io::Result<T>,
    ) -> io::Result<(T, HiddenName)> {
        let _clean_up = cancel.clean_up();
        let (made, path) =
            tempfile::Builder::new().prefix(".sim-").suffix(".tmp").make_in(folder, make)?.into_parts();
        Ok((made, HiddenName { path, _clean_up }))
    }

    /// A new, empty file with this `mode`.
    pub fn create_file(folder: &Path, mode: u32, cancel: &Cancel) -> io::Result<(File, HiddenName)> {
        let create =
            |path: &Path| File::options().read(true).write(true).create_new(true).mode(mode).open(path);
        HiddenName::create(folder, cancel, create)
    }

    /// Renames the file to `destination`. If that fails, the file keeps its hidden name, which the error gives.
    pub fn rename_to(self, destination: &Path) -> io::Result<()> {
        self.path.persist(destination).map_err(|refusal| match refusal.path.keep() {
            Ok(kept) => {
                let kept = sim_model::wording::path_name(&kept);
                io::Error::other(format!("{}; the result is kept as {kept}", refusal.error))
            }
            Err(_) => refusal.error,
        })
    }
}
