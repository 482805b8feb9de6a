//! Keeping what can be kept of results that took long to get, when a part of the work has failed.

use sim_model::Result;

use super::writer::{Finished, publish_all};

/// Publishes `outputs`. If one of them or the `other_work` has failed, no older file is replaced, but the
/// outputs that replace none are still published. It returns the first error.
pub fn publish_or_salvage(outputs: Vec<Result<Finished>>, other_work: Result<()>) -> Result<()> {
    let mut first_error = other_work.err();
    let mut finished = Vec::new();
    for output in outputs {
        match output {
            Ok(output) => finished.push(output),
            Err(error) if first_error.is_none() => first_error = Some(error),
            Err(_) => {}
        }
    }
    let Some(error) = first_error else { return publish_all(finished) };
    finished.retain(is_a_new_file);
    let _ = publish_all(finished);
    Err(error)
}

fn is_a_new_file(output: &Finished) -> bool {
    match &output.draft {
        Some(draft) => !draft.destination.exists(),
        None => false,
    }
}
