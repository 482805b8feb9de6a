//! `sim scale`. Times are never asserted, only what is worked out from them.

mod experiments;
mod load;
mod settings;

use serde_json::Value;

fn median_of_three(setting: &Value) -> f64 {
    let times = [0, 1, 2].map(|run| setting["runs"][run]["seconds"].as_f64().unwrap());
    times.iter().sum::<f64>()
        - times.into_iter().fold(0.0, f64::max)
        - times.into_iter().fold(f64::MAX, f64::min)
}
