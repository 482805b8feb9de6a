//! Assesses several programs at a time, on a pool of threads that take the next program from a shared
//! counter.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use sim_model::{Error, ErrorKind, Result};

use crate::check::{Assessment, Trials};
use crate::program::Template;

/// How many files one job may have open: a run's logs and pipes, and a few more while it starts.
const DESCRIPTORS_PER_JOB: usize = 12;

/// What has become of a class's programs.
pub struct ClassResults<'a> {
    /// The assessment of each program, or `None` if an error came before it was finished.
    pub assessments: Vec<Option<Assessment<'a>>>,
    /// The first error, which may be a cancel.
    pub outcome: Result<()>,
}

/// What a thread of the pool tells the main thread.
enum JobMessage<'a> {
    RunDone,
    ProgramDone { index: usize, assessment: Result<Assessment<'a>> },
}

/// Assesses `jobs` of the `programs` at a time, and tells `progress` how many runs are done.
pub fn assess_all<'a>(
    trials: &'a Trials,
    programs: &[Template],
    jobs: usize,
    progress: &mut dyn FnMut(u64),
) -> ClassResults<'a> {
    let jobs = jobs.min(programs.len());
    sim_os::process::allow_descriptors(DESCRIPTORS_PER_JOB * jobs);
    let mut results = ClassResults { assessments: programs.iter().map(|_| None).collect(), outcome: Ok(()) };
    let next_program = &AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();

    thread::scope(|scope| {
        for job in 0..jobs {
            let sender = sender.clone();
            let work = move || assess_until_none_is_left(trials, programs, next_program, &sender);
            // Fewer threads will do, as long as there is one.
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, work)
                && job == 0
            {
                results.outcome = Err(Error::from_io(ErrorKind::Failed, "can't start a thread", error));
                break;
            }
        }
        // The messages end when the last sender has gone, so this thread must not keep one.
        drop(sender);
        results.collect(receiver, progress);
    });
    results
}

/// The work of one thread. The main thread receives until all threads have ended, so sending can't fail.
fn assess_until_none_is_left<'a>(
    trials: &'a Trials,
    programs: &[Template],
    next_program: &AtomicUsize,
    sender: &Sender<JobMessage<'a>>,
) {
    loop {
        let index = next_program.fetch_add(1, Ordering::Relaxed);
        let Some(program) = programs.get(index) else { return };
        let assessment = trials.assess(program, &mut || {
            let _ = sender.send(JobMessage::RunDone);
        });
        if assessment.is_err() {
            // After an error, no thread starts another program.
            next_program.store(programs.len(), Ordering::Relaxed);
        }
        let _ = sender.send(JobMessage::ProgramDone { index, assessment });
    }
}

impl<'a> ClassResults<'a> {
    /// Takes in the threads' messages until all the threads have ended.
    fn collect(&mut self, messages: Receiver<JobMessage<'a>>, progress: &mut dyn FnMut(u64)) {
        let mut runs_done = 0;
        for message in messages {
            match message {
                JobMessage::RunDone => {
                    runs_done += 1;
                    progress(runs_done);
                }
                JobMessage::ProgramDone { index, assessment: Ok(assessment) } => {
                    self.assessments[index] = Some(assessment);
                }
                JobMessage::ProgramDone { assessment: Err(error), .. } => {
                    if self.outcome.is_ok() {
                        self.outcome = Err(error);
                    }
                }
            }
        }
    }
}
