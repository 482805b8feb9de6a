//! The result is the rule's, however the work is shared out.

use std::collections::BTreeSet;
use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use sim_kernel::Isa;

use crate::support::oracle::{self, FIVE_BY_FIVE, LIFE, OX_RULE, RULES};
use crate::support::{Rng, SIM, Sandbox, assert_has, fixture, rows, run, seeded};

#[test]
fn ox_follows_its_table_in_all_165_pairs_on_every_kernel() {
    let start = fs::read_to_string(fixture("ox-all-pairs.txt")).unwrap();
    let cells = oracle::parse(&start);
    let places = (0..cells.len()).flat_map(|row| (0..cells[0].len()).map(move |col| (row, col)));
    let pairs: BTreeSet<_> =
        places.map(|(row, col)| (cells[row][col], OX_RULE.sums(&cells, row, col, false).0)).collect();
    assert_eq!(pairs.len(), 165);
    for isa in Isa::available() {
        assert_eq!(run(&start, &format!("-g 1 --kernel {}", isa.name())).ok(), OX_RULE.run(&start, 1, false));
    }
}

#[test]
fn the_default_is_100_generations_of_ox_and_50_twice_equal_100() {
    let start = fs::read_to_string(fixture("ox.txt")).unwrap();
    let sandbox = Sandbox::with_input(&start);
    let ran = sandbox.sim("-i in -o out -p 16").exits(0);
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("", ""));
    assert_eq!(sandbox.read("out"), OX_RULE.run(&start, 100, false));
    assert_eq!(
        sandbox.shell("cat in | $SIM -i - -o - -g 50 -t 3 | $SIM -i - -o - -g 50").ok(),
        sandbox.read("out")
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_way_of_sharing_the_work_equals_the_oracle(
        rule in select(&RULES[..]),
        rows in prop_oneof![1..5usize, 1..60usize],
        cols in prop_oneof![1..4usize, 15..18usize, 31..34usize, 62..67usize, 127..130usize, 511..514usize],
        wraps: bool,
        generations in 0..40u64,
        workers in prop_oneof![1..4usize, 1..20usize],
        transport in select(&["shm", "pipe"][..]),
        halo_depth in prop_oneof![Just(1usize), 1..12usize],
        isa in select(Isa::available().collect::<Vec<_>>()),
        schedule in select(&["blocked", "lockstep"][..]),
        seed: u64,
    ) {
        let start = Rng::new(seed).matrix(rule.symbols, rows, cols);
        let options = format!("{} --from matrix -p {workers} --transport {transport} --halo-depth {halo_depth} --schedule {schedule} --kernel {}", rule.options(generations, wraps), isa.name());
        prop_assert_eq!(run(&start, &options).ok(), rule.run(&start, generations, wraps));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn workers_that_read_and_write_their_own_rows_equal_the_oracle(
        rule in select(&RULES[..]),
        cols in prop_oneof![21..24usize, 62..67usize, 127..130usize, 511..514usize, 3000..3003usize],
        spare_rows in 0..20usize,
        line_end in select(&["\n", "\r\n"][..]),
        is_open_ended: bool,
        wraps: bool,
        generations in 0..12u64,
        workers in 1..9usize,
        transport in select(&["shm", "pipe"][..]),
        schedule in select(&["blocked", "lockstep"][..]),
        output in select(&["out", "out", "out.gz"][..]),
        seed: u64,
    ) {
        // A smaller file would be parsed by the coordinator.
        let start = Rng::new(seed).matrix(rule.symbols, (17 << 10) / cols + 1 + spare_rows, cols);
        let text = start.replace('\n', line_end);
        let sandbox = Sandbox::with_input(if is_open_ended { text.trim_end() } else { &text });
        let options = rule.options(generations, wraps);
        sandbox.sim(&format!("-i in -o {output} {options} -p {workers} --transport {transport} --schedule {schedule}")).ok();
        let written = sandbox.shell(&format!("gzip -cdf {output}")).ok();
        prop_assert!(written == rule.run(&start, generations, wraps));
    }
}

#[test]
fn rows_wider_than_a_pipe_or_a_ring_pass_on_both_transports() {
    let start = Rng::new(1).matrix(".oOxX", 3, 300_000);
    for wraps in [false, true] {
        let expected = OX_RULE.run(&start, 3, wraps);
        for options in ["-p 2 --transport pipe", "-p 3 --transport pipe", "-p 2", "-p 3"] {
            assert!(
                run(&start, &format!("{} {options}", OX_RULE.options(3, wraps))).ok() == expected,
                "{options}"
            );
        }
    }
}

#[test]
fn bands_large_enough_for_tiles_and_long_sweeps_equal_the_oracle() {
    for (rule, rows, cols, wraps) in
        [(OX_RULE, 650, 1_400, false), (LIFE, 64, 10_300, true), (FIVE_BY_FIVE, 200, 130, true)]
    {
        let start = Rng::new(2).matrix(rule.symbols, rows, cols);
        let (sandbox, expected) = (Sandbox::with_input(&start), rule.run(&start, 19, wraps));
        for options in ["-p 1", "-p 2", "-p 5 --transport pipe", "-p 2 --halo-depth 7"] {
            sandbox.sim(&format!("-i in -o out {} {options}", rule.options(19, wraps))).ok();
            assert!(sandbox.read("out") == expected, "{} {options}", rule.name);
        }
    }
}

#[test]
fn small_cases_that_other_simulators_got_wrong() {
    for (start, options, expected) in [
        ("000/000/000", "--rule B0/S -g 1", "111/111/111"),
        ("000/000/000", "--rule B0/S -g 2", "000/000/000"),
        ("0000/0110/0000", "--rule B2/S -g 1", "0110/0000/0110"),
        ("010/010/010", "-g 1", "000/111/000"),
        ("010/110/000", "-g 1", "110/110/000"),
        ("1000/1000/1000", "-g 1", "0000/1100/0000"),
        ("000/010/000", "--rule B1/SV -g 1", "010/101/010"),
        ("000/010/000", "--rule B1/SH -g 1", "110/101/011"),
    ] {
        assert_eq!(run(rows(start), options).ok(), rows(expected), "{start} {options}");
    }
}

#[test]
fn a_5x5_rule_on_12_rows_runs_6_of_12_workers_and_says_so() {
    let start = Rng::new(3).matrix(".oOxX", 12, 9);
    let sandbox = Sandbox::with_input(&start);
    let ran = sandbox.sim("-i in -o - -p 12 --rule cs3361-spring2026 --halo-depth 4 --report r");
    assert_eq!(
        ran.says(&["running 6 workers rather than 12", "halo depth lowered from 4 to 1"]).ok(),
        FIVE_BY_FIVE.run(&start, 100, false)
    );
    assert_eq!(sandbox.json("r")["workers"].as_array().unwrap().len(), 6);
    assert_eq!(sandbox.sim("-i in -o out -p 20 -q").exits(0).err, "");
}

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
            serde_json::json!([report["rows"], report["cols"], report["rule"], report["kernel"]]),
            serde_json::json!([3001, 70, "ox", "scalar"])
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

#[test]
fn users_text_cannot_steer_the_terminal_from_an_argument() {
    let sandbox = Sandbox::new();
    for bad in ["\u{1b}[31m", "\u{7}", "\u{202e}", "\u{9b}2J", "\r"] {
        for arguments in
            ["--X", "-p X", "X", "-i X -o out", "-i in -o out --to X", "-i in -o out --rule X", "watch --X"]
        {
            let ran: crate::support::Ran = sandbox
                .program(SIM, "")
                .args(arguments.split(' ').map(|word| word.replace('X', &format!("a{bad}b"))))
                .output()
                .unwrap()
                .into();
            let said = ran.exits(2).err;
            assert!(!said.contains(bad.chars().next().unwrap()), "{arguments}: {said:?}");
        }
    }
}

#[test]
fn bands_that_are_freed_as_they_are_written_lose_no_row() {
    // Each band is several huge pages, and a snapshot must leave it whole.
    let start = Rng::new(6).matrix(".oOxX", 7, 3001).repeat(500);
    let sandbox = Sandbox::with_input(&start);
    let streamed = sandbox.sim("-i in -o - -g 1").ok();
    for workers in [1, 2, 3] {
        sandbox.sim(&format!("-i in -o out -g 0 -p {workers}")).ok();
        assert!(sandbox.read("out") == start);
        sandbox.sim(&format!("-i in -o out -g 1 -p {workers} --snapshots steps{workers}")).ok();
        assert!(sandbox.read("out") == streamed);
    }
}

#[test]
fn auto_means_the_cpus_that_the_process_may_use() {
    let sandbox = Sandbox::with_input(Rng::new(5).matrix(".oOxX", 1024, 2));
    sandbox.sim("-i in -o out -p auto --report r").ok();
    assert_eq!(
        sandbox.json("r")["workers"].as_array().unwrap().len(),
        std::thread::available_parallelism().unwrap().get()
    );
}

#[test]
#[ignore = "slow"]
fn a_million_generations_on_a_tiny_torus_at_16_workers() {
    // A glider is back at its start after 4 * 17 generations, and a million is 60 more than a multiple.
    let start = run(rows("010/001/111"), "-g 0 --rows 17 --cols 17").ok();
    assert_eq!(run(&start, "-g 1000000 --edges wrap -p 16").ok(), LIFE.run(&start, 60, true));
}

#[test]
fn help_version_and_completions() {
    let sandbox = Sandbox::new();
    let help = sandbox.sim("").ok();
    assert_has(&help, &["sim -i IN -o OUT", "Examples:", "Parallelism:"]);
    assert!(help.lines().count() <= 80 && !help.contains("__"), "{help}");
    assert_eq!(sandbox.sim("--help").ok(), help);
    assert_eq!(sandbox.sim("--version").ok(), format!("sim {}\n", env!("CARGO_PKG_VERSION")));
    sandbox.sim("completions bash").exits(0).prints(&["--halo-depth"]);
}

#[test]
fn one_of_several_ranks_refuses_to_run_the_whole_job() {
    let sandbox = Sandbox::with_input("o\n");
    sandbox
        .shell("OMPI_COMM_WORLD_SIZE=4 OMPI_COMM_WORLD_RANK=0 $SIM -i in -o out")
        .refuses(&["one of 4 ranks", "--transport mpi"]);
    assert_eq!(sandbox.shell("PMI_SIZE=4 PMI_RANK=3 $SIM -i in -o out").exits(2).err, "");
    sandbox.shell("PMI_SIZE=4 PMI_RANK=3 $SIM check -i nowhere --actual in").refuses(&["nowhere"]);
    sandbox.shell("PMI_SIZE=4 PMI_RANK=2 $SIM check --bogus").refuses(&["--bogus"]);
    sandbox.shell("PMI_SIZE=4 PMI_RANK=0 $SIM scale --rows 9 --cols 9 -g 2 -p 2 --runs 1").ok();
    if !cfg!(feature = "mpi") {
        sandbox.sim("-i in -o out --transport mpi").refuses(&["--features mpi"]);
    }
    assert_eq!(sandbox.list(""), ["in"]);
}
