//! Assesses several programs at a time.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use sim_model::{Error, ErrorKind, Result};

use crate::check::{Assessment, Trials};
use crate::program::Template;

/// A run has its logs and its pipes open, and a few more files while it starts.
const DESCRIPTORS_A_JOB: usize = 12;

enum News<'a> {
    Ran,
    Finished(usize, Result<Assessment<'a>>),
}

/// Assesses `jobs` of the `programs` at a time, and tells `progress` how many runs are done. After an error,
/// which may be a cancel, it returns that too, and `None` for the programs that weren't finished.
pub fn assess_all<'a>(
    trials: &'a Trials,
    programs: &[Template],
    jobs: usize,
    progress: &mut dyn FnMut(u64),
) -> (Vec<Option<Assessment<'a>>>, Result<()>) {
    sim_os::process::allow_descriptors(DESCRIPTORS_A_JOB * jobs.min(programs.len()));
    let (next, (sender, receiver)) = (&AtomicUsize::new(0), mpsc::channel());
    let (mut assessments, mut outcome) = (Vec::from_iter(programs.iter().map(|_| None)), Ok(()));
    std::thread::scope(|scope| {
        for job in 0..jobs.min(programs.len()) {
            let sender = sender.clone();
            let work = move || {
                let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
                for number in numbers.take_while(|&number| number < programs.len()) {
                    let assessment = trials.assess(&programs[number], &mut || _ = sender.send(News::Ran));
                    if assessment.is_err() {
                        next.store(programs.len(), Ordering::Relaxed);
                    }
                    let _ = sender.send(News::Finished(number, assessment));
                }
            };
            // Fewer threads will do, as long as there is one.
            if let (Err(error), 0) = (std::thread::Builder::new().spawn_scoped(scope, work), job) {
                outcome = Err(Error::from_io(ErrorKind::Failed, "can't start a thread", error));
                break;
            }
        }
        drop(sender);
        let mut runs = 0;
        for news in receiver {
            match news {
                News::Ran => {
                    runs += 1;
                    progress(runs);
                }
                News::Finished(number, Ok(assessment)) => assessments[number] = Some(assessment),
                News::Finished(_, Err(error)) if outcome.is_ok() => outcome = Err(error),
                News::Finished(..) => {}
            }
        }
    });
    (assessments, outcome)
}
