//! The thread that computes generations. It is given jobs, and sends back reports.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use sim_engine::Simulation;
use sim_engine::analyze::{Automaton, ShipSpotter};
use sim_model::{Cancel, Error, ErrorKind, Result};

use crate::board::{Analysis, MOST_TURNS, Scene, Setup, Verdict};

/// The thread looks for a newer job this often.
const TIME_SLICE: Duration = Duration::from_millis(40);
/// A long job sends a scene this often, unless it would spend over a tenth of its time on them.
const SCENE_INTERVAL: Duration = Duration::from_millis(500);
const STEPPING_TIME_A_SCENE: u32 = 10;
/// The thread waits while so many reports are unread, so that scenes can't pile up.
const MOST_UNREAD_REPORTS: usize = 4;

/// The order to reach a generation. It replaces all earlier jobs.
pub struct Job {
    /// Generation 0, or the last edited one on the way to the target.
    pub start: Arc<Scene>,
    /// The latest generation that is known on the way from `start`.
    pub nearest: Arc<Scene>,
    pub target: u64,
}

/// What the thread has found. An edit may have outdated it meanwhile, so it names the start from which it follows.
pub enum Report {
    Progress { generation: u64 },
    Scene { start: Arc<Scene>, scene: Arc<Scene> },
    Verdict { start: Arc<Scene>, verdict: Verdict },
    Failure { target: u64, error: Error },
}

/// The main thread's end. Dropping it tells the thread to stop, and doesn't wait for that.
pub struct Stepper {
    jobs: Sender<Job>,
    reports: Receiver<Report>,
    cancel: Cancel,
}

impl Stepper {
    pub fn spawn(setup: Setup, last_generation: Option<u64>) -> Result<Stepper> {
        let (job_sender, job_receiver) = mpsc::channel();
        let (report_sender, report_receiver) = mpsc::sync_channel(MOST_UNREAD_REPORTS);
        let cancel = Cancel::new();
        let stepping = SteppingThread {
            setup,
            last_generation,
            cancel: cancel.clone(),
            jobs: job_receiver,
            reports: report_sender,
            newer_job: None,
            scene_due: Instant::now(),
        };
        thread::Builder::new()
            .spawn(move || stepping.run())
            .map_err(|cause| Error::from_io(ErrorKind::Failed, "can't start a thread", cause))?;
        Ok(Stepper { jobs: job_sender, reports: report_receiver, cancel })
    }

    pub fn give(&self, job: Job) {
        // If the thread has gone, `next_report` says so.
        let _ = self.jobs.send(job);
    }

    /// Waits for a report, for `wait` at most.
    pub fn next_report(&self, wait: Duration) -> Result<Option<Report>> {
        match self.reports.recv_timeout(wait) {
            Ok(report) => Ok(Some(report)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Error::failed("the thread that steps has ended")),
        }
    }
}

impl Drop for Stepper {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

struct SteppingThread {
    setup: Setup,
    last_generation: Option<u64>,
    cancel: Cancel,
    jobs: Receiver<Job>,
    reports: SyncSender<Report>,
    newer_job: Option<Job>,
    scene_due: Instant,
}

/// A simulation that is kept from job to job, as its engine learns while it works.
struct Run {
    simulation: Simulation,
    spotter: ShipSpotter,
    /// Its cells follow from this start.
    start: Arc<Scene>,
}

impl SteppingThread {
    fn run(mut self) {
        let Some(mut job) = self.next_job() else { return };
        let mut analysis = self.analyze(&job.start);
        let mut run = None;
        loop {
            if let Err(error) = self.reach(&job, &mut run, &mut analysis) {
                // A failed engine may have lost its cells. The next job starts a new one from a scene.
                run = None;
                self.report(Report::Failure { target: job.target, error });
            }
            for _ in 0..MOST_TURNS {
                if self.has_newer_job() || !analysis.is_behind(job.target) {
                    break;
                }
                self.follow(&mut analysis, &job, job.target);
            }

            let Some(next_job) = self.next_job() else { return };
            if !Arc::ptr_eq(&next_job.start, &job.start) {
                analysis = self.analyze(&next_job.start);
            }
            job = next_job;
        }
    }

    /// Waits for a job. Returns `None` when the viewer has ended.
    fn next_job(&mut self) -> Option<Job> {
        if !self.has_newer_job() {
            self.newer_job = Some(self.jobs.recv().ok()?);
            self.scene_due = Instant::now() + SCENE_INTERVAL;
        }
        self.newer_job.take()
    }

    fn has_newer_job(&mut self) -> bool {
        while let Ok(job) = self.jobs.try_recv() {
            self.newer_job = Some(job);
        }
        self.newer_job.is_some()
    }

    fn report(&self, report: Report) {
        // This fails only when the viewer has ended.
        let _ = self.reports.send(report);
    }

    fn analyze(&self, start: &Scene) -> Analysis {
        Analysis::new(&self.setup, start, self.last_generation, &self.cancel)
    }

    /// Gives the analysis a turn at catching up with `generation`.
    fn follow(&self, analysis: &mut Analysis, job: &Job, generation: u64) {
        analysis.follow(generation);
        if let Some(verdict) = analysis.verdict() {
            self.report(Report::Verdict { start: job.start.clone(), verdict: verdict.clone() });
        }
    }

    /// Steps until it has sent a scene of the job's target, or until there is a newer job.
    fn reach(&mut self, job: &Job, run: &mut Option<Run>, analysis: &mut Analysis) -> Result<()> {
        if job.nearest.generation() == job.target {
            return Ok(());
        }
        let ready = self.prepare(run.take(), job)?;
        let Run { simulation, spotter, .. } = run.insert(ready);
        let mut previous = job.nearest.clone();
        loop {
            simulation.step_for(job.target - simulation.generation(), TIME_SLICE)?;
            let generation = simulation.generation();
            let has_arrived = generation == job.target;
            let now = Instant::now();
            if has_arrived || (now >= self.scene_due && generation > previous.generation()) {
                self.follow(analysis, job, generation);
                previous = Arc::new(previous.later(simulation, analysis.fate_at(generation), spotter)?);
                self.report(Report::Scene { start: job.start.clone(), scene: previous.clone() });
                self.scene_due = Instant::now() + SCENE_INTERVAL.max(now.elapsed() * STEPPING_TIME_A_SCENE);
            }
            if has_arrived || self.has_newer_job() {
                return Ok(());
            }
            self.report(Report::Progress { generation });
        }
    }

    /// A run that is on the way to the job's target, and no further from it than the nearest scene.
    fn prepare(&self, run: Option<Run>, job: &Job) -> Result<Run> {
        let Some(mut run) = run else {
            let simulation = self.setup.simulation_at(&job.nearest, &self.cancel)?;
            let spotter = ShipSpotter::new(Automaton::of(&simulation));
            return Ok(Run { simulation, spotter, start: job.start.clone() });
        };
        let on_the_way = job.nearest.generation()..=job.target;
        if !Arc::ptr_eq(&run.start, &job.start) || !on_the_way.contains(&run.simulation.generation()) {
            run.simulation.restore(job.nearest.copy_checkpoint()?)?;
            run.start = job.start.clone();
        }
        Ok(run)
    }
}
