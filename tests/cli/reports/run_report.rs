//! `--report` says what each worker did.

use serde_json::json;
use sim_test_support::Rng;

use crate::support::Sandbox;

#[test]
fn the_report_shows_even_bands_and_an_exchange_every_generation() {
    let sandbox = Sandbox::with_input(Rng::new(4).matrix(".oOxX", 3001, 70));
    for (depth, messages) in [(1, [100, 200, 100]), (5, [20, 40, 20])] {
        sandbox
            .sim(&format!("-i in -o out -p 3 -v --kernel scalar --halo-depth {depth} --report r"))
            .says(&["kernel scalar", "worker 2"])
            .ok();
        let report = sandbox.json("r");
        let each = |field: &str| [0, 1, 2].map(|worker| report["workers"][worker][field].as_u64().unwrap());
        assert_eq!(
            (each("rows"), each("first_row"), each("messages")),
            ([1001, 1000, 1000], [0, 1001, 2001], messages)
        );
        assert_eq!(
            json!([report["rows"], report["cols"], report["rule"], report["kernel"]]),
            json!([3001, 70, "ox", "scalar"])
        );
        assert!(report["seconds"]["step"].as_f64().unwrap() < report["seconds"]["total"].as_f64().unwrap());
    }
}

#[test]
fn a_lone_worker_on_a_torus_sends_no_messages() {
    let sandbox = Sandbox::with_input(Rng::new(4).matrix(".oOxX", 30, 70));
    for transport in ["shm", "pipe"] {
        sandbox.sim(&format!("-i in -o out --edges wrap --transport {transport} --report r")).ok();
        let worker = &sandbox.json("r")["workers"][0];
        assert_eq!([&worker["messages"], &worker["bytes_sent"]], [0, 0]);
    }
}
