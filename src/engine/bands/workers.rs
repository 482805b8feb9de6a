//! Workers that hold one grid between them, and what the coordinator can ask of them all.

use std::fs::File;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::time::{Duration, Instant};

use sim_io::output::Check;
use sim_kernel::Isa;
use sim_model::grid::Grid;
use sim_model::transition::Transition;
use sim_model::{Error, ErrorKind, Result};
use sim_worker::band::{FileName, FileRows, LineFormat};
use sim_worker::protocol::{CountSchedule, Reply, Request, Totals};
use sim_worker::trace::{self, Activity};

use super::channel::ControlChannel;
use super::pages;
use super::partition::Partition;
use super::settings::Settings;

/// Rows travel to and from the coordinator in pieces of about this many cells.
const PAYLOAD_CELLS: usize = 128 << 10;
/// Bands with fewer cells are written sooner in turns than through mappings.
const SMALLEST_MAPPED: usize = 1 << 20;

/// A grid in a file whose rows all have one length, so that each worker can find its own.
pub struct RowsInFile<'a> {
    /// As the user knows it.
    pub label: &'a str,
    pub file: &'a File,
    /// For workers on other machines. Without it, they are sent the open file.
    pub name: Option<FileName>,
    /// Of the first row.
    pub offset: u64,
    pub spelling: LineFormat,
}

impl RowsInFile<'_> {
    fn offset_of(&self, row: usize, cols: usize) -> u64 {
        self.offset + (row * self.spelling.line_len(cols)) as u64
    }

    /// NFS may report a full disk only once, at the next close of any duplicate of the file. So we ask at once.
    fn write_at(&self, bytes: &[u8], offset: u64) -> Result<()> {
        let written =
            self.file.write_all_at(bytes, offset).and_then(|()| sim_io::output::confirm_writes(self.file));
        written.map_err(|error| Error::writing(self.label, error))
    }

    /// The bytes that the worker of `band` writes itself.
    fn own_bytes(&self, partition: &Partition, band: &Range<usize>) -> Range<u64> {
        let bytes = self.offset_of(band.start, partition.cols)..self.offset_of(band.end, partition.cols);
        match self.name {
            Some(_) => pages::whole_pages(bytes, self.offset_of(partition.rows, partition.cols)),
            None => bytes,
        }
    }
}

type Streamed<E> = std::result::Result<(), E>;

/// Who has done what.
#[derive(Clone)]
pub struct Statistics {
    pub partition: Partition,
    /// Of the first worker's kernel.
    pub isa: Isa,
    pub method: String,
    /// One for each band.
    pub totals: Vec<Totals>,
    /// How long all the workers have been busy at once.
    pub parallel_time: Duration,
}

pub struct Workers {
    /// `None` after a failure or a cancelled step, which leaves the bands at different generations.
    channel: Option<Box<dyn ControlChannel>>,
    statistics: Statistics,
    traces: bool,
    share_our_clock: bool,
}

impl Workers {
    /// Starts the workers on bands of dead cells.
    pub fn start(transition: &Transition, partition: Partition, settings: &Settings) -> Result<Workers> {
        let channel =
            settings.launcher.launch(partition.bands.len(), partition.message_len, &settings.cancel)?;
        let (isa, method, totals, parallel_time) = (Isa::Scalar, String::new(), Vec::new(), Duration::ZERO);
        let statistics = Statistics { partition: partition.clone(), isa, method, totals, parallel_time };
        let mut workers = Workers {
            channel: Some(channel),
            statistics,
            traces: settings.traces,
            share_our_clock: settings.launcher.is_local(),
        };
        for worker in 0..partition.bands.len() {
            let (connection, descriptors) = workers.on_channel(|channel| channel.connection(worker))?;
            let (transition, shape) = (transition.clone(), partition.shape(worker));
            let (isa, most_spans) = (settings.isa, settings.most_spans());
            let cpu = settings.cpus.iter().copied().cycle().nth(worker);
            let request = Request::Prepare { transition, isa, shape, connection, cpu, most_spans };
            workers.on_channel(|channel| channel.send(worker, request, descriptors, &[]))?;
        }
        if let Reply::Prepared { isa, method } = workers.all_replies("start", &mut |_| ())?.swap_remove(0) {
            (workers.statistics.isa, workers.statistics.method) = (isa, method);
        }
        Ok(workers)
    }

    pub fn partition(&self) -> &Partition {
        &self.statistics.partition
    }

    /// Fails once the run is cancelled or a worker has died.
    pub fn check(&mut self) -> Result<Check> {
        self.on_channel(|channel| Ok(channel.check()))
    }

    /// Starts over on another grid, with as many bands.
    pub fn reshape(&mut self, partition: Partition) -> Result<()> {
        self.ask_all("get memory for its band", |worker| Request::Reshape(partition.shape(worker)))?;
        self.statistics.partition = partition;
        Ok(())
    }

    /// Has each worker read its rows. Returns false if any can't reach the file, or finds other text there.
    pub fn read(&mut self, rows: &RowsInFile) -> Result<bool> {
        self.offer_file("read", rows, Request::Read)
    }

    /// Writes `header`, and has each worker write its rows below. Returns false if any can't reach the file.
    /// Workers on this machine give up their band if it is the `last` time.
    pub fn write(&mut self, header: &[u8], rows: &RowsInFile, last: bool) -> Result<bool> {
        if rows.name.is_none() {
            if !header.is_empty() {
                rows.write_at(header, 0)?;
            }
            return self.offer_file("write", rows, |rows| Request::Write { rows, last });
        }
        if !self.offer_file("write", rows, |rows| Request::Write { rows, last: false })? {
            return Ok(false);
        }
        let partition = self.partition().clone();
        let taken = Vec::from_iter(partition.bands.iter().map(|band| rows.own_bytes(&partition, band)));
        for page in pages::pages_left(&taken, rows.offset_of(partition.rows, partition.cols)) {
            let text = self.text_at(header, &rows.spelling, page.start as usize..page.end as usize)?;
            rows.write_at(&text, page.start)?;
        }
        Ok(true)
    }

    /// These `bytes` of the file that is `header` and then the grid.
    fn text_at(&mut self, header: &[u8], spelling: &LineFormat, bytes: Range<usize>) -> Result<Vec<u8>> {
        let line_len = spelling.line_len(self.partition().cols);
        let first_row = bytes.start.saturating_sub(header.len()) / line_len;
        let end_row = bytes.end.saturating_sub(header.len()).div_ceil(line_len);
        let (mut text, text_start) = match first_row {
            0 => (header.to_vec(), 0),
            _ => (Vec::new(), header.len() + first_row * line_len),
        };
        self.stream_rows(first_row..end_row, Some(spelling), |lines| {
            text.extend_from_slice(lines);
            Result::Ok(())
        })?;
        Ok(text[bytes.start - text_start..bytes.end - text_start].to_vec())
    }

    /// Sets whole rows of the grid, from row `first` on.
    pub fn put(&mut self, first: usize, mut cells: &[u8]) -> Result<()> {
        let (cols, mut row) = (self.partition().cols, first);
        while !cells.is_empty() {
            let (worker, first, count) = piece_at(self.partition(), row);
            let (piece, rest) = cells.split_at(cells.len().min(count * cols));
            self.on_channel(|channel| channel.send(worker, Request::Put { first }, Vec::new(), piece))?;
            (row, cells) = (row + count, rest);
        }
        Ok(())
    }

    /// Shows `visit` the whole grid from top to bottom, some whole rows at a time.
    pub fn stream<E: From<Error>>(&mut self, visit: impl FnMut(&[u8]) -> Streamed<E>) -> Streamed<E> {
        self.stream_text(None, visit)
    }

    /// As `stream`, with the rows spelled by the workers.
    pub fn stream_text<E: From<Error>>(
        &mut self,
        spelling: Option<&LineFormat>,
        visit: impl FnMut(&[u8]) -> Streamed<E>,
    ) -> Streamed<E> {
        self.stream_rows(0..self.partition().rows, spelling, visit)
    }

    fn stream_rows<E: From<Error>>(
        &mut self,
        rows: Range<usize>,
        spelling: Option<&LineFormat>,
        visit: impl FnMut(&[u8]) -> Streamed<E>,
    ) -> Streamed<E> {
        let (partition, mut row) = (self.partition().clone(), rows.start);
        let requests = std::iter::from_fn(|| {
            let (worker, first, count) = (row < rows.end).then(|| piece_at(&partition, row))?;
            let count = count.min(rows.end - row);
            row += count;
            Some((worker, Request::Get { first, count, spelling: spelling.cloned() }))
        });
        self.fetch(requests, visit)
    }

    /// Has all the workers pack their bands at once, and shows `visit` the gzip members in order.
    pub fn stream_gzip<E: From<Error>>(
        &mut self,
        spelling: &LineFormat,
        last: bool,
        visit: impl FnMut(&[u8]) -> Streamed<E>,
    ) -> Streamed<E> {
        let mut requests = Vec::new();
        let replies =
            self.ask_all("pack its rows", |_| Request::Gzip { spelling: spelling.clone(), last })?;
        for (worker, reply) in replies.into_iter().enumerate() {
            let Reply::Gzipped(len) = reply else { continue };
            let piece = |start: usize| (worker, Request::GetGzip(start..len.min(start + PAYLOAD_CELLS)));
            requests.extend((0..len).step_by(PAYLOAD_CELLS).map(piece));
        }
        self.fetch(requests, visit)
    }

    /// Shows `visit` the payload of each reply, while a worker prepares the next.
    fn fetch<E: From<Error>>(
        &mut self,
        requests: impl IntoIterator<Item = (usize, Request)>,
        mut visit: impl FnMut(&[u8]) -> Streamed<E>,
    ) -> Streamed<E> {
        let mut payload = Vec::new();
        for (worker, request) in requests {
            self.on_channel(|channel| channel.send(worker, request, Vec::new(), &[]))?;
            let visited = if payload.is_empty() { Ok(()) } else { visit(&payload) };
            let replied = self.reply(worker, "send its rows", &mut payload);
            visited.and_then(|()| Ok(replied?))?;
        }
        visit(&payload)
    }

    /// Fills `grid`, which has the partition's size.
    pub fn gather(&mut self, grid: &mut Grid) -> Result<()> {
        grid.cells.clear();
        self.stream(|cells| {
            grid.cells.extend_from_slice(cells);
            Ok(())
        })
    }

    /// Tells `progress` now and then how many of the generations are done.
    pub fn step(&mut self, generations: u64, progress: &mut dyn FnMut(u64)) -> Result<()> {
        self.step_counting(generations, None, progress).map(drop)
    }

    /// Returns the cells in each state, for each generation that `census` picks. Every worker counts its
    /// own band, and only the counts travel.
    pub fn step_counting(
        &mut self,
        generations: u64,
        census: Option<CountSchedule>,
        progress: &mut dyn FnMut(u64),
    ) -> Result<Vec<u64>> {
        self.send_all(|worker| {
            Ok((Request::Step { generations, report_progress: worker == 0, census }, Vec::new()))
        })?;
        let mut sums = Vec::new();
        for reply in self.all_replies("step", progress)? {
            let Reply::Stepped(counts) = reply else { continue };
            sums.resize(counts.len(), 0);
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        }
        Ok(sums)
    }

    /// Has the trace show what the workers write from now on as `activity`.
    pub fn label_output(&mut self, activity: Activity) -> Result<()> {
        if self.traces { self.ask_all("trace", |_| Request::Label(activity)).map(drop) } else { Ok(()) }
    }

    /// The spans in it are on this machine's clock.
    pub fn statistics(&mut self) -> Result<Statistics> {
        let mut statistics = self.statistics.clone();
        for (worker, reply) in self.ask_all("report", |_| Request::Statistics)?.into_iter().enumerate() {
            let Reply::Statistics(mut totals) = reply else { continue };
            if self.traces && !self.share_our_clock {
                let [ours, theirs] = self.same_moment(worker)?;
                for time in totals.spans.iter_mut().flat_map(|span| [&mut span.start, &mut span.end]) {
                    *time = (*time + ours).saturating_sub(theirs);
                }
            }
            statistics.totals.push(totals);
        }
        Ok(statistics)
    }

    /// One moment on our clock and on the worker's: the middle of the quickest of a few round trips.
    fn same_moment(&mut self, worker: usize) -> Result<[Duration; 2]> {
        let mut trips = Vec::new();
        for _ in 0..8 {
            let sent = trace::now();
            self.on_channel(|channel| channel.send(worker, Request::Clock, Vec::new(), &[]))?;
            if let Reply::Clock(theirs) = self.reply(worker, "tell the time", &mut Vec::new())? {
                let took = trace::now() - sent;
                trips.push((took, [sent + took / 2, theirs]));
            }
        }
        Ok(trips.into_iter().min().unwrap_or_default().1)
    }

    fn offer_file(
        &mut self,
        verb: &str,
        rows: &RowsInFile,
        request: impl Fn(FileRows) -> Request,
    ) -> Result<bool> {
        let (partition, task) = (self.partition().clone(), format!("{verb} {}", rows.label));
        let is_large = partition.bands[0].len() * partition.cols >= SMALLEST_MAPPED;
        let is_contended = is_large && rows.name.is_none() && partition.bands.len() > 1 && sim_os::cpus() > 1;
        self.send_all(|worker| {
            let band = &partition.bands[worker];
            let own_rows = FileRows {
                name: rows.name.clone(),
                offset: rows.offset_of(band.start, partition.cols),
                own_bytes: rows.own_bytes(&partition, band),
                spelling: rows.spelling.clone(),
                is_contended,
                open_ended: band.end == partition.rows,
            };
            let file = rows.name.is_none().then(|| rows.file.try_clone()).transpose();
            let file =
                file.map_err(|error| Error::from_io(ErrorKind::Failed, format_args!("can't {task}"), error))?;
            Ok((request(own_rows), file.into_iter().map(OwnedFd::from).collect()))
        })?;
        Ok(!self.all_replies(&task, &mut |_| ())?.iter().any(|reply| matches!(reply, Reply::Declined)))
    }

    fn ask_all(&mut self, task: &str, request: impl Fn(usize) -> Request) -> Result<Vec<Reply>> {
        self.send_all(|worker| Ok((request(worker), Vec::new())))?;
        self.all_replies(task, &mut |_| ())
    }

    fn send_all(&mut self, request: impl Fn(usize) -> Result<(Request, Vec<OwnedFd>)>) -> Result<()> {
        let (start, workers) = (Instant::now(), self.partition().bands.len());
        self.on_channel(|channel| {
            (0..workers).try_for_each(|worker| {
                let (request, descriptors) = request(worker)?;
                channel.send(worker, request, descriptors, &[])
            })
        })?;
        // A worker that is woken may take this process's CPU, so this is time at work too.
        self.statistics.parallel_time += start.elapsed();
        Ok(())
    }

    /// `task` completes "worker 3 can't ...".
    fn all_replies(&mut self, task: &str, progress: &mut dyn FnMut(u64)) -> Result<Vec<Reply>> {
        let (start, workers) = (Instant::now(), self.partition().bands.len());
        // Every reply is taken before any is judged, which leaves no message in flight.
        let replies: Vec<Reply> = self.on_channel(|channel| {
            (0..workers).map(|worker| channel.receive(worker, &mut Vec::new(), progress)).collect()
        })?;
        self.statistics.parallel_time += start.elapsed();
        replies.into_iter().enumerate().map(|(worker, reply)| judge(worker, task, reply)).collect()
    }

    fn reply(&mut self, worker: usize, task: &str, payload: &mut Vec<u8>) -> Result<Reply> {
        judge(worker, task, self.on_channel(|channel| channel.receive(worker, payload, &mut |_| ()))?)
    }

    /// An error on the channel ends the workers.
    fn on_channel<T>(&mut self, act: impl FnOnce(&mut dyn ControlChannel) -> Result<T>) -> Result<T> {
        let gone = || Error::failed("the simulation was cancelled or has failed, and its grid is gone");
        act(self.channel.as_deref_mut().ok_or_else(gone)?).inspect_err(|_| self.channel = None)
    }
}

/// The worker that owns `row`, the row's number within its band, and how many rows from there make a payload.
fn piece_at(Partition { bands, cols, .. }: &Partition, row: usize) -> (usize, usize, usize) {
    let worker = bands.partition_point(|band| band.end <= row);
    (worker, row - bands[worker].start, (PAYLOAD_CELLS / cols).clamp(1, bands[worker].end - row))
}

fn judge(worker: usize, task: &str, reply: Reply) -> Result<Reply> {
    match reply {
        Reply::Failed(cause) => Err(Error::failed(format_args!("worker {worker} can't {task}: {cause}"))),
        reply => Ok(reply),
    }
}
