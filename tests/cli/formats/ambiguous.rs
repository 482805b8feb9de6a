//! Files that could pass for another format. Each gives the right grid, or a refusal that asks for `--from`.

use sim_test_support::Rng;

use super::separated;
use crate::support::run;

#[test]
fn a_file_that_is_both_counted_and_a_matrix_needs_from() {
    run("1\n1\n1\n", "-g 0").refuses(&["--from"]);
    assert_eq!(run("1\n1\n1\n", "-g 0 --from counted --to matrix").ok(), "1\n");
    assert_eq!(run("1\n1\n1\n", "-g 1 --from matrix").ok(), "0\n1\n0\n");
    assert_eq!(run("10\n11\n01\n", "-g 0 --to counted").ok(), "3\n2\n10\n11\n01\n");
}

#[test]
fn small_grids_of_state_numbers_are_not_taken_for_other_formats() {
    let mut rng = Rng::new(6);
    for _ in 0..40 {
        let height = 2 + rng.below(3);
        let width = 3 + rng.below(2);
        let start = rng.matrix("01234", height, width);
        for size in [String::new(), format!("{height} {width}\n")] {
            let input = size + &separated(&start, rng.pick(&[" ", ","]));
            let ran = run(&input, "-g 0 --rule ox --to matrix");
            assert_eq!(ran.out, start, "{input}{}", ran.err);
        }
    }
    run("2 2\n1 0\n4 2\n", "--rule ox").refuses(&["--from counted or --from matrix"]);
    let counted = run(".AB\nBA.\n", "-g 0 --rule /2/3 --to counted").ok();
    assert_eq!(run(&counted, "-g 0 --rule /2/3").ok(), "2\n3\n.AB\nBA.\n");
}

#[test]
fn a_first_pair_is_not_taken_for_generations_and_a_count() {
    let pairs = "10 10\n4 3\n4 4\n4 5\n4 6\n";
    run(pairs, "").refuses(&["line 2", "could be the first live cell", "--from coords"]);
    let written = run(pairs, "--from coords -g 0").says(&["warning"]).ok();
    assert_eq!(written, "10 10\n4\n3\n4 4\n4 5\n4 6\n");
    assert_eq!(run(&written, "-g 0").ok(), written);
    let plain = "10 10\n40 3\n4 4\n4 5\n4 6\n";
    assert_eq!(run(plain, "-g 0").ok(), plain);
}
