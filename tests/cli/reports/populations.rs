//! `--populations` counts the cells of each state as the run goes.

use itertools::Itertools;
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::{Dead, Wrap};
use sim_test_support::oracle::{LIFE, OX_RULE};

use crate::support::Sandbox;
use crate::support::patterns::R_PENTOMINO;

/// The line of the CSV file for a `grid` of `ox`: the generation, the live cells, and the cells of
/// each state.
fn ox_line(generation: usize, grid: &str) -> String {
    let counts: Vec<usize> = OX_RULE.symbols.chars().map(|symbol| grid.matches(symbol).count()).collect();
    let live: usize = counts[1..].iter().sum();
    format!("{generation},{live},{}\n", counts.iter().join(","))
}

#[test]
fn populations_are_those_of_the_grid_at_0_every_k_and_the_end() {
    const LAST: usize = 41;
    let sandbox = Sandbox::with_ox_grid(90, 140);
    let mut grids = vec![sandbox.read("in")];
    for generation in 0..LAST {
        grids.push(OX_RULE.run(&grids[generation], 1, Wrap));
    }
    for (every, options) in
        [(1, "-p 1"), (1, "-p 3"), (3, "-p 2 --halo-depth 4"), (20, "-p 4 --schedule lockstep"), (LAST, "")]
    {
        sandbox
            .sim(&format!("-i in -o out -g {LAST} --edges wrap --populations p --every {every} {options}"))
            .ok();
        let mut expected = String::from("generation,population,state_0,state_1,state_2,state_3,state_4\n");
        for (generation, grid) in grids.iter().enumerate() {
            if generation % every == 0 || generation == LAST {
                expected += &ox_line(generation, grid);
            }
        }
        assert_eq!(sandbox.read("p"), expected);
        assert!(sandbox.read("out") == grids[LAST]);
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
    sandbox.write("r.rle", format!("x = 3, y = 3\n{R_PENTOMINO}!"));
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
