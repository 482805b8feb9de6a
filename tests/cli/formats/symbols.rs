//! The symbols or numbers that stand for the states, and the rule that is guessed from them.

use itertools::iproduct;
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::{LIFE, OX_RULE};

use super::with_cells_as;
use crate::support::{Sandbox, rows, run};

/// A `matrix` of zeros and ones, written in two other `symbols`.
fn in_symbols(matrix: &str, symbols: &str, separator: &str) -> String {
    let symbols: Vec<char> = symbols.chars().collect();
    with_cells_as(matrix, separator, |digit| symbols[usize::from(digit == '1')].into())
}

/// A `matrix` of `ox`, written as the numbers of its states.
fn ox_in_numbers(matrix: &str, separator: &str) -> String {
    with_cells_as(matrix, separator, |symbol| OX_RULE.symbols.find(symbol).unwrap().to_string())
}

#[test]
fn life_runs_in_any_two_symbols_with_or_without_a_size_line_and_spaces() {
    let symbols_and_options = [
        (".X", "--rule life"),
        (".x", "--rule life"),
        (".*", ""),
        (".#", ""),
        ("xo", "--symbols xo"),
        ("-@", "--symbols -@"),
        ("#.", "--symbols '#.'"),
        ("10", "--symbols 10"),
        ("·█", "--symbols ·█"),
    ];
    // The workers read the larger grid themselves.
    for (height, width) in [(5, 7), (150, 130)] {
        let start = Rng::new(1).matrix("01", height, width);
        let end = LIFE.run(&start, 2, Dead);
        let size_lines = [String::new(), format!("{height} {width}\n"), format!("{height},{width}\n")];
        for ((symbols, options), size_line, separator) in
            iproduct!(symbols_and_options, &size_lines, ["", " "])
        {
            if size_line.contains(',') && symbols == "10" {
                continue;
            }
            let input = format!("{size_line}{}", in_symbols(&start, symbols, separator));
            let header = if size_line.is_empty() { String::new() } else { format!("{height}\n{width}\n") };
            let expected = header + &in_symbols(&end, symbols, "");
            let ran = run(&input, &format!("-g 2 -p 2 {options}"));
            assert!(
                ran.out == expected && ran.err.is_empty(),
                "{symbols} {size_line:?} {separator:?}: {}",
                ran.err
            );
        }
    }
}

#[test]
fn symbols_are_held_to_the_rule_and_pass_to_any_matrix_that_is_written() {
    assert_eq!(run("x = 3, y = 1\nobo!", "-g 0 --to matrix --symbols _Y").ok(), "Y_Y\n");
    assert_eq!(run("abcde\n", "-g 0 --symbols abcde --to rle").ok(), run(".oOxX\n", "-g 0 --to rle").ok());
    assert_eq!(run(".*\n", "-g 0 --to counted").ok(), "1\n2\n01\n");
    assert_eq!(Sandbox::new().sim("random --rows 1 --cols 3 --density 1 --symbols _Y -o -").ok(), "YYY\n");
    run("ab\n", "--symbols abc").refuses(&["3 symbols", "life has 2 states"]);
    run("ab\n", "--symbols ab --rule ox").refuses(&["2 symbols", "ox has 5 states"]);
    run("ab\naq\n", "--symbols ab").refuses(&["line 2, column 2", "`a` or `b`"]);
    run("·█\n·▒\n", "--symbols ·█").refuses(&["line 2, column 2", "U+2592"]);
    for (symbols, cause) in [("aa", "two states"), ("' #'", "blanks"), ("a", "each state")] {
        run("a\n", &format!("--symbols {symbols}")).refuses(&[cause]);
    }
}

#[test]
fn a_rule_with_more_states_takes_their_numbers() {
    let start = Rng::new(3).matrix(".oOxX", 150, 130);
    let end = ox_in_numbers(&OX_RULE.run(&start, 3, Dead), "");
    for separator in ["", " ", ","] {
        assert!(run(ox_in_numbers(&start, separator), "-g 3 -p 2 --rule ox").ok() == end, "{separator:?}");
    }
    assert_eq!(run("2 3\n0 4 2\n3 1 0\n", "-g 0 --rule ox --to matrix").ok(), "042\n310\n");
    // Under this rule every state above 1 only ages.
    assert_eq!(run("0,9,10\n199,2,0\n", "-g 1 --rule /8/200").ok(), "0,10,11\n0,3,0\n");
    assert_eq!(run("2 9\n3 4\n", "-g 1 --rule /8/60").ok(), "3 10\n4 5\n");
    assert_eq!(run("x = 2, y = 1, rule = /8/200\nApA!", "-g 0 --to matrix").ok(), "1 25\n");
    run("0 5\n0 0\n", "--rule ox").refuses(&["line 1, column 3", "0 to 4"]);
    run("0 200\n0 0\n", "--rule /8/200").refuses(&["line 1, column 3", "0 to 199"]);
}

#[test]
fn a_run_in_other_symbols_resumes_and_is_another_run() {
    for (input, options) in
        [("3 3\n.*.\n.*.\n.*.\n", ""), ("·█·\n·█·\n·█·\n", "--symbols ·█"), ("0 2\n17 0\n", "--rule /8/99")]
    {
        let sandbox = Sandbox::with_input(input);
        let job = format!("-i in -o - {options} --snapshots steps --resume");
        sandbox.sim(&format!("{job} -g 2")).ok();
        let resumed = sandbox.sim(&format!("{job} -g 5")).says(&["from generation 2"]).ok();
        assert_eq!(resumed, run(input, &format!("-g 5 {options}")).ok());
        sandbox.sim("check --steps steps").exits(0).prints(&["right in 5 files"]);
    }
    let sandbox = Sandbox::with_input("ab\nba\n");
    sandbox.sim("-i in -o out -g 1 --symbols ab --snapshots steps").ok();
    sandbox.sim("-i in -o out --symbols ba --snapshots steps --resume").refuses(&["symbols are `ab`"]);
}

#[test]
fn a_two_state_rule_keeps_the_symbols_of_a_matrix() {
    for symbols in ["01", ".O", ".o", ".*", ".#", "-+"] {
        let start = in_symbols(&rows("010/010/010"), symbols, "");
        assert_eq!(run(start, "--rule life -g 1").ok(), in_symbols(&rows("000/111/000"), symbols, ""));
    }
}

#[test]
fn only_dots_and_o_run_as_ox_with_a_warning_unless_another_symbol_comes_late() {
    let large = Rng::new(3).matrix(".O", 300, 100);
    for start in [".O.\nOO.\n", &large] {
        let ran = run(start, "-g 1").says(&["cs3361-fall2020", "cs3361-spring2024", "life"]);
        assert_eq!(ran.ok(), OX_RULE.run(start, 1, Dead));
    }
    run(format!("{} ", large.trim_end()), "-g 0").says(&["runs as ox"]).ok();
    assert_eq!(run(large + &"x".repeat(100), "-g 1").exits(0).err, "");
}

#[test]
fn dots_and_one_symbol_of_ox_run_as_ox_with_a_warning() {
    for alive in ["X", "x", "O", "o"] {
        let start = rows(".#./.#./.#.").replace('#', alive);
        let ran =
            run(&start, "-g 1 -q").says(&["warning", &format!("only `.` and `{alive}`"), "life", "--rule"]);
        assert_eq!(ran.ok(), run(&start, "-g 1 --rule ox").ok());
    }
}
