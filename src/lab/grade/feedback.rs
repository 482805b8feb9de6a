//! A text file for each program's author, with the smallest failing input beside it.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use sim_io::output::{Output, Outputs};
use sim_model::wording::{path_name, printable};
use sim_model::{Cancel, Error, ErrorKind, Result};

use crate::check::Assessment;
use crate::program::Parallelism;

pub struct Feedback {
    report: PathBuf,
    input: PathBuf,
    cancel: Cancel,
}

impl Feedback {
    /// One in `folder` for each of `programs`, whose paths are absolute. Refuses a file that `outputs` protects.
    pub fn prepare(
        folder: &Path,
        programs: &[PathBuf],
        outputs: &mut Outputs,
        cancel: &Cancel,
    ) -> Result<Vec<Feedback>> {
        fs::create_dir_all(folder).map_err(|error| {
            Error::from_io(
                ErrorKind::Refused,
                format_args!("can't make the folder {}", path_name(folder)),
                error,
            )
        })?;
        let prepare = |name: String| {
            let [report, input] =
                ["txt", "input"].map(|extension| folder.join(format!("{name}.{extension}")));
            // They are dropped for now, as a large class would use up the open files.
            outputs.create(&report).and_then(|_| outputs.create(&input))?;
            Ok(Feedback { report, input, cancel: cancel.clone() })
        };
        names(programs).into_iter().map(prepare).collect()
    }

    /// Works after a cancel too.
    pub fn write(&self, program: &Path, assessment: &Assessment) -> Result<()> {
        let create = |path| Output::create(path, &self.cancel).map(Output::despite_cancel);
        let failing = assessment.failing_input();
        match failing {
            Some((input, _)) => {
                create(&self.input)?.save(|out| io::copy(&mut fs::File::open(input)?, out).map(drop))?
            }
            // One from an earlier grading would pass for this one's.
            None => _ = fs::remove_file(&self.input),
        }
        let kept_as = failing.and(self.input.file_name()).map(|name| path_name(name.as_ref()));
        let mut text = format!("{}\n\n", path_name(program));
        text += match assessment.parallelism {
            Parallelism::Processes => "At the highest -p, several processes were seen at work.\n",
            Parallelism::Threads => {
                "At the highest -p, threads were seen, but never several processes at work.\n"
            }
            Parallelism::None => {
                "At the highest -p, neither threads nor several processes were seen at work.\n"
            }
        };
        if let Some(seconds) = assessment.seconds[0] {
            let speedup =
                assessment.speedup().map(|speedup| format!("; the speed-up at the highest was {speedup:.2}"));
            text += &format!(
                "The largest input took {seconds:.3} s at the lowest -p{}.\n",
                speedup.unwrap_or_default()
            );
        }
        text += &format!("\n{}", assessment.report(kept_as.as_deref()));
        create(&self.report)?.save(|out| out.write_all(text.as_bytes()))
    }
}

/// Each path from where the programs' folders part, as `ann-main.py` for `class/ann/main.py`. No two are
/// alike, even where letter case doesn't count.
fn names(programs: &[PathBuf]) -> Vec<String> {
    const LONGEST: usize = 200;
    let holds_all =
        |folder: &&Path| programs.iter().all(|program| program.starts_with(folder) && program != folder);
    let common = programs.first().and_then(|first| first.ancestors().find(holds_all)).unwrap_or("/".as_ref());
    let mut taken = HashSet::new();
    let name = |program: &PathBuf| {
        let parts = program.strip_prefix(common).unwrap_or(program).components();
        let parts = parts.filter(|part| matches!(part, Component::Normal(_)));
        let parts: Vec<String> = parts.map(|part| printable(&part.as_os_str().to_string_lossy())).collect();
        let mut base = parts.join("-");
        while base.len() > LONGEST {
            base.pop();
        }
        let (mut name, mut number) = (base.clone(), 1);
        while !taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{base}-{number}");
        }
        name
    };
    programs.iter().map(name).collect()
}
