//! The command line of a program under test, and one run of it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use sim_model::wording::{path_name, printable};
use sim_model::{Error, ErrorKind, Result, refuse};

use super::folder::RunFolder;
use super::parallelism::Parallelism;
use super::supervise::{Ended, Limits, Log, Outcome, supervise};
use super::user_files::UserFiles;
use crate::workdir::Workdir;

/// A run may write this many bytes, and so many more for each of its input: enough for every generation.
const SPARE_BYTES: u64 = 32_000_000;
const BYTES_PER_INPUT_BYTE: u64 = 256;
const STDOUT_KEPT: u64 = 1 << 20;

/// The value of `--command`.
#[derive(Clone)]
pub struct Template {
    pub text: String,
    words: Vec<String>,
    /// What `{program}` stands for.
    program: Option<PathBuf>,
    /// What its relative paths lead to.
    user_files: Arc<UserFiles>,
}

/// What the placeholders stand for. The program gets a copy of `input`, and its result is moved to `output`,
/// which must be in the workdir.
pub struct Task<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub workers: usize,
    pub generations: u64,
}

/// All that was seen of a run.
pub struct Observation {
    /// A failure ends with `last_words`.
    pub outcome: Outcome,
    pub timed_out: bool,
    pub parallelism: Parallelism,
    /// Its start, unless it is the result.
    pub stdout: String,
    /// The last lines that it printed, to follow a sentence.
    pub last_words: String,
}

impl Template {
    pub fn parse(text: &str) -> Result<Template> {
        let words =
            shell_words::split(text).map_err(|error| Error::refused(format!("--command: {error}")))?;
        let template = Template { text: printable(text), words, program: None, user_files: Arc::default() };
        if !template.has("{input}") {
            refuse!("--command doesn't say where its input goes"; help: "write it as 'python3 mine.py -i {{input}} -o {{output}} -p {{p}}'");
        }
        Ok(template)
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// For one of a class of programs, at an absolute `path`.
    pub fn for_program(&self, path: PathBuf) -> Template {
        Template { program: Some(path), ..self.clone() }
    }

    /// Copies the current folder for the runs to come, but for the `inputs`. Returns a note on what was left out.
    ///
    /// One's own program may use all that is there, as `java Life` does without naming it. A student's gets only
    /// what the command names.
    pub fn copy_user_files(&mut self, inputs: &[PathBuf], workdir: &Workdir) -> Result<Option<String>> {
        let files = UserFiles::copy(&Vec::from_iter(self.paths()), !self.has("{program}"), inputs, workdir)?;
        self.user_files = Arc::new(files);
        Ok(self.user_files.note())
    }

    /// The parts of its words that might be paths, as `wrap.sh` and `a/b` in `sh -c './wrap.sh --x=a/b'`.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let is_break = |letter: char| letter.is_whitespace() || "=:,;&|<>()'\"".contains(letter);
        self.words.iter().flat_map(move |word| word.split(is_break).chain([word.as_str()])).map(Path::new)
    }

    /// The files that it may use, which no output may replace: those that it names, here or on the `PATH`.
    pub fn files(&self) -> Vec<PathBuf> {
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        let mut files = Vec::from_iter(self.paths().map(Path::to_owned));
        // The program needn't be the first word, as in `mpirun -n 2 mine`.
        for folder in std::env::split_paths(&search_path) {
            files.extend(self.paths().map(|path| folder.join(path)));
        }
        files
    }

    /// A program without `{output}` prints its result. Nothing that it starts outlives this call.
    pub fn run(&self, task: &Task, timeout: Duration, workdir: &Workdir) -> Result<Outcome> {
        Ok(self.observe(task, timeout, workdir, false)?.outcome)
    }

    /// As [`Template::run`]. Its parallelism is seen only if it is `watched`.
    pub fn observe(
        &self,
        task: &Task,
        timeout: Duration,
        workdir: &Workdir,
        watched: bool,
    ) -> Result<Observation> {
        let unprepared = |error| {
            Error::from_io(
                ErrorKind::Failed,
                format_args!("can't prepare a run on {}", path_name(task.input)),
                error,
            )
        };
        let folder = RunFolder::create(&workdir.path(""), task.input, task.output).map_err(unprepared)?;
        folder.link(&self.user_files).map_err(unprepared)?;
        let (printed, errors) = (Log::new(workdir)?, Log::new(workdir)?);
        let mut command = self.command(task, &folder);
        command.stderr(errors.stream()?).stdout(match self.has("{output}") {
            true => printed.stream()?,
            false => File::create(&folder.output).map_err(unprepared)?,
        });
        let input_bytes = fs::metadata(&folder.input).map_err(unprepared)?.len();
        let limits = Limits {
            timeout,
            most_bytes: SPARE_BYTES + BYTES_PER_INPUT_BYTE * input_bytes,
            bytes: &|| folder.bytes().saturating_add(printed.bytes()).saturating_add(errors.bytes()),
            cancel: &workdir.cancel,
        };
        let Ended { outcome, timed_out, parallelism } = match supervise(command, &limits, watched) {
            // That is the fault of one program, and not of the command.
            Err(error) if error.kind() == ErrorKind::Refused && self.words[0].contains("{program}") => {
                let outcome = Outcome::Failed(format!("didn't start: {error}"));
                Ended { outcome, timed_out: false, parallelism: Parallelism::None }
            }
            supervised => supervised?,
        };
        let last_words = printed.last_lines() + &errors.last_lines();
        let delivered = match outcome {
            Outcome::Finished(took) => folder.deliver(task.output).map(|()| took),
            Outcome::Failed(how) => Err(how),
        };
        let outcome = delivered.map_or_else(|how| Outcome::Failed(how + &last_words), Outcome::Finished);
        Ok(Observation { outcome, timed_out, parallelism, stdout: printed.text(0, STDOUT_KEPT), last_words })
    }

    fn command(&self, task: &Task, folder: &RunFolder) -> Command {
        let (workers, generations) = (task.workers.to_string(), task.generations.to_string());
        let mut values: Vec<(&str, &OsStr)> = vec![
            ("{input}", folder.input.as_ref()),
            ("{output}", folder.output.as_ref()),
            ("{p}", workers.as_ref()),
            ("{generations}", generations.as_ref()),
        ];
        values.extend(self.program.as_ref().map(|path| ("{program}", path.as_os_str())));
        // No link can stand for the folder above, so a path through it starts from the current folder.
        let above = std::env::current_dir().unwrap_or_default().join("../");
        let word = |word: &String| match word.split_once("../") {
            Some((option, rest)) if option.is_empty() || option.ends_with('=') => {
                OsString::from_iter([option.as_ref(), above.as_os_str(), &fill(rest, &values)])
            }
            _ => fill(word, &values),
        };
        let mut command = Command::new(word(&self.words[0]));
        command.args(self.words[1..].iter().map(word)).current_dir(folder.path()).env("PWD", folder.path());
        command
    }
}

/// One pass, so that a value which looks like a placeholder stays as it is.
fn fill(mut word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut filled = OsString::new();
    while let Some((at, name, value)) =
        values.iter().filter_map(|&(name, value)| Some((word.find(name)?, name, value))).min()
    {
        filled.extend([word[..at].as_ref(), value]);
        word = &word[at + name.len()..];
    }
    filled.push(word);
    filled
}
