//! A worker: it handles the coordinator's requests, one at a time.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::time::Duration;

use nix::poll::PollFlags;
use sim_kernel::{Isa, Kernel};
use sim_os::{Socket, Wakeups};

use crate::band::{Band, FileRows};
use crate::halo::Transport;
use crate::halo::pipe::{Link, Pipes};
use crate::halo::shm::Shm;
use crate::protocol::{self, Connection, Reply, Request, Totals};
use crate::step::{Heartbeat, Step};
use crate::trace::{self, Activity, Recorder};

/// A worker's end of its control channel.
pub trait Control: Read + Write {
    /// Those that came with the last request.
    fn descriptors(&mut self) -> Vec<OwnedFd>;
    /// Whether the coordinator has gone, in the middle of a request.
    fn is_closed(&self) -> bool;
}

impl Control for Socket {
    fn descriptors(&mut self) -> Vec<OwnedFd> {
        self.take_descriptors()
    }

    /// The coordinator sends nothing while it waits for a reply, so all there can be to read is the end.
    fn is_closed(&self) -> bool {
        sim_os::is_ready(self, PollFlags::POLLIN, Duration::ZERO).unwrap_or(true)
    }
}

/// Handles requests until the coordinator closes the channel.
pub fn serve(mut control: impl Control) -> io::Result<()> {
    let (mut worker, mut payload) = (Worker::default(), Vec::new());
    loop {
        let request = match protocol::receive(&mut control, &mut payload) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            request => request?,
        };
        if let Request::Put { first } = request {
            worker.put(first, &payload);
            continue;
        }
        let reports_progress = matches!(request, Request::Step { report_progress: true, .. });
        let reply = worker.handle(request, control.descriptors(), &mut payload, &mut |done| match () {
            () if control.is_closed() => Err(io::ErrorKind::BrokenPipe.into()),
            () if reports_progress => protocol::send(&mut control, &Reply::Progress(done), &[]),
            () => Ok(()),
        });
        match reply {
            // A worker whose neighbour has gone waits to be ended, so that it isn't blamed.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return io::copy(&mut control, &mut io::sink()).map(drop);
            }
            reply => protocol::send(&mut control, &reply?, &payload)?,
        }
    }
}

pub struct Worker {
    /// `None` for a worker that is alone.
    transport: Option<Box<dyn Transport + Send>>,
    kernel: Option<Kernel>,
    band: Option<Band>,
    gzip_member: Vec<u8>,
    totals: Totals,
    started: Duration,
    recorder: Recorder,
    /// What giving its rows out is traced as.
    output: Activity,
}

impl Default for Worker {
    fn default() -> Worker {
        let (transport, kernel, band, gzip_member, totals, recorder) = Default::default();
        Worker {
            transport,
            kernel,
            band,
            gzip_member,
            totals,
            started: trace::now(),
            recorder,
            output: Activity::Write,
        }
    }
}

impl Worker {
    /// Carries out a `Put`.
    pub fn put(&mut self, first: usize, states: &[u8]) {
        let start = trace::now();
        self.kernel
            .iter()
            .zip(&mut self.band)
            .for_each(|(kernel, band)| band.set_states(kernel, first, states));
        self.recorder.record(Activity::Read, start, trace::now());
    }

    /// Carries out any other request. `payload` holds the request's rows before, and the reply's after.
    ///
    /// It fails only in a step. The worker must then end, as its neighbours would wait for ever.
    pub fn handle(
        &mut self,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &mut Vec<u8>,
        heartbeat: &mut Heartbeat,
    ) -> io::Result<Reply> {
        let (is_step, is_get) = (
            matches!(request, Request::Step { .. }),
            matches!(request, Request::Get { .. } | Request::GetGzip(_)),
        );
        let span = match request {
            Request::Prepare { .. } => Some((Activity::Start, self.started)),
            Request::Read(_) | Request::Reshape(_) => Some((Activity::Read, trace::now())),
            Request::Write { .. } | Request::Get { .. } | Request::Gzip { .. } => {
                Some((self.output, trace::now()))
            }
            _ => None,
        };
        let reply = self.attempt(request, descriptors, payload, heartbeat);
        if let Some((activity, start)) = span {
            self.recorder.record(activity, start, trace::now());
        }
        if !is_get {
            payload.clear();
        }
        if is_step { reply } else { Ok(reply.unwrap_or_else(|error| Reply::Failed(error.to_string()))) }
    }

    fn attempt(
        &mut self,
        request: Request,
        descriptors: Vec<OwnedFd>,
        payload: &mut Vec<u8>,
        heartbeat: &mut Heartbeat,
    ) -> io::Result<Reply> {
        match (request, &self.kernel, &mut self.band) {
            (Request::Prepare { transition, isa, shape, connection, cpu, most_spans }, ..) => {
                // Pinning comes first, so that the band's memory is near its CPU.
                cpu.map_or(Ok(()), sim_os::pin)?;
                (self.totals.cpu, self.recorder) = (cpu, Recorder::new(most_spans));
                let isa = isa.unwrap_or_else(Isa::fastest);
                let kernel = Kernel::new(transition, isa)
                    .ok_or_else(|| io::Error::other(format!("its CPU lacks {}", isa.name())))?;
                let reply = Reply::Prepared { isa: kernel.isa(), method: kernel.method().to_owned() };
                self.transport = connect(connection, descriptors)?;
                (self.band, self.kernel) = (Some(Band::new(&kernel, shape)?), Some(kernel));
                return Ok(reply);
            }
            (Request::Statistics, ..) => {
                return Ok(Reply::Statistics(Totals { spans: self.recorder.spans.clone(), ..self.totals }));
            }
            (Request::Clock, ..) => return Ok(Reply::Clock(trace::now())),
            (Request::Label(activity), ..) => self.output = activity,
            (Request::Reshape(shape), Some(kernel), band) => {
                // The old band goes first, so that the two never take memory together.
                *band = None;
                *band = Some(Band::new(kernel, shape)?);
            }
            // Files borrow the payload's memory, which spares the page faults of a new buffer each time.
            (Request::Read(rows), Some(kernel), Some(band)) => match open(&rows, descriptors, false) {
                Some(file) if rows.read(&file, kernel, band, payload)? => {}
                _ => return Ok(Reply::Declined),
            },
            (Request::Write { rows, last }, Some(kernel), Some(band)) => {
                let Some(file) = open(&rows, descriptors, true) else { return Ok(Reply::Declined) };
                rows.write(file, kernel, band, payload, last)?;
                self.band.take_if(|_| last);
            }
            (Request::Get { first, count, spelling: None }, Some(kernel), Some(band)) => {
                payload.resize(count * band.cols(), 0);
                band.get_states(kernel, first, payload);
            }
            (Request::Get { first, count, spelling: Some(spelling) }, Some(kernel), Some(band)) => {
                payload.resize(count * spelling.line_len(band.cols()), 0);
                spelling.spell(kernel, band, first, payload);
            }
            (Request::Gzip { spelling, last }, Some(kernel), Some(band)) => {
                self.gzip_member = spelling.gzip(kernel, band, last)?;
                self.band.take_if(|_| last);
                return Ok(Reply::Gzipped(self.gzip_member.len()));
            }
            (Request::GetGzip(bytes), ..) => self.gzip_member[bytes].clone_into(payload),
            (Request::Step { generations, census, .. }, Some(kernel), Some(band)) => {
                let step =
                    Step::new(self.transport.as_deref_mut(), &mut self.totals, &mut self.recorder, heartbeat);
                return step.run(kernel, band, generations, census).map(Reply::Stepped);
            }
            _ => return Err(io::Error::other("it has no band")),
        }
        Ok(Reply::Done)
    }
}

fn connect(
    connection: Connection,
    descriptors: Vec<OwnedFd>,
) -> io::Result<Option<Box<dyn Transport + Send>>> {
    let mut descriptors = descriptors.into_iter();
    let mut next = || descriptors.next().ok_or_else(|| io::Error::other("a descriptor is missing"));
    Ok(Some(match connection {
        Connection::Alone => return Ok(None),
        Connection::Shm { place, policy } => {
            Box::new(Shm::join(&next()?, place, Wakeups::new(descriptors.collect())?, policy)?)
        }
        Connection::Pipes { policy } => {
            let mut link = || io::Result::Ok(Link { incoming: next()?, outgoing: next()? });
            Box::new(Pipes::new([link()?, link()?], policy))
        }
        #[cfg(feature = "mpi")]
        Connection::Mpi { workers } => Box::new(crate::halo::mpi::Mpi::new(workers)),
    }))
}

fn open(rows: &FileRows, mut descriptors: Vec<OwnedFd>, to_write: bool) -> Option<File> {
    rows.name.as_ref().map_or_else(|| descriptors.pop().map(File::from), |name| name.open(to_write))
}
