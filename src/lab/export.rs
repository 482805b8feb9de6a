//! The files that options such as `--csv`, `--json` and `--markdown` ask for.
//!
//! A command opens them before its work, so that a bad path is refused at once, and fills them afterwards:
//!
//! ```text
//! let mut exports = Exports::default();
//! exports.open(&mut outputs, &arguments.csv, |rows, out| Table::of(rows, Row::cells).write_csv(out))?;
//! exports.open(&mut outputs, &arguments.json, write_json)?;
//! let rows = do_the_work()?;
//! exports.publish(&rows, || print_for_people(&rows))?;
//! ```

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;
use sim_io::output::{Finished, Output, Outputs, publish_all, publish_or_salvage};
use sim_model::Result;

/// A function that writes a command's results, of type `R`, in one format.
pub type WriteResults<R> = fn(&R, &mut dyn Write) -> io::Result<()>;

/// Writes `results` as indented JSON, with a final newline.
pub fn write_json<R: Serialize + ?Sized>(results: &R, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, results)?;
    writeln!(out)
}

/// The open files that wait for a command's results, of type `R`.
pub struct Exports<R: ?Sized> {
    files: Vec<ExportFile<R>>,
}

/// One open file, and the function that will fill it.
struct ExportFile<R: ?Sized> {
    output: Output,
    write: WriteResults<R>,
}

impl<R: ?Sized> Default for Exports<R> {
    fn default() -> Self {
        Exports { files: Vec::new() }
    }
}

impl<R: ?Sized> Exports<R> {
    /// Opens the file at `path`, if the user gave one. Later, `write` fills it.
    pub fn open(
        &mut self,
        outputs: &mut Outputs,
        path: &Option<PathBuf>,
        write: WriteResults<R>,
    ) -> Result<()> {
        if let Some(output) = outputs.create_optional(path)? {
            self.files.push(ExportFile { output, write });
        }
        Ok(())
    }

    /// Whether the user asked for no file at all.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether one of the files is standard output, as with `--csv -`. Nothing else may be printed there
    /// then.
    pub fn takes_stdout(&self) -> bool {
        self.files.iter().any(|file| file.output.is_stdout())
    }

    /// Fills the files, and stops at the first failure. They replace nothing until they go to
    /// [`publish_all`].
    pub fn finish(self, results: &R) -> Result<Vec<Finished>> {
        let mut finished = Vec::new();
        for ExportFile { output, write } in self.files {
            finished.push(output.finish_with(|out| write(results, out))?);
        }
        Ok(finished)
    }

    /// Fills the files, calls `print` unless one of them is standard output, and puts them in their places.
    /// After any failure, none of them appears.
    pub fn publish(self, results: &R, print: impl FnOnce() -> Result<()>) -> Result<()> {
        let may_print = !self.takes_stdout();
        let finished = self.finish(results)?;
        if may_print {
            print()?;
        }
        publish_all(finished)
    }

    /// As [`Exports::publish`], for results that took long to get. It works after Ctrl-C too. After a failure
    /// no older file is replaced, but the files that are whole and replace none still appear.
    pub fn publish_or_salvage(self, results: &R, print: impl FnOnce() -> Result<()>) -> Result<()> {
        let may_print = !self.takes_stdout();
        let mut finished = Vec::new();
        for ExportFile { output, write } in self.files {
            finished.push(output.despite_cancel().finish_with(|out| write(results, out)));
        }
        let printed = if may_print { print() } else { Ok(()) };
        publish_or_salvage(finished, printed)
    }
}
