//! Stand-ins for other file systems, other machines and macOS. `quirks.c` says what each quirk does.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use super::{Ran, Sandbox};

/// A network file system has no unnamed temporary files, and can't set room aside.
pub const NFS: &str = "no-tmpfile,no-fallocate";
/// When it is full, that shows only as a file is closed.
pub const FULL_NFS: &str = "no-tmpfile,no-fallocate,full-at-close";
/// The file system of a USB stick.
pub const VFAT: &str = "no-tmpfile,no-chmod,no-links";
/// Each worker has a core, whose speed seems to change all the time.
pub const UNEVEN_CORES: &str = "many-cpus,erratic-workers";

/// The path of `quirks.c` as a shared library, which is compiled when it is first needed.
static LIBRARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/support/quirks.c");
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("quirks.so");
    // Another run of the tests may be using the library, so it is replaced and not overwritten.
    let draft = library.with_extension(std::process::id().to_string());
    let compiled =
        Command::new("cc").args(["-shared", "-fPIC", "-o"]).arg(&draft).arg(source).arg("-ldl").status();
    assert!(compiled.unwrap().success());
    std::fs::rename(draft, &library).unwrap();
    library
});

impl Sandbox {
    /// The arguments for `env` that give the folder `disk` these `quirks`.
    pub fn quirks(&self, quirks: &str) -> String {
        std::fs::create_dir_all(self.path("disk")).unwrap();
        let disk = self.path("disk").canonicalize().unwrap();
        format!("LD_PRELOAD='{}' QUIRKY_FOLDER='{}' QUIRKS={quirks}", LIBRARY.display(), disk.display())
    }

    /// Runs `sim` with these `quirks` in the folder `disk`.
    /// A shell reads the `arguments`, so they may redirect.
    pub fn sim_on(&self, quirks: &str, arguments: &str) -> Ran {
        self.shell(&format!("exec env {} $SIM {arguments}", self.quirks(quirks)))
    }
}
