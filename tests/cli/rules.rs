//! Rule files, rule strings and `sim rules`.

use std::fs;

use crate::support::oracle::OX;
use crate::support::{Ran, Rng, Sandbox, fixture, run};

/// Runs `sim rules` on a two-state rule whose dead cell is born when `condition` holds.
fn born_when(condition: &str, options: &str) -> Ran {
    let sandbox = Sandbox::new();
    let dead = format!(
        "[[states]]\nsymbol = \".\"\nweight = 0\nnext = [{{ when = \"{condition}\", to = \"#\" }}]\n"
    );
    sandbox.write("r.toml", dead + "[[states]]\nsymbol = \"#\"\nweight = 1\n");
    sandbox.sim(&format!("rules r.toml {options}"))
}

#[test]
fn every_rule_prints_as_a_file_that_runs_the_same() {
    let sandbox = Sandbox::new();
    let list = sandbox.sim("rules").ok();
    let built_in: Vec<&str> = list.lines().skip(1).map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(built_in.len(), 22);
    for rule in built_in.into_iter().chain(["B36/S23", "B2/S34H", "B/S012345678", "1/12/5V", "345/2/90"]) {
        let printed = sandbox.sim(&format!("rules {rule}")).exits(0);
        assert_eq!(printed.err, "", "{rule}");
        sandbox.write("r.toml", printed.out);
        sandbox.sim(&format!("random --rows 20 --cols 30 --seed 1 -o in --rule {rule}")).ok();
        let with = |rule: &str| sandbox.sim(&format!("-i in -o - -g 7 --to rle --rule {rule}")).ok();
        assert_eq!(with("r.toml"), with(rule));
    }
}

#[test]
fn the_table_of_ox_is_the_handouts() {
    let table = Sandbox::new().sim("rules ox --table").ok();
    let squeezed: Vec<String> = table.lines().skip(1).map(|line| line.replace(' ', "")).collect();
    assert_eq!(squeezed, OX.map(|(state, parts)| format!("{state}{}", parts.concat())));
}

#[test]
fn rule_strings_have_many_spellings() {
    for (spellings, meaning) in [
        (
            "HighLife B36/23 23/B36 S23/36 36/S23 B36_S23 B3ceaiknjqry6/S2-3 b36/s23 b36s23 S23/B36 23/36 B63/S32 23/36/2",
            "B36/S23",
        ),
        ("daynight 'Day&Night' day-and-night", "B3678/S34678"),
        ("B234 /234 b234/s", "B234/S"),
        ("B2/S345/C4 345/2/4 B2/S345/4", "345/2/4"),
        ("b2/s13v 13/2V", "B2/S13V"),
    ] {
        for spelling in spellings.split(' ') {
            run("x = 1, y = 1\no!", &format!("-g 0 --rule {spelling}"))
                .exits(0)
                .prints(&[&format!("rule = {meaning}\n")]);
        }
    }
    for bad in ["B9/S", "B5/SV", "23", "B3/B3", "1/2/1", "1/2/257", "B3/S23:X4", "''"] {
        run("1\n", &format!("--rule {bad}")).refuses(&["the rule"]);
    }
}

#[test]
fn conditions_mean_what_they_say() {
    for (condition, births) in [
        ("prime(sum)", "..##.#.#."),
        ("power_of_two(sum)", ".##.#...#"),
        ("fibonacci(sum)", "####.#..#"),
        ("fibonacci(-sum) || prime(-sum) || power_of_two(-sum)", "#........"),
        ("(sum - 8) % 3 == 1", "#..#..#.."),
        ("1 + 2 * sum == 7 || !(sum != 8) && true", "...#....#"),
        ("abs(4 - sum) >= 3 && -sum <= -1", ".#.....##"),
        ("sum > 0 && 6 % sum == 0", ".###..#.."),
    ] {
        assert_eq!(
            born_when(condition, "--table").ok().lines().nth(1).unwrap().replace(' ', "")[1..],
            *births,
            "{condition}"
        );
    }
    born_when("sum > 8", "--table").exits(0).says(&["`sum > 8` can never decide"]);
    born_when("outer > 8", "--table").refuses(&["5x5"]);
    born_when(&format!("sum{} > 3", " + 1".repeat(100_000)), "").ok();
}

#[test]
fn a_mistake_in_a_condition_is_shown_at_its_place() {
    for (condition, phrases) in [
        ("sum = 3", ["line 4, column 23", "'='"]),
        ("sun > 3", ["line 4, column 19", "`sun`"]),
        ("sum", ["column 19", "true or false"]),
        ("1 < sum < 4", ["column 19", "&&"]),
        ("prime(sum", ["column 28", "`)`"]),
        ("sum % 0 == 1", ["column 23", "% 0"]),
        ("5 % (sum - 2) == 1", ["column 21", "when sum is 2"]),
        ("sum * 9223372036854775807 > 0", ["column 23", "overflows"]),
        (&format!("{}true{}", "(".repeat(65), ")".repeat(65)), ["line 4", "64 deep"]),
        (&format!("{}true", "!".repeat(100_000)), ["line 4", "64 deep"]),
    ] {
        born_when(condition, "").refuses(&phrases);
    }
}

#[test]
fn a_mistake_in_a_rule_file_is_shown_at_its_place() {
    let (sandbox, good) = (Sandbox::new(), fs::read_to_string(fixture("embers.toml")).unwrap());
    for (from, to, phrases) in [
        ("\"wrap\"", "\"round\"", ["line 3", "round"]),
        ("\"wrap\"", "\"sphere\"", ["line 3", "`dead` or `wrap`"]),
        ("\"wrap\"", "\"unbounded\"", ["line 3", "`dead` or `wrap`"]),
        ("weight = 2", "wieght = 2", ["line 14", "wieght"]),
        ("weight = 2", "weight = 128", ["line 14", "127"]),
        ("weight = 0", "weight = 1", ["line 8", "background"]),
        ("symbol = \"a\"", "symbol = \"F\"", ["line 19", "two states"]),
        ("symbol = \"a\"", "symbol = \" \"", ["line 19", "can't be a symbol"]),
        ("to = \"F\"", "to = \"f\"", ["line 9", "no state has"]),
        ("#e8801a", "orange", ["line 15", "colour"]),
        ("edges", &format!("# {}\nedges", "x".repeat(1 << 20)), ["r.toml", "1 MiB"]),
        ("edges", &format!("a = {}\nedges", "[".repeat(10_000)), ["r.toml", "line 3"]),
    ] {
        sandbox.write("r.toml", good.replace(from, to));
        sandbox.sim("rules r.toml").refuses(&phrases);
    }
    sandbox.write(
        "r.toml",
        good.replace("= 2\n", "= 127\n").replace("= -1", "= -127").replace("sum < 1", "outer < 1"),
    );
    sandbox.sim("rules r.toml").refuses(&["2^24"]);
}

#[test]
fn a_rule_too_large_for_vectors_runs_cell_by_cell_and_a_pattern_file_warns_of_losing_it() {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix(".Fa", 30, 70));
    let small = fs::read_to_string(fixture("embers.toml")).unwrap();
    // Forty times the weights, and conditions to match, make the same rule.
    let large = small
        .replace("weight = 2", "weight = 80")
        .replace("weight = -1", "weight = -40")
        .replace("sum % 2", "sum % 80")
        .replace("sum > 6", "sum > 240");
    sandbox.write("small.toml", &small);
    sandbox.write(
        "large.toml",
        large.replace(
            "sum >= 2 && prime(sum)",
            "sum == 80 || sum == 120 || sum == 200 || sum == 280 || sum == 440 || sum == 520",
        ),
    );
    let expected = sandbox.sim("-i in -o - -g 9 --rule small.toml").ok();
    assert_eq!(
        sandbox.sim("-i in -o - -g 9 --rule large.toml -p 2 -v").says(&["kernel scalar (cell-by-cell)"]).ok(),
        expected
    );
    sandbox.sim("-i in -o out.rle -g 9 --rule small.toml").says(&["can't hold the rule embers"]).ok();
    sandbox.sim("-i out.rle -o -").refuses(&["custom-embers", "--rule"]);
    assert_eq!(sandbox.sim("-i out.rle -o - -g 0 --to matrix --rule small.toml").ok(), expected);
}

#[test]
fn the_course_rules_run_on_vectors_where_there_are_any() {
    let fastest = sim_kernel::Isa::fastest().name();
    for rule in ["ox", "cs3361-2025", "cs3361-spring2026"] {
        run("oO\n", &format!("-v --rule {rule}")).says(&[&format!("kernel {fastest}")]).ok();
    }
    if sim_kernel::Isa::available().into_iter().any(|isa| isa.name() == "avx2") {
        for (rule, row) in [("ox", "oO\n"), ("cs3361-2025", "oO\n"), ("cs3361-fall2023", "ab\n")] {
            run(row, &format!("-v --kernel avx2 --rule {rule}")).says(&["(sum-flags)"]).ok();
        }
    }
}
