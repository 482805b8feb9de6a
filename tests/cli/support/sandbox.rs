//! A temporary folder to run `sim` in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use sim_test_support::Rng;

use super::process::Background;
use super::{Ran, SIM, fixture};

/// A folder that is removed when this is dropped. All names and commands are relative to it.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// A sandbox with `contents` in the file `in`.
    pub fn with_input(contents: impl AsRef<[u8]>) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("in", contents);
        sandbox
    }

    /// A sandbox with a random grid of `ox` in the file `in`.
    pub fn with_ox_grid(rows: usize, cols: usize) -> Sandbox {
        Sandbox::with_input(Rng::new(1).matrix(".oOxX", rows, cols))
    }

    /// A sandbox with a copy of all that is in a folder of `fixtures`.
    pub fn with_fixtures(folder: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.shell(&format!("cp -r '{}'/. .", fixture(folder).display())).ok();
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and makes the folders above it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The sorted names in `folder`, hidden files included. The sandbox itself is `""`.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.path(folder)).unwrap() {
            names.push(entry.unwrap().file_name().into_string().unwrap());
        }
        names.sort();
        names
    }

    /// The sorted names in `folder`, without the hidden files.
    pub fn visible(&self, folder: &str) -> Vec<String> {
        self.list(folder).into_iter().filter(|name| !name.starts_with('.')).collect()
    }

    /// The highest N of the files `time_step_N.*` in `folder`, which need not exist yet.
    pub fn newest_snapshot(&self, folder: &str) -> Option<u64> {
        if !self.path(folder).exists() {
            return None;
        }
        self.list(folder).iter().filter_map(|name| snapshot_generation(name)).max()
    }

    /// Runs `sim` to its end. The `arguments` are split into words as a shell would split them.
    pub fn sim(&self, arguments: &str) -> Ran {
        self.program(SIM, arguments).output().unwrap().into()
    }

    /// Starts `sim` in the background.
    pub fn start(&self, arguments: &str) -> Background {
        Background::start(&mut self.program(SIM, arguments))
    }

    /// Runs a script of bash, in which `$SIM` is the binary. A pipeline fails if any of its commands does.
    pub fn shell(&self, script: &str) -> Ran {
        self.program("bash", "-o pipefail -c").arg(script).output().unwrap().into()
    }

    /// A command that will run in the sandbox, with no input and with its output captured.
    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(shell_words::split(arguments).unwrap()).current_dir(self.path(""));
        command.env("SIM", SIM).env_remove("NO_COLOR");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());

        command
    }

    /// Whether `unshare` works with these `options`.
    /// If the machine forbids it, this says that the test is skipped.
    pub fn may_unshare(&self, options: &str) -> bool {
        let is_allowed = self.shell(&format!("unshare {options} true")).status.success();
        if !is_allowed {
            eprintln!("skipped: this machine forbids `unshare {options}`");
        }
        is_allowed
    }
}

/// The generation in a name such as `time_step_12.dat`.
fn snapshot_generation(name: &str) -> Option<u64> {
    let (number, _extension) = name.strip_prefix("time_step_")?.split_once('.')?;
    number.parse().ok()
}
