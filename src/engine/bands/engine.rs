//! The bands as an [`Engine`]: the workers read their rows, step them, and write them.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use sim_io::format::{self, Cells, Metadata, RegularRows, Source, Writer};
use sim_io::output::{Output, confirm_writes};
use sim_kernel::{CodeChoice, CompiledRule, Workload};
use sim_model::grid::{Grid, Rect};
use sim_model::{Error, ErrorKind, Result, refuse};
use sim_worker::band::{FileName, FileRows, FileStamp, LineFormat, TimeBlocking};
use sim_worker::protocol::{CountSchedule, Reply, Request};
use sim_worker::trace::Activity;

use super::partition::Partition;
use super::remote_output;
use super::workers::Workers;
use crate::compilation::Compilation;
use crate::engine::{Engine, Statistics, WriteRequest};
use crate::settings::Settings;

/// The most numbers in one reply to a step that counts populations.
const MOST_COUNTS_A_REPLY: u64 = 1 << 14;
/// Workers with smaller bands write sooner by taking turns at the file than by mapping it into memory.
const SMALLEST_MAPPED_BAND: usize = 1 << 20;

/// A bounded grid, of which each worker holds one band.
pub struct Bands {
    workers: Workers,
    rule: CompiledRule,
    compilation: Compilation,
    /// How many rows the kernels step in a generation. A narrow grid is folded, and then has fewer and longer ones.
    stepped_rows: f64,
    settings: Settings,
    area: Rect,
    states: usize,
    notes: Vec<String>,
}

/// A file whose rows all have one length, so that each worker can find its own.
pub struct RowFile<'a> {
    /// The name by which the user knows it.
    pub label: &'a str,
    pub file: &'a File,
    /// How workers on other machines find it. Without this, they are sent the open file.
    pub name: Option<FileName>,
    /// Where the first row starts.
    pub offset: u64,
    pub line_format: LineFormat,
}

impl RowFile<'_> {
    /// Where `row` starts, in a grid of so many `cols`.
    pub fn offset_of(&self, row: usize, cols: usize) -> u64 {
        self.offset + (row * self.line_format.line_len(cols)) as u64
    }

    /// The bytes that hold `rows`.
    pub fn bytes_of(&self, rows: &Range<usize>, cols: usize) -> Range<u64> {
        self.offset_of(rows.start, cols)..self.offset_of(rows.end, cols)
    }

    /// Writes `bytes` from the coordinator.
    pub fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        let cant_write = |cause| Error::writing(self.label, cause);
        self.file.write_all_at(bytes, offset).map_err(cant_write)?;
        // NFS may report a full disk only once, at the next close of any duplicate of the file. So we ask now.
        confirm_writes(self.file).map_err(cant_write)
    }
}

impl Bands {
    /// Starts the workers on a grid of dead cells that fills `area`.
    pub fn start(metadata: &Metadata, area: Rect, settings: &Settings) -> Result<Bands> {
        let transition = &metadata.rule.transition;
        let band_size = (area.rows / settings.workers, area.cols);
        let slices = TimeBlocking::likely_slices(settings.schedule, band_size, metadata.topology);
        let stepped_rows = area.rows as f64 / slices as f64;
        let workload = Workload {
            cols: area.cols * slices,
            // Even a grid that is only converted takes less memory in bit planes.
            row_updates: stepped_rows * settings.expected_generations.max(1) as f64,
            cores: settings.cores(),
            codes: CodeChoice::Any,
        };
        let (compilation, rule) = Compilation::start(transition, workload, settings)?;
        let partition = Partition::new(&rule, area.rows, area.cols, metadata.topology, settings)?;
        Ok(Bands {
            notes: partition.notes.clone(),
            workers: Workers::start(&rule, partition, settings)?,
            rule,
            compilation,
            stepped_rows,
            settings: settings.clone(),
            area,
            states: transition.states(),
        })
    }

    /// Whether the workers run on this machine, and so can be given open files. Others need a path.
    fn is_local(&self) -> bool {
        self.settings.launcher.is_local()
    }

    /// Changes to a faster form of the rule, if so many more `generations` make that worth it.
    fn prepare_for(&mut self, generations: u64) -> Result<()> {
        let row_updates = self.stepped_rows * generations as f64;
        // If the new bands wouldn't fit in memory, the old ones will do.
        if let Some(rule) = self.compilation.add_work(row_updates, &self.rule, &self.settings)?
            && let Ok(partition) = self.workers.partition().for_rule(&rule, &self.settings)
        {
            self.workers.recompile(&rule, partition, &self.settings)?;
            self.rule = rule;
        }
        Ok(())
    }

    /// Has each worker read its own rows. Returns false if any can't reach the file, or finds other text there.
    fn read_in_workers(&mut self, source: &Source, rows: RegularRows) -> Result<bool> {
        let mut name = None;
        if !self.is_local() {
            let path = source.path.canonicalize().unwrap_or_default();
            name = Some(FileName { path: path.into(), stamp: FileStamp::of(&source.file) });
        }
        let line_format = LineFormat { symbols: rows.symbols, line_end: rows.line_end };
        let file =
            RowFile { label: &source.name, file: &source.file, name, offset: rows.offset, line_format };
        self.offer_file("read", &file, &Request::Read)
    }

    /// Writes `header`, and has each worker write its own rows below it. Returns false if they can't, as when
    /// the output is a pipe.
    fn write_in_workers(
        &mut self,
        output: &mut Output,
        header: &[u8],
        line_format: &LineFormat,
        is_last: bool,
    ) -> Result<bool> {
        let Some((file, path)) = output.share(!self.is_local())? else { return Ok(false) };
        let file = RowFile {
            label: &output.name,
            file: &file,
            name: path.map(|path| FileName { path: path.into(), stamp: None }),
            offset: header.len() as u64,
            line_format: line_format.clone(),
        };
        if file.name.is_none() {
            if !header.is_empty() {
                file.write_at(header, 0)?;
            }
            return self.offer_file("write", &file, &|rows| Request::Write { rows, last: is_last });
        }
        // Workers on other machines leave some rows to us, so they must keep their bands.
        if !self.offer_file("write", &file, &|rows| Request::Write { rows, last: false })? {
            return Ok(false);
        }
        remote_output::write_shared_pages(&mut self.workers, &file, header)?;
        Ok(true)
    }

    /// Tells each worker where its rows lie in `file`, in the `request` to read or to write them. Returns
    /// false if any worker declines. `verb` is for error messages.
    fn offer_file(
        &mut self,
        verb: &str,
        file: &RowFile,
        request: &dyn Fn(FileRows) -> Request,
    ) -> Result<bool> {
        let partition = self.workers.partition().clone();
        let task = format!("{verb} {}", file.label);
        let sends_open_file = file.name.is_none();
        let is_large = partition.bands[0].len() * partition.cols >= SMALLEST_MAPPED_BAND;
        let is_contended = is_large && sends_open_file && partition.bands.len() > 1 && sim_os::cpus() > 1;

        self.workers.send_to_all(&|worker| {
            let band = &partition.bands[worker];
            let own_bytes = if sends_open_file {
                file.bytes_of(band, partition.cols)
            } else {
                remote_output::pages_of_band(file, &partition, band)
            };
            let rows = FileRows {
                name: file.name.clone(),
                offset: file.offset_of(band.start, partition.cols),
                own_bytes,
                line_format: file.line_format.clone(),
                is_contended,
                open_ended: band.end == partition.rows,
            };
            let mut descriptors = Vec::new();
            if sends_open_file {
                let cant_share = |cause| Error::from_io(ErrorKind::Failed, format!("can't {task}"), cause);
                descriptors.push(OwnedFd::from(file.file.try_clone().map_err(cant_share)?));
            }
            Ok((request(rows), descriptors))
        })?;
        let replies = self.workers.receive_from_all(&task, &mut |_| ())?;
        Ok(!replies.iter().any(|reply| matches!(reply, Reply::Declined)))
    }

    /// The grid's first row and first column that lie in `window`.
    fn corner_of(&self, window: Rect) -> (usize, usize) {
        assert!(window.intersection(self.area) == window, "a window must lie within a bounded grid");
        let row = window.origin.y - self.area.origin.y;
        let col = window.origin.x - self.area.origin.x;
        (row as usize, col as usize)
    }
}

impl Engine for Bands {
    fn name(&self) -> &'static str {
        "bands"
    }

    fn load(&mut self, cells: Cells, source: Option<&Source>, _elapsed: u64) -> Result<bool> {
        let Rect { rows, cols, .. } = self.area;
        if cells.size() != (rows, cols) {
            let name = source.map_or("it", |source| &source.name);
            refuse!("{name} is not a grid of {rows} x {cols}");
        }
        match (cells, source) {
            (Cells::Regular(rows), Some(source)) => self.read_in_workers(source, rows),
            (Cells::Regular(_), None) => Ok(false),
            (cells, _) => {
                let mut next_row = 0;
                cells.drain_rows(&mut |states| {
                    self.workers.put_rows(next_row, states)?;
                    next_row += states.len() / cols;
                    Ok(())
                })?;
                Ok(true)
            }
        }
    }

    fn advance(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        self.prepare_for(generations)?;
        self.workers.step(generations, None, progress)?;
        Ok(())
    }

    fn populations(&mut self) -> Result<Vec<u64>> {
        let only_now = CountSchedule { first: 0, every: 1 };
        self.workers.step(0, Some(only_now), &mut |_| ())
    }

    /// The workers count as they go, so one request serves thousands of counts.
    fn advance_counting(
        &mut self,
        generations: u64,
        schedule: CountSchedule,
        progress: &mut dyn FnMut(u64),
        counted: &mut dyn FnMut(u64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        self.prepare_for(generations)?;
        // This is a multiple of the interval, so that the same schedule fits every request.
        let longest_step = schedule.every.saturating_mul(MOST_COUNTS_A_REPLY / self.states as u64);
        let mut done = 0;
        while done < generations {
            let step = longest_step.min(generations - done);
            let counts = self.workers.step(step, Some(schedule), &mut |more| progress(done + more))?;
            for (index, populations) in counts.chunks(self.states).enumerate() {
                counted(done + schedule.first + index as u64 * schedule.every, populations)?;
            }
            done += step;
            progress(done);
        }
        Ok(())
    }

    fn bounds(&mut self) -> Result<Rect> {
        Ok(self.area)
    }

    fn read_window(&mut self, window: Rect) -> Result<Grid> {
        let mut grid = Grid::new(window.rows, window.cols)?;
        grid.origin = window.origin;
        self.copy_window(window, &mut grid.cells)?;
        Ok(grid)
    }

    fn copy_window(&mut self, window: Rect, cells: &mut [u8]) -> Result<()> {
        let (first_row, first_col) = self.corner_of(window);
        let cols = self.area.cols;
        let mut filled = 0;
        self.workers.get_rows(first_row..first_row + window.rows, &mut |rows| {
            for row in rows.chunks(cols) {
                cells[filled..filled + window.cols].copy_from_slice(&row[first_col..first_col + window.cols]);
                filled += window.cols;
            }
            Ok(())
        })
    }

    fn write_window(&mut self, window: Rect, cells: &[u8]) -> Result<()> {
        let (first_row, first_col) = self.corner_of(window);
        if window.cols == self.area.cols {
            return self.workers.put_rows(first_row, cells);
        }
        // Workers take only whole rows.
        let origin = self.area.origin.moved(0, first_row as i64);
        let mut whole_rows = self.read_window(Rect { origin, rows: window.rows, cols: self.area.cols })?;
        for row in 0..window.rows {
            let new_cells = &cells[row * window.cols..(row + 1) * window.cols];
            whole_rows.row_mut(row)[first_col..first_col + window.cols].copy_from_slice(new_cells);
        }
        self.workers.put_rows(first_row, &whole_rows.cells)
    }

    /// The workers do as much of the writing as the format and the output allow.
    fn write(&mut self, output: &mut Output, request: &WriteRequest) -> Result<()> {
        let Rect { rows, cols, .. } = self.area;
        self.supervise(output)?;
        let Some(layout) = format::fixed_width(request.format, request.metadata, rows, cols) else {
            // The rows differ in length, as in RLE, so only we can tell where each of them goes.
            return output.write(|out| {
                let mut writer =
                    Writer::bounded(out, request.format, request.metadata, (rows, cols), request.elapsed)?;
                self.workers.get_rows(0..rows, &mut |states| {
                    for row in states.chunks(cols) {
                        writer.row(row)?;
                    }
                    io::Result::Ok(())
                })?;
                writer.finish()
            });
        };
        let line_format = LineFormat { symbols: layout.symbols, line_end: layout.line_end.into() };
        if output.is_gzip() {
            return output.write_packed(&layout.header, |out| {
                self.workers.get_gzip(&line_format, request.is_last, &mut |bytes| out.write_all(bytes))
            });
        }
        if self.write_in_workers(output, &layout.header, &line_format, request.is_last)? {
            return Ok(());
        }
        output.write(|out| {
            out.write_all(&layout.header)?;
            self.workers.get_text(0..rows, &line_format, &mut |text| out.write_all(text))
        })
    }

    fn supervise(&mut self, output: &mut Output) -> Result<()> {
        output.supervise(self.workers.health_check()?);
        Ok(())
    }

    fn trace_writes_as(&mut self, activity: Activity) -> Result<()> {
        self.workers.trace_writes_as(activity)
    }

    fn statistics(&mut self) -> Result<Statistics> {
        self.workers.statistics()
    }

    fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}
