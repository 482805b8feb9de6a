//! A scratch folder to run `sim` in, and what came of a run.

pub mod oracle;
pub mod process;
pub mod quirks;

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use nix::sys::signal::{SigHandler, Signal, signal};
use proptest::test_runner::{Config, RngSeed};

pub const SIM: &str = env!("CARGO_BIN_EXE_sim");

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name)
}

/// Rows written as `010/111`, as a file has them.
pub fn rows(slashed: &str) -> String {
    slashed.replace('/', "\n") + "\n"
}

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Config::default()
    }
}

pub use sim_test_support::Rng;

pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// With `contents` in the file `in`.
    pub fn with_input(contents: impl AsRef<[u8]>) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("in", contents);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> serde_json::Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// Sorted, hidden files included.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = fs::read_dir(self.path(folder))
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// As `list`, without the hidden files.
    pub fn visible(&self, folder: &str) -> Vec<String> {
        self.list(folder).into_iter().filter(|name| !name.starts_with('.')).collect()
    }

    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(shell_words::split(arguments).unwrap())
            .current_dir(self.path(""))
            .env("SIM", SIM)
            .env_remove("NO_COLOR");
        // Under `nohup`, or in a script's background, the tests inherit signals that are ignored.
        #[allow(unsafe_code)]
        // SAFETY: setting a signal's default action is safe after a fork.
        unsafe {
            command.pre_exec(|| {
                for kind in [Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT] {
                    signal(kind, SigHandler::SigDfl)?;
                }
                Ok(())
            })
        };
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `arguments` are split as a shell would.
    pub fn sim(&self, arguments: &str) -> Ran {
        self.program(SIM, arguments).output().unwrap().into()
    }

    /// In `script`, `$SIM` is the binary.
    pub fn shell(&self, script: &str) -> Ran {
        self.program("bash", "-o pipefail -c").arg(script).output().unwrap().into()
    }
}

/// A sandbox with a random `ox` grid in the file `in`, and that grid after so many `generations`.
pub fn ox_job(rows: usize, cols: usize, generations: u64) -> (Sandbox, String) {
    let start = Rng::new(1).matrix(".oOxX", rows, cols);
    (Sandbox::with_input(&start), oracle::OX_RULE.run(&start, generations, false))
}

/// The main job on `input`, from a file to standard output.
pub fn run(input: impl AsRef<[u8]>, options: &str) -> Ran {
    Sandbox::with_input(input).sim(&format!("-i in -o - {options}"))
}

#[derive(Debug)]
pub struct Ran {
    pub status: std::process::ExitStatus,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        Ran {
            status: output.status,
            out: String::from_utf8_lossy(&output.stdout).into(),
            err: String::from_utf8_lossy(&output.stderr).into(),
        }
    }
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.status.code(), Some(code), "{}{}", self.out, self.err);
        self
    }

    /// It succeeded. Returns its standard output.
    #[track_caller]
    pub fn ok(self) -> String {
        self.exits(0).out
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Ran {
        assert_has(&self.err, phrases);
        self
    }

    #[track_caller]
    pub fn prints(self, phrases: &[&str]) -> Ran {
        assert_has(&self.out, phrases);
        self
    }

    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) {
        assert_eq!(self.exits(2).says(phrases).out, "");
    }
}
