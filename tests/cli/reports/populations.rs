//! `--populations` counts the cells of each state as the run goes.

use sim_test_support::Rng;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::{LIFE, OX_RULE};

use crate::support::Sandbox;

#[test]
fn populations_are_those_of_the_grid_at_0_every_k_and_the_end() {
    let start = Rng::new(1).matrix(".oOxX", 90, 140);
    let sandbox = Sandbox::with_input(&start);
    let mut grids = vec![start];
    (0..41).for_each(|_| grids.push(OX_RULE.run(grids.last().unwrap(), 1, Wrap)));
    let line = |generation: usize| {
        let counts = OX_RULE.symbols.chars().map(|symbol| grids[generation].matches(symbol).count());
        let (live, by_state): (usize, Vec<String>) =
            (counts.clone().skip(1).sum(), counts.map(|n| n.to_string()).collect());
        format!("{generation},{live},{}\n", by_state.join(","))
    };
    for (every, options) in
        [(1, "-p 1"), (1, "-p 3"), (3, "-p 2 --halo-depth 4"), (20, "-p 4 --schedule lockstep"), (41, "")]
    {
        sandbox
            .sim(&format!("-i in -o out -g 41 --edges wrap --populations p --every {every} {options}"))
            .ok();
        let lines: String =
            (0..=41).filter(|generation| generation % every == 0 || *generation == 41).map(line).collect();
        assert_eq!(
            sandbox.read("p"),
            format!("generation,population,state_0,state_1,state_2,state_3,state_4\n{lines}")
        );
        assert!(sandbox.read("out") == grids[41]);
    }
}

#[test]
fn two_states_give_one_column_on_a_grid_the_plane_and_after_resuming() {
    let start = Rng::new(2).matrix("01", 40, 77);
    let sandbox = Sandbox::with_input(&start);
    let line =
        |generation| format!("{generation},{}\n", LIFE.run(&start, generation, Dead).matches('1').count());
    let job = "-i in -o out --from matrix -p 2 --populations - --every 4 --snapshots steps --resume";
    assert_eq!(
        sandbox.sim(&format!("{job} -g 6")).ok(),
        "generation,population\n".to_owned() + &[0, 4, 6].map(line).concat()
    );
    assert_eq!(
        sandbox.sim(&format!("{job} -g 12")).ok(),
        "generation,population\n".to_owned() + &[0, 4, 8, 12].map(line).concat()
    );
    sandbox.write("r.rle", "x = 3, y = 3\nb2o$2o$bo!");
    assert_eq!(
        sandbox.sim("-i r.rle -o out -g 1103 --every 2000 --populations -").ok(),
        "generation,population\n0,5\n1103,116\n"
    );
    assert_eq!(sandbox.sim("-i r.rle -o out -g 0 --populations -").ok(), "generation,population\n0,5\n");
}

#[test]
fn counts_take_no_more_memory_in_a_long_run() {
    // The counts alone would be 32 MB.
    let sandbox = Sandbox::with_input("x = 2, y = 2, rule = 23/3/200:T8,8\n2A$2A!");
    let job = "ulimit -d 25000; $SIM -i in -o out -g 20000 --populations";
    assert_eq!(sandbox.shell(&format!("{job} - | wc -l")).ok().trim(), "20002");
    sandbox.shell(&format!("{job} p.svg")).ok();
}
