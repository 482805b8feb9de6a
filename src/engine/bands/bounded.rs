//! A bounded grid. It lives in the workers' bands from start to end, and only passes through here.

use sim_io::format::{self, Cells, Format, Metadata, Source, Writer};
use sim_io::output::Output;
use sim_model::grid::Grid;
use sim_model::{Result, refuse};
use sim_worker::band::{FileName, LineFormat, Stamp};
use sim_worker::protocol::CountSchedule;

use crate::bands::{Partition, RowsInFile, Settings, Workers};

pub struct Bounded {
    pub workers: Workers,
    /// Whether the workers can be given open files. Others need a path.
    is_local: bool,
    notes: Vec<String>,
}

impl Bounded {
    /// Starts the workers on dead cells.
    pub fn start(metadata: &Metadata, size: (usize, usize), settings: &Settings) -> Result<Bounded> {
        let transition = &metadata.rule.transition;
        let partition = Partition::new(transition, size, metadata.topology.as_bounded(), settings)?;
        let (notes, is_local) = (partition.notes.clone(), settings.launcher.is_local());
        Ok(Bounded { workers: Workers::start(transition, partition, settings)?, is_local, notes })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.workers.partition().rows, self.workers.partition().cols)
    }

    /// Returns false if the cells are still in the file, and the workers can't read them there.
    pub fn load(&mut self, source: Option<&Source>, cells: Cells) -> Result<bool> {
        let (rows, cols) = self.size();
        if cells.size() != (rows, cols) {
            refuse!("{} is not a grid of {rows} x {cols}", source.map_or("it", |source| &source.name));
        }
        let Cells::Regular(text) = cells else {
            let mut row = 0;
            cells.drain_rows(&mut |cells| {
                self.workers.put(row, cells)?;
                row += cells.len() / cols;
                Ok(())
            })?;
            return Ok(true);
        };
        let Some(Source { name: label, file, path }) = source else { return Ok(false) };
        let name = (!self.is_local).then(|| {
            let path = path.canonicalize().unwrap_or_default().into();
            FileName { path, stamp: Stamp::of(file) }
        });
        let spelling = LineFormat { symbols: text.symbols, line_end: text.line_end };
        self.workers.read(&RowsInFile { label, file, name, offset: text.offset, spelling })
    }

    pub fn grid(&mut self) -> Result<Grid> {
        let (rows, cols) = self.size();
        let mut grid = Grid::new(rows, cols)?;
        self.workers.gather(&mut grid).map(|()| grid)
    }

    pub fn populations(&mut self) -> Result<Vec<u64>> {
        self.workers.step_counting(0, Some(CountSchedule { first: 0, every: 1 }), &mut |_| ())
    }

    /// By the workers if they can, and else through the coordinator.
    pub fn write(
        &mut self,
        output: &mut Output,
        format: Format,
        metadata: &Metadata,
        generation: u64,
        last: bool,
    ) -> Result<()> {
        let (rows, cols) = self.size();
        output.supervise(self.workers.check()?);
        let Some(layout) = format::fixed_width(format, metadata, rows, cols) else {
            return output.write(|out| {
                let mut writer = Writer::bounded(out, format, metadata, (rows, cols), generation)?;
                self.workers.stream(|cells| cells.chunks(cols).try_for_each(|row| writer.row(row)))?;
                writer.finish()
            });
        };
        let (header, spelling) =
            (layout.header, LineFormat { symbols: layout.symbols, line_end: layout.line_end.into() });
        if output.is_gzip() {
            return output.write_packed(&header, |out| {
                self.workers.stream_gzip(&spelling, last, |packed| out.write_all(packed))
            });
        }
        if let Some((file, path)) = output.share(!self.is_local)? {
            let name = path.map(|path| FileName { path: path.into(), stamp: None });
            let offset = header.len() as u64;
            let rows =
                RowsInFile { label: &output.name, file: &file, name, offset, spelling: spelling.clone() };
            if self.workers.write(&header, &rows, last)? {
                return Ok(());
            }
        }
        output.write(|out| {
            out.write_all(&header)?;
            self.workers.stream_text(Some(&spelling), |text| out.write_all(text))
        })
    }

    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }
}
