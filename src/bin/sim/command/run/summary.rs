//! What the main job says when it is done: one closing line, and with `-v` the details of its report.

use sim_engine::report::{Phases, Report, WorkerReport};
use sim_model::wording::count;

use crate::console::Console;

pub fn print(report: &Report, console: Console) {
    let Report { engine, kernel, method, transport, halo_depth, schedule, .. } = report;
    console.detail(format!(
        "engine {engine}, kernel {kernel} ({method}), transport {transport}, halo depth {halo_depth}, schedule {schedule}"
    ));
    for (number, worker) in report.workers.iter().enumerate() {
        console.detail(format!("worker {number}: {}", describe_worker(worker)));
    }
    let Phases { start, read, step, snapshots, write, total, .. } = report.seconds;
    console.detail(format!(
        "start {start:.4} s, read {read:.4} s, step {step:.4} s, snapshots {snapshots:.4} s, write {write:.4} s"
    ));

    let mut parts = vec![report.grid_and_rule(), count(report.generations, "generation")];
    if !report.workers.is_empty() {
        parts.push(count(report.workers.len(), "worker"));
    }
    parts.push(format!("{total:.3} s"));
    console.closing_line(parts.join(", "));
}

fn describe_worker(worker: &WorkerReport) -> String {
    let mut text = format!(
        "{} from row {}, computed {:.4} s, waited {:.4} s, sent {}",
        count(worker.rows, "row"),
        worker.first_row,
        worker.compute_seconds,
        worker.wait_seconds,
        count(worker.messages, "message"),
    );
    if worker.moves > 0 {
        let given = count(worker.rows_given, "row");
        text += &format!(", gave {given} and took {} in {}", worker.rows_taken, count(worker.moves, "move"));
    }
    if let Some(cpu) = worker.cpu {
        text += &format!(", on CPU {cpu}");
    }
    text
}
