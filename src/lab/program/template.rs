//! The command line of a program under test, and one run of it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
use sim_model::wording::{path_name, printable};
use sim_model::{Error, ErrorKind, Result, refuse};

use super::command_line::CommandLine;
use super::folder::RunFolder;
use super::log::ProgramLog;
use super::parallelism::Parallelism;
use super::placeholder::Placeholder;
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
    line: CommandLine,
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
    /// The size of the input's grid.
    pub rows: usize,
    pub cols: usize,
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
    /// Parses the command that was given with `option`, such as `--command`, for a program of the user's own.
    pub fn parse(option: &str, text: &str) -> Result<Template> {
        let template = Template::parse_any(option, text)?;
        if template.has(Placeholder::Program) {
            refuse!("{option}: {{program}} stands for a submission, and only `sim grade` has those";
                help: "write the program's own name in its place");
        }
        Ok(template)
    }

    /// Parses the command that runs each program of a class.
    pub fn parse_for_class(text: &str) -> Result<Template> {
        let template = Template::parse_any("--command", text)?;
        if !template.has(Placeholder::Program) {
            refuse!("--command doesn't say where the program goes";
                help: "write it as 'python3 {{program}} -i {{input}} -o {{output}} -p {{p}}'");
        }
        Ok(template)
    }

    fn parse_any(option: &str, text: &str) -> Result<Template> {
        let line = CommandLine::parse(option, text)?;
        let template = Template { text: printable(text), line, program: None, user_files: Arc::default() };
        if !template.has(Placeholder::Input) {
            refuse!("{option} '{}' doesn't say where its input goes", template.text;
                help: "write it as 'python3 mine.py -i {{input}} -o {{output}} -p {{p}}', or as './mine {{p}} < {{input}}'");
        }
        Ok(template)
    }

    pub fn has(&self, placeholder: Placeholder) -> bool {
        self.line.has(placeholder)
    }

    /// Refuses a command that is to run at several counts of workers, and can't tell them apart.
    /// `other_remedy` is what the user can do instead of adding `{p}`.
    pub fn check_counts(&self, counts: &[usize], other_remedy: &str) -> Result<()> {
        if !self.has(Placeholder::P) && !counts.iter().all_equal() {
            refuse!("--command '{}' has no {{p}}, so it would do the same at each count of -p", self.text;
                help: "pass the count, as in './life -p {{p}}' or 'OMP_NUM_THREADS={{p}} ./life'; {other_remedy}");
        }
        Ok(())
    }

    /// A short name for the program: the first file here that the command names, or else its first word.
    pub fn short_name(&self) -> String {
        let paths: Vec<&Path> = self.line.words.iter().map(|word| Path::new(&word.text)).collect();
        // An interpreter such as `venv/bin/python` tells less than the script that follows it.
        let script = paths[1..].iter().find(|path| path.is_file());
        let is_interpreted = paths[0].components().count() == 1 || paths[0].is_symlink();
        let program = match script {
            Some(script) if is_interpreted => script,
            _ => paths[0],
        };
        path_name(program.file_name().map_or(program, Path::new))
    }

    /// The same command for one student's program, whose absolute `path` then stands for `{program}`.
    pub fn for_program(&self, path: PathBuf) -> Template {
        Template { program: Some(path), ..self.clone() }
    }

    /// Copies the current folder for the runs of all the `templates`, but for the `inputs`.
    /// It returns a note on what didn't fit.
    pub fn copy_user_files(
        templates: &mut [&mut Template],
        inputs: &[PathBuf],
        workdir: &Workdir,
    ) -> Result<Option<String>> {
        // A student's program gets only what the command names. One's own may use all that is there, as
        // `java Life` uses a file without naming it.
        let is_for_class = templates.iter().all(|template| template.has(Placeholder::Program));
        let scope = if is_for_class { CopyScope::NamedOnly } else { CopyScope::AllThatFits };
        let named: Vec<&Path> = templates.iter().flat_map(|template| template.possible_paths()).collect();
        let user_files = Arc::new(UserFiles::copy(&named, scope, inputs, workdir)?);
        for template in templates {
            template.user_files = user_files.clone();
        }
        Ok(user_files.note())
    }

    /// The words and parts of words that might be paths, as `./wrap.sh` and `a/b` in `sh -c './wrap.sh --x=a/b'`.
    fn possible_paths(&self) -> Vec<&Path> {
        let is_separator = |character: char| character.is_whitespace() || "=:,;&|<>()'\"".contains(character);
        let mut paths = Vec::new();
        for word in self.line.all_words() {
            paths.extend(word.text.split(is_separator).map(Path::new));
            paths.push(Path::new(&word.text));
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
    pub fn run(
        &self,
        task: &Task,
        timeout: Duration,
        workdir: &Workdir,
        sampling: Sampling,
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
        if self.line.reads_standard_input {
            command.stdin(File::open(&folder.input).map_err(cant_prepare)?);
        } else {
            command.stdin(Stdio::null());
        }
        if self.has(Placeholder::Output) {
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
        let starts_with_students_program = self.line.words[0].has(Placeholder::Program);
        let first_word = &self.line.words[0].text;
        match supervise(command, limits, sampling) {
            Err(error) if error.kind() == ErrorKind::Refused && starts_with_students_program => {
                let outcome = ProgramOutcome::Failed(format!("didn't start: {error}"));
                Ok(Supervision { outcome, timed_out: false, parallelism: Parallelism::None })
            }
            Err(error) if error.kind() == ErrorKind::Refused && is_bare_file_name(first_word) => {
                Err(error.with_help(format!("write ./{}, as in a shell", printable(first_word))))
            }
            result => result,
        }
    }

    /// Builds the command for one run in `folder`.
    fn command(&self, task: &Task, folder: &RunFolder) -> Command {
        let value_of = |placeholder| -> OsString {
            match placeholder {
                Placeholder::Input => folder.input.clone().into(),
                Placeholder::Output => folder.output.clone().into(),
                Placeholder::P => task.workers.to_string().into(),
                Placeholder::Generations => task.generations.to_string().into(),
                Placeholder::Rows => task.rows.to_string().into(),
                Placeholder::Cols => task.cols.to_string().into(),
                Placeholder::Program => self.program.clone().unwrap_or_default().into(),
            }
        };
        let mut command = Command::new(self.line.words[0].expand(&value_of));
        for word in &self.line.words[1..] {
            command.arg(word.expand(&value_of));
        }
        command.current_dir(folder.path()).env("PWD", folder.path());
        for (name, value) in &self.line.environment {
            command.env(name, value.expand(&value_of));
        }
        command
    }
}

/// Whether `word` names a file of the current folder, where no program is looked for.
fn is_bare_file_name(word: &str) -> bool {
    !word.contains('/') && Path::new(word).is_file()
}
