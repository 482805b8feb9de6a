//! `sim check`, and what it shares with `sim grade` and `sim scale`.

mod causes;
mod outputs;
mod planted_mistakes;
mod programs;
mod step_folders;
mod verdicts;
mod work_folder;

use sim_test_support::Rng;

use crate::support::{Ran, Sandbox};

fn start() -> String {
    Rng::new(1).matrix(".oOxX", 22, 31)
}

fn check(start: &str, actual: &str, options: &str) -> Ran {
    let sandbox = Sandbox::with_input(start);
    sandbox.write("actual", actual);
    sandbox.sim(&format!("check -i in --actual actual {options}"))
}
