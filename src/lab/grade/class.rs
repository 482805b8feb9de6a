//! Assesses several programs at a time, on the pool of threads.

use std::sync::Mutex;

use sim_engine::pool;
use sim_model::Result;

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

/// Assesses `jobs` of the `programs` at a time, and calls `run_done` after each run of a program.
pub fn assess_all<'a>(
    trials: &'a Trials,
    programs: &[Template],
    jobs: usize,
    run_done: impl FnMut() + Send,
) -> ClassResults<'a> {
    let threads = jobs.min(programs.len()).max(1);
    sim_os::process::allow_descriptors(DESCRIPTORS_PER_JOB * threads);
    let run_done = Mutex::new(run_done);
    let tell_of_run = || run_done.lock().expect("no thread panics while it reports a run")();

    let mut assessments = Vec::new();
    assessments.resize_with(programs.len(), || None);
    let programs_and_results = programs.iter().zip(&mut assessments).collect();
    let no_scratch = &mut vec![(); threads];
    let outcome = pool::run_jobs(programs_and_results, no_scratch, |(program, result), ()| {
        *result = Some(trials.assess(program, &mut || tell_of_run())?);
        Ok(())
    });
    ClassResults { assessments, outcome }
}
