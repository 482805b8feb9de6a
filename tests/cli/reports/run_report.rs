//! `--report` says what each worker did.

use serde_json::json;

use crate::support::Sandbox;
use crate::support::json::each_item;

#[test]
fn the_report_shows_even_bands_and_an_exchange_every_generation() {
    let sandbox = Sandbox::with_ox_grid(3001, 70);
    // The middle worker has two neighbours, so it sends twice as many messages.
    for (depth, messages) in [(1, [100, 200, 100]), (5, [20, 40, 20])] {
        let ran =
            sandbox.sim(&format!("-i in -o out -p 3 -v --kernel scalar --halo-depth {depth} --report r"));
        ran.says(&["kernel scalar", "worker 2"]).ok();
        let report = sandbox.json("r");
        let of_each_worker = |field: &str| each_item(&report["workers"], |worker| worker[field].clone());
        assert_eq!(of_each_worker("rows"), json!([1001, 1000, 1000]));
        assert_eq!(of_each_worker("first_row"), json!([0, 1001, 2001]));
        assert_eq!(of_each_worker("messages"), json!(messages));
        assert_eq!(report["rows"], 3001);
        assert_eq!(report["cols"], 70);
        assert_eq!(report["rule"], "ox");
        assert_eq!(report["kernel"], "scalar");
        assert!(report["seconds"]["step"].as_f64().unwrap() < report["seconds"]["total"].as_f64().unwrap());
    }
}

#[test]
fn a_lone_worker_on_a_torus_sends_no_messages() {
    let sandbox = Sandbox::with_ox_grid(30, 70);
    for transport in ["shm", "pipe"] {
        sandbox.sim(&format!("-i in -o out --edges wrap --transport {transport} --report r")).ok();
        let worker = &sandbox.json("r")["workers"][0];
        assert_eq!(worker["messages"], 0);
        assert_eq!(worker["bytes_sent"], 0);
    }
}
