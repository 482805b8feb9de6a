//! The verdicts of `sim analyze`: a printed line for each, and the rows of `--csv` and `--json`.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sim_engine::analyze::{Fate, GrowthKind};
use sim_io::format::Metadata;
use sim_io::output::{Finished, Output, Outputs};
use sim_lab::export::{Exports, write_json};
use sim_lab::table::{Table, TableCell, TableRow};
use sim_model::Result;
use sim_model::wording::path_name;

use crate::console::{self, Console};
use crate::status::Status;

/// What was found out about one file.
#[derive(Serialize, Deserialize)]
pub struct Verdict {
    pub fate: Fate,
    /// The fate in words. They tell more than its fields do.
    sentence: String,
    rule: String,
}

impl Verdict {
    pub fn new(fate: Fate, metadata: &Metadata) -> Verdict {
        Verdict { sentence: fate.to_string(), fate, rule: metadata.rule.name.clone() }
    }
}

/// The verdicts so far, and where they go.
pub struct Verdicts {
    stream: VerdictStream,
    exports: Exports<[VerdictRow]>,
    rows: Vec<VerdictRow>,
    /// That of the worst failure so far.
    pub status: Status,
}

/// Where the line with each verdict is printed.
#[derive(Clone, Copy)]
enum VerdictStream {
    /// The lines are the only result, so the command ends when their reader stops.
    Stdout,
    /// Files are written too, so the command goes on when the reader stops.
    StdoutIfRead,
    /// A file goes to standard output, so the lines make way for it.
    Stderr,
}

/// The verdict on one file. The fields are those of `--json`.
#[derive(Serialize)]
struct VerdictRow {
    file: String,
    #[serde(flatten)]
    fate: Fate,
    rule: String,
}

impl Verdicts {
    /// Opens the files of `--csv` and `--json`. `grid_output` is that of `-o`.
    pub fn open(
        outputs: &mut Outputs,
        csv: &Option<PathBuf>,
        json: &Option<PathBuf>,
        grid_output: Option<&Output>,
    ) -> Result<Verdicts> {
        let mut exports = Exports::<[VerdictRow]>::default();
        exports.open(outputs, csv, |rows, out| Table::of(rows, VerdictRow::cells).write_csv(out))?;
        exports.open(outputs, json, write_json)?;
        let stream = if grid_output.is_some_and(Output::is_stdout) || exports.takes_stdout() {
            VerdictStream::Stderr
        } else if grid_output.is_some() || !exports.is_empty() {
            VerdictStream::StdoutIfRead
        } else {
            VerdictStream::Stdout
        };
        Ok(Verdicts { stream, exports, rows: Vec::new(), status: Status::Done })
    }

    /// Whether the lines go to standard output.
    pub fn prints_to_stdout(&self) -> bool {
        !matches!(self.stream, VerdictStream::Stderr)
    }

    /// Prints the verdict on the file at `path`, and keeps its row.
    pub fn add(&mut self, path: &Path, verdict: Verdict, console: Console) -> Result<()> {
        let Verdict { fate, sentence, rule } = verdict;
        let line = format!("{}: {sentence}\n", path_name(path));
        match self.stream {
            VerdictStream::Stdout => console::print(line)?,
            VerdictStream::StdoutIfRead => console::print_if_read(line)?,
            VerdictStream::Stderr if console.quiet => {}
            VerdictStream::Stderr => console::to_stderr(&line),
        }
        self.rows.push(VerdictRow { file: path.to_string_lossy().into(), fate, rule });
        Ok(())
    }

    /// Records that a file has failed, with this `status`.
    pub fn add_failure(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Writes the rows, if there are any. The files have yet to be published.
    pub fn finish(self) -> Result<Vec<Finished>> {
        if self.rows.is_empty() { Ok(Vec::new()) } else { self.exports.finish(&self.rows) }
    }
}

impl VerdictRow {
    /// The row of `--csv`.
    fn cells(&self) -> TableRow {
        let Fate { outcome, generation, period, dx, dy, population, ships, growth, growth_kind, .. } =
            self.fate;
        vec![
            ("file", TableCell::text(&self.file)),
            ("outcome", TableCell::text(outcome.name())),
            ("generation", TableCell::count(generation as usize)),
            ("period", TableCell::count(period.map(|period| period as usize))),
            ("dx", TableCell::decimal(dx.map(|cells| cells as f64), 0)),
            ("dy", TableCell::decimal(dy.map(|cells| cells as f64), 0)),
            ("population", TableCell::large_count(population)),
            ("ships", TableCell::count(ships)),
            ("growth", TableCell::decimal(growth, 3)),
            ("rule", TableCell::text(&self.rule)),
            ("growth_kind", TableCell::text(growth_kind.map_or("", GrowthKind::name))),
        ]
    }
}
