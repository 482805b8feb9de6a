//! `sim scale`. Times are never asserted, only what is worked out from them.

mod experiments;
mod load;
mod settings;

use serde_json::Value;

use crate::support::json::each_item;

/// The median of the times of a `setting` that was run three times.
fn median_of_three(setting: &Value) -> f64 {
    let mut times = [0, 1, 2].map(|run| setting["runs"][run]["seconds"].as_f64().unwrap());
    times.sort_by(f64::total_cmp);
    times[1]
}

/// What `pick` takes from each setting of an `experiment`.
fn of_each_setting(experiment: &Value, pick: impl Fn(&Value) -> Value) -> Value {
    each_item(&experiment["settings"], pick)
}
