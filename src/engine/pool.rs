//! A pool of threads that share a list of independent jobs, such as the plane's patches or a class's programs.
//!
//! This is the other classic way to share work, beside cutting a grid into bands. The jobs need nothing from
//! each other, but differ in length. So each thread takes the next job whenever it is free.

use std::sync::Mutex;
use std::thread;

use sim_model::{Error, Result};

/// The jobs that nobody has begun, and the first error.
struct Queue<Job> {
    jobs: std::vec::IntoIter<Job>,
    error: Option<Error>,
}

/// Calls `work` on each job, with one thread for each element of `scratch`, which must not be empty. The
/// caller's thread is one of them, so a pool of one starts no thread.
///
/// A thread's scratch value is its own, for memory that serves one job after another. A job that has a result
/// brings a place for it along. After an error no more jobs are begun, and the first error is returned.
pub fn run_jobs<Job: Send, Scratch: Send>(
    jobs: Vec<Job>,
    scratch: &mut [Scratch],
    work: impl Fn(Job, &mut Scratch) -> Result<()> + Sync,
) -> Result<()> {
    let (own_scratch, other_scratch) = scratch.split_first_mut().expect("a pool has at least one thread");
    if other_scratch.is_empty() || jobs.len() <= 1 {
        for job in jobs {
            work(job, own_scratch)?;
        }
        return Ok(());
    }

    let other_threads = other_scratch.len().min(jobs.len() - 1);
    let queue = Mutex::new(Queue { jobs: jobs.into_iter(), error: None });
    let take_jobs = |scratch: &mut Scratch| {
        while let Some(job) = next_job(&queue) {
            if let Err(error) = work(job, scratch) {
                queue.lock().expect(NOT_POISONED).error.get_or_insert(error);
            }
        }
    };
    thread::scope(|scope| {
        for scratch in &mut other_scratch[..other_threads] {
            // If the system has no more threads for us, those that we have do all the jobs.
            if thread::Builder::new().spawn_scoped(scope, || take_jobs(scratch)).is_err() {
                break;
            }
        }
        take_jobs(own_scratch);
    });
    match queue.into_inner().expect(NOT_POISONED).error {
        Some(error) => Err(error),
        None => Ok(()),
    }
}

const NOT_POISONED: &str = "nothing that can panic runs while the queue is locked";

fn next_job<Job>(queue: &Mutex<Queue<Job>>) -> Option<Job> {
    let mut queue = queue.lock().expect(NOT_POISONED);
    if queue.error.is_some() { None } else { queue.jobs.next() }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;

    #[test]
    fn every_job_is_done_once_and_all_threads_take_part() {
        let mut jobs_by_thread = vec![Vec::new(); 3];
        // No thread gets past its job until all three have one.
        let all_have_a_job = Barrier::new(3);
        let work = |job: usize, done: &mut Vec<usize>| {
            all_have_a_job.wait();
            done.push(job);
            Ok(())
        };
        run_jobs((0..12).collect(), &mut jobs_by_thread, work).unwrap();
        assert!(jobs_by_thread.iter().all(|done| done.len() == 4));
        let mut all = jobs_by_thread.concat();
        all.sort();
        assert_eq!(all, (0..12).collect::<Vec<_>>());
    }

    #[test]
    fn no_job_is_begun_after_an_error() {
        for threads in [1, 4] {
            let mut begun = vec![0; threads];
            let fail = |_job: usize, begun: &mut usize| {
                *begun += 1;
                Err(Error::failed("out of paper"))
            };
            let error = run_jobs((0..100).collect(), &mut begun, fail).unwrap_err();
            assert_eq!(error.to_string(), "out of paper");
            assert!(begun.iter().all(|&jobs| jobs <= 1), "{begun:?}");
        }
    }
}
