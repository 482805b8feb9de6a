//! Workers that hold one grid between them, and what the coordinator can ask of them all.

use std::ops::Range;
use std::path::Path;
use std::time::{Duration, Instant};

use sim_worker::kernel::Isa;
use sim_worker::protocol::{Order, Reply, Totals};
use sim_worker::rows::{Stamp, TextRows};
use sim_worker::table::Table;

use super::crew::Crew;
use super::launch;
use super::plan::{Plan, Settings};
use crate::error::{Error, Result};
use crate::format::RegularRows;
use crate::grid::Grid;
use crate::system::interrupts::Interrupts;

/// Rows travel to and from the coordinator in pieces of about this many cells.
const CARGO_CELLS: usize = 256 << 10;

pub struct Team {
    crew: Box<dyn Crew>,
    pub plan: Plan,
    /// Of the first worker's kernel.
    pub isa: Isa,
    pub method: String,
    /// How long all the workers have been busy at once.
    pub parallel_time: Duration,
}

impl Team {
    /// Starts the workers on bands of dead cells.
    pub fn start(table: &Table, plan: Plan, settings: Settings, interrupts: &Interrupts) -> Result<Team> {
        let crew = launch::crew(&plan, settings.transport, interrupts)?;
        let mut team =
            Team { crew, plan, isa: Isa::Scalar, method: String::new(), parallel_time: Duration::ZERO };
        let plan = team.plan.clone();
        let prepare =
            |worker| Order::Prepare { table: table.clone(), isa: settings.isa, shape: plan.shape(worker) };
        let replies = team.ask_all("start", prepare, &mut |_| ())?;
        if let Some(Reply::Prepared { isa, method }) = replies.into_iter().next() {
            (team.isa, team.method) = (isa, method);
        }
        Ok(team)
    }

    /// Starts over on another grid, with as many bands.
    pub fn reshape(&mut self, plan: Plan) -> Result<()> {
        self.ask_all("get memory for its band", |worker| Order::Reshape(plan.shape(worker)), &mut |_| ())?;
        self.plan = plan;
        Ok(())
    }

    /// Has each worker read its rows of the file at `path`. Returns false if any of them can't.
    pub fn read(
        &mut self,
        name: &str,
        path: &Path,
        stamp: Option<Stamp>,
        text: &RegularRows,
    ) -> Result<bool> {
        let rows = self.text_rows(path, text.offset, &text.symbols, &text.line_end);
        self.offer(&format!("read {name}"), |worker| Order::Read(TextRows { stamp, ..rows[worker].clone() }))
    }

    /// Has each worker write its rows into the file at `path`, the first of them at `offset`.
    /// Returns false if any of them can't reach it. Those that can, give up their band if it is the `last` time.
    pub fn write(
        &mut self,
        name: &str,
        path: &Path,
        offset: u64,
        symbols: &[u8],
        last: bool,
    ) -> Result<bool> {
        let rows = self.text_rows(path, offset, symbols, b"\n");
        self.offer(&format!("write {name}"), |worker| Order::Write { rows: rows[worker].clone(), last })
    }

    pub fn scatter(&mut self, grid: &Grid) -> Result<()> {
        let mut pieces = self.pieces();
        // Each worker gets one piece before any is waited for, so that they decode side by side.
        pieces.sort_by_key(|&(_, first, _)| first);
        for round in pieces.chunk_by(|a, b| a.1 == b.1) {
            for (worker, first, rows) in round.iter().cloned() {
                self.crew.send(
                    worker,
                    Order::Put { first },
                    &grid.cells[rows.start * grid.cols..rows.end * grid.cols],
                )?;
            }
            round.iter().try_for_each(|&(worker, ..)| {
                self.reply(worker, "take its rows", &mut Vec::new()).map(drop)
            })?;
        }
        Ok(())
    }

    /// Shows `visit` the whole grid from top to bottom, some whole rows at a time.
    pub fn stream(&mut self, mut visit: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        let mut cargo = Vec::new();
        for (worker, first, rows) in self.pieces() {
            self.crew.send(worker, Order::Get { first, count: rows.len() }, &[])?;
            self.reply(worker, "send its rows", &mut cargo)?;
            visit(&cargo)?;
        }
        Ok(())
    }

    /// Fills `grid`, which has the plan's size.
    pub fn gather(&mut self, grid: &mut Grid) -> Result<()> {
        grid.cells.clear();
        self.stream(|cells| {
            grid.cells.extend_from_slice(cells);
            Ok(())
        })
    }

    pub fn step(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        self.ask_all("step", |worker| Order::Step { generations, report_progress: worker == 0 }, progress)
            .map(drop)
    }

    pub fn totals(&mut self) -> Result<Vec<Totals>> {
        let replies = self.ask_all("report", |_| Order::Account, &mut |_| ())?;
        Ok(replies
            .into_iter()
            .filter_map(|reply| if let Reply::Account(totals) = reply { Some(totals) } else { None })
            .collect())
    }

    fn text_rows(&self, path: &Path, offset: u64, symbols: &[u8], line_end: &[u8]) -> Vec<TextRows> {
        let part = |band: &Range<usize>| TextRows {
            path: path.into(),
            offset: offset + (band.start * (self.plan.cols + line_end.len())) as u64,
            symbols: symbols.into(),
            line_end: line_end.into(),
            open_ended: band.end == self.plan.rows,
            stamp: None,
        };
        self.plan.bands.iter().map(part).collect()
    }

    /// Each piece's worker, its first row within that worker's band, and its rows within the grid.
    fn pieces(&self) -> Vec<(usize, usize, Range<usize>)> {
        let at_once = (CARGO_CELLS / self.plan.cols).max(1);
        let bands = self.plan.bands.iter().enumerate();
        bands
            .flat_map(|(worker, band)| {
                band.clone()
                    .step_by(at_once)
                    .map(move |row| (worker, row - band.start, row..band.end.min(row + at_once)))
            })
            .collect()
    }

    /// Returns false if any worker declines.
    fn offer(&mut self, task: &str, order: impl Fn(usize) -> Order) -> Result<bool> {
        Ok(!self.ask_all(task, order, &mut |_| ())?.iter().any(|reply| matches!(reply, Reply::Declined)))
    }

    /// `task` completes "worker 3 can't ...".
    fn ask_all(
        &mut self,
        task: &str,
        order: impl Fn(usize) -> Order,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<Reply>> {
        let (workers, start) = (0..self.plan.bands.len(), Instant::now());
        workers.clone().try_for_each(|worker| self.crew.send(worker, order(worker), &[]))?;
        // Every reply is taken before any is judged, which leaves no message in flight.
        let replies: Vec<Reply> = workers
            .map(|worker| self.crew.receive(worker, &mut Vec::new(), progress))
            .collect::<Result<_>>()?;
        self.parallel_time += start.elapsed();
        replies.into_iter().enumerate().map(|(worker, reply)| judge(worker, task, reply)).collect()
    }

    fn reply(&mut self, worker: usize, task: &str, cargo: &mut Vec<u8>) -> Result<Reply> {
        judge(worker, task, self.crew.receive(worker, cargo, &mut |_| ())?)
    }
}

fn judge(worker: usize, task: &str, reply: Reply) -> Result<Reply> {
    match reply {
        Reply::Failed(cause) => Err(Error::Failed(format!("worker {worker} can't {task}: {cause}"))),
        reply => Ok(reply),
    }
}
