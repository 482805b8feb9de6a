//! The command line of a program under test, and one run of it.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use sim_model::wording::{path_name, printable};
use sim_model::{Error, ErrorKind, Result, refuse};

use super::folder::RunFolder;
use super::log::ProgramLog;
use super::parallelism::Parallelism;
use super::supervise::{ProgramLimits, ProgramOutcome, Sampling, Supervision, supervise};
use super::user_files::{CopyScope, UserFiles};
use crate::workdir::Workdir;

/// Any run may write this many bytes.
const SPARE_BYTES: u64 = 32_000_000;
/// It may write this many more for each byte of its input, which is enough to print every generation.
const BYTES_PER_INPUT_BYTE: u64 = 256;
/// This many bytes of its standard output are kept.
const KEPT_STDOUT_BYTES: u64 = 1 << 20;

/// The value of `--command`: a command line with placeholders, such as `python3 mine.py {input} {output}`.
#[derive(Clone)]
pub struct Template {
    /// The command as the user wrote it. It is safe to print.
    pub text: String,
    /// The command, split as a shell would split it.
    words: Vec<String>,
    /// What `{program}` stands for.
    program: Option<PathBuf>,
    /// What the command's relative paths lead to.
    user_files: Arc<UserFiles>,
}

/// What the placeholders stand for in one run.
pub struct Task<'a> {
    /// The program gets a copy of this file.
    pub input: &'a Path,
    /// The program's result is moved here afterwards. This must be in the workdir.
    pub output: &'a Path,
    pub workers: usize,
    pub generations: u64,
}

/// All that was seen of one run.
pub struct ProgramRun {
    /// The text of a failure ends with `last_words`.
    pub outcome: ProgramOutcome,
    pub timed_out: bool,
    pub parallelism: Parallelism,
    /// The start of its standard output. This is empty if the program prints its result there.
    pub stdout: String,
    /// The last lines that it printed, quoted so that they can follow a sentence.
    pub last_words: String,
}

impl Template {
    /// Refuses a command that can't be split into words, or that has no `{input}`.
    pub fn parse(text: &str) -> Result<Template> {
        let words =
            shell_words::split(text).map_err(|error| Error::refused(format!("--command: {error}")))?;
        let template = Template { text: printable(text), words, program: None, user_files: Arc::default() };
        if !template.has("{input}") {
            refuse!(
                "--command doesn't say where its input goes";
                help: "write it as 'python3 mine.py -i {{input}} -o {{output}} -p {{p}}'"
            );
        }
        Ok(template)
    }

    /// Whether the command uses a `placeholder` such as `{p}`.
    pub fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// The same command for one student's program, whose absolute `path` then stands for `{program}`.
    pub fn for_program(&self, path: PathBuf) -> Template {
        Template { program: Some(path), ..self.clone() }
    }

    /// Copies the current folder for the runs to come, but for the `inputs`.
    /// It returns a note on what didn't fit.
    pub fn copy_user_files(&mut self, inputs: &[PathBuf], workdir: &Workdir) -> Result<Option<String>> {
        // A student's program gets only what the command names. One's own may use all that is there, as
        // `java Life` uses a file without naming it.
        let scope = if self.has("{program}") { CopyScope::NamedOnly } else { CopyScope::AllThatFits };
        self.user_files = Arc::new(UserFiles::copy(&self.possible_paths(), scope, inputs, workdir)?);
        Ok(self.user_files.note())
    }

    /// The words and parts of words that might be paths, as `./wrap.sh` and `a/b` in `sh -c './wrap.sh --x=a/b'`.
    fn possible_paths(&self) -> Vec<&Path> {
        let is_separator = |character: char| character.is_whitespace() || "=:,;&|<>()'\"".contains(character);
        let mut paths = Vec::new();
        for word in &self.words {
            paths.extend(word.split(is_separator).map(Path::new));
            paths.push(Path::new(word));
        }
        paths
    }

    /// The files that the command may use, here or on the `PATH`. No output may replace one of them.
    pub fn files(&self) -> Vec<PathBuf> {
        let paths = self.possible_paths();
        let mut files: Vec<PathBuf> = paths.iter().map(|path| path.to_path_buf()).collect();
        // We look for every word, since the program needn't be the first, as in `mpirun -n 2 mine`.
        let search_path = std::env::var_os("PATH").unwrap_or_default();
        for folder in std::env::split_paths(&search_path) {
            files.extend(paths.iter().map(|path| folder.join(path)));
        }
        files
    }

    /// Runs the program once. Without `{output}`, it must print its result.
    /// Nothing that it starts outlives this call.
    pub fn run(&self, task: &Task, timeout: Duration, workdir: &Workdir) -> Result<ProgramOutcome> {
        let watched = false;
        Ok(self.observe(task, timeout, workdir, watched)?.outcome)
    }

    /// Runs the program as [`Template::run`] does, and tells more.
    /// Its parallelism is seen only if it is `watched`.
    pub fn observe(
        &self,
        task: &Task,
        timeout: Duration,
        workdir: &Workdir,
        watched: bool,
    ) -> Result<ProgramRun> {
        let cant_prepare = |error: io::Error| {
            let what = format!("can't prepare a run on {}", path_name(task.input));
            Error::from_io(ErrorKind::Failed, what, error)
        };
        let folder = RunFolder::create(workdir.folder(), task.input, task.output).map_err(cant_prepare)?;
        folder.link(&self.user_files).map_err(cant_prepare)?;

        let stdout = ProgramLog::new(workdir)?;
        let stderr = ProgramLog::new(workdir)?;
        let mut command = self.command(task, &folder);
        command.stderr(stderr.stream()?);
        if self.has("{output}") {
            command.stdout(stdout.stream()?);
        } else {
            command.stdout(File::create(&folder.output).map_err(cant_prepare)?);
        }

        let input_bytes = fs::metadata(&folder.input).map_err(cant_prepare)?.len();
        let limits = ProgramLimits {
            timeout,
            most_bytes: SPARE_BYTES + BYTES_PER_INPUT_BYTE * input_bytes,
            bytes_written: &|| folder.bytes().saturating_add(stdout.bytes()).saturating_add(stderr.bytes()),
            cancel: &workdir.cancel,
        };
        let sampling = if watched { Sampling::On } else { Sampling::Off };
        let Supervision { mut outcome, timed_out, parallelism } =
            self.supervise(command, &limits, sampling)?;

        if let ProgramOutcome::Finished(_) = outcome
            && let Err(how) = folder.deliver(task.output)
        {
            outcome = ProgramOutcome::Failed(how);
        }
        let last_words = stdout.last_lines() + &stderr.last_lines();
        if let ProgramOutcome::Failed(how) = &mut outcome {
            how.push_str(&last_words);
        }
        Ok(ProgramRun {
            outcome,
            timed_out,
            parallelism,
            stdout: stdout.text(0, KEPT_STDOUT_BYTES),
            last_words,
        })
    }

    /// Supervises `command`. If a student's program can't start, that is its own failure, and not the command's.
    fn supervise(&self, command: Command, limits: &ProgramLimits, sampling: Sampling) -> Result<Supervision> {
        let starts_with_students_program = self.words[0].contains("{program}");
        match supervise(command, limits, sampling) {
            Err(error) if error.kind() == ErrorKind::Refused && starts_with_students_program => {
                let outcome = ProgramOutcome::Failed(format!("didn't start: {error}"));
                Ok(Supervision { outcome, timed_out: false, parallelism: Parallelism::None })
            }
            result => result,
        }
    }

    /// Builds the command for one run in `folder`.
    fn command(&self, task: &Task, folder: &RunFolder) -> Command {
        let workers = task.workers.to_string();
        let generations = task.generations.to_string();
        let mut placeholders = vec![
            Placeholder { name: "{input}", value: folder.input.as_os_str() },
            Placeholder { name: "{output}", value: folder.output.as_os_str() },
            Placeholder { name: "{p}", value: OsStr::new(&workers) },
            Placeholder { name: "{generations}", value: OsStr::new(&generations) },
        ];
        if let Some(program) = &self.program {
            placeholders.push(Placeholder { name: "{program}", value: program.as_os_str() });
        }
        let mut command = Command::new(expand_word(&self.words[0], &placeholders));
        for word in &self.words[1..] {
            command.arg(expand_word(word, &placeholders));
        }
        command.current_dir(folder.path()).env("PWD", folder.path());
        command
    }
}

/// A placeholder, and what it stands for in one run.
struct Placeholder<'a> {
    name: &'static str,
    value: &'a OsStr,
}

/// Fills in the placeholders of a word, and makes it absolute if it is like `../x` or `--option=../x`.
fn expand_word(word: &str, placeholders: &[Placeholder]) -> OsString {
    let mut expanded = OsString::new();
    let mut rest = word;
    // No link in the run's folder can stand for the folder above, so such a path starts from the current folder.
    if let Some((option, path_below)) = word.split_once("../")
        && (option.is_empty() || option.ends_with('='))
    {
        expanded.push(option);
        expanded.push(std::env::current_dir().unwrap_or_default().join("../"));
        rest = path_below;
    }
    // We make one pass from left to right, so that a value which looks like a placeholder stays as it is.
    while let Some(character) = rest.chars().next() {
        if let Some(placeholder) = placeholders.iter().find(|placeholder| rest.starts_with(placeholder.name))
        {
            expanded.push(placeholder.value);
            rest = &rest[placeholder.name.len()..];
        } else {
            expanded.push(character.to_string());
            rest = &rest[character.len_utf8()..];
        }
    }
    expanded
}
