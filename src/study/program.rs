//! Runs a program under test: with no shell, in a process group of its own, against a time limit.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use nix::sys::signal::{Signal, killpg};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;

use super::workdir::Workdir;
use crate::error::{Error, Result, refuse};
use crate::wording::{self, printable};

/// Between asking a program to end and making it. A launcher such as `mpirun` needs the moment.
const GRACE: Duration = Duration::from_millis(300);

/// The value of `--command`.
#[derive(Clone)]
pub struct Template {
    pub text: String,
    words: Vec<String>,
}

/// What the placeholders stand for.
pub struct Task<'a> {
    pub input: &'a Path,
    pub output: &'a Path,
    pub workers: usize,
    pub generations: u64,
}

pub enum Outcome {
    /// With exit code 0, after this long.
    Finished(Duration),
    /// Completes "the program ...".
    Failed(String),
}

impl Template {
    pub fn parse(text: &str) -> Result<Template> {
        let words =
            shell_words::split(text).map_err(|error| Error::Refused(format!("--command: {error}")))?;
        let template = Template { text: printable(text), words };
        if !template.has("{input}") {
            refuse!(
                "--command doesn't say where its input goes\nhelp: write it as 'python3 mine.py -i {{input}} -o {{output}} -p {{p}}'"
            );
        }
        Ok(template)
    }

    pub fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// A program without `{output}` prints its result.
    pub fn run(&self, task: &Task, timeout: Duration, workdir: &Workdir) -> Result<Outcome> {
        let (workers, generations) = (task.workers.to_string(), task.generations.to_string());
        let values: [(&str, &OsStr); 4] = [
            ("{input}", task.input.as_ref()),
            ("{output}", task.output.as_ref()),
            ("{p}", workers.as_ref()),
            ("{generations}", generations.as_ref()),
        ];
        let words: Vec<OsString> = self.words.iter().map(|word| fill(word, &values)).collect();
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdout(Stdio::null());
        if !self.has("{output}") {
            command.stdout(
                File::create(task.output)
                    .map_err(|error| Error::writing(wording::path_name(task.output), error))?,
            );
        }
        run(command, timeout, workdir)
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

/// Nothing of the command's process group outlives this call.
pub fn run(mut command: Command, timeout: Duration, workdir: &Workdir) -> Result<Outcome> {
    let name = printable(&command.get_program().to_string_lossy());
    let failed = |error: io::Error| Error::Failed(format!("can't supervise {name}: {error}"));
    let mut log = tempfile::tempfile_in(workdir.path("")).map_err(failed)?;
    command.stdin(Stdio::null()).stderr(log.try_clone().map_err(failed)?).process_group(0);

    let start = Instant::now();
    let spawned = workdir.interrupts.guarded(|| {
        let child = command.spawn()?;
        let group = Pid::from_raw(child.id() as i32);
        let end = move || {
            let _ = killpg(group, Signal::SIGTERM);
            std::thread::sleep(GRACE);
            let _ = killpg(group, Signal::SIGKILL);
        };
        io::Result::Ok(((child, group), end))
    });
    let ((mut child, group), on_signal) =
        spawned.map_err(|error| Error::Refused(format!("can't run {name}: {error}")))?;

    // The child is not reaped yet, so that its number can't pass to another group before the kill.
    let (ended, has_ended) = mpsc::channel();
    let waiter = std::thread::Builder::new().spawn(move || {
        while waitid(Id::Pid(group), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT) == Err(nix::Error::EINTR) {}
        let _ = ended.send(start.elapsed());
    });
    let took = has_ended.recv_timeout(timeout);
    if took.is_err() {
        let _ = killpg(group, Signal::SIGTERM);
        let _ = has_ended.recv_timeout(GRACE);
    }
    let _ = killpg(group, Signal::SIGKILL);
    drop(on_signal);
    let status = child.wait().and_then(|status| waiter.map(|_| status)).map_err(failed)?;
    Ok(match took {
        Ok(took) if status.success() => Outcome::Finished(took),
        Ok(_) => Outcome::Failed(format!("{}{}", wording::ending(status), last_words(&mut log))),
        Err(_) => Outcome::Failed(format!("timed out after {} s", timeout.as_secs_f64())),
    })
}

/// The last lines of a program's standard error, to follow a sentence.
fn last_words(log: &mut File) -> String {
    let mut tail = Vec::new();
    let _ = log
        .seek(SeekFrom::End(-600))
        .or_else(|_| log.seek(SeekFrom::Start(0)))
        .and_then(|_| log.take(600).read_to_end(&mut tail));
    let tail = String::from_utf8_lossy(&tail);
    let lines: Vec<&str> = tail.lines().filter(|line| !line.trim().is_empty()).collect();
    lines[lines.len().saturating_sub(3)..].iter().map(|line| format!("\n  | {}", printable(line))).collect()
}
