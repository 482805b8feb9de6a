//! Each rule gets the fastest kernel that can run it.

use sim_kernel::Isa;
use sim_test_support::Rng;

use super::model::LIFE_AS_MAP;
use crate::support::{Sandbox, fixture_text, run};

#[test]
fn the_course_rules_run_on_vectors_where_there_are_any() {
    let fastest = Isa::fastest().name();
    for rule in ["ox", "cs3361-2025", "cs3361-spring2026"] {
        run("oO\n", &format!("-v --rule {rule}")).says(&[&format!("kernel {fastest}")]).ok();
    }
    if Isa::available().into_iter().any(|isa| isa.name() == "avx2") {
        for (rule, row) in [("ox", "oO\n"), ("cs3361-2025", "oO\n"), ("cs3361-fall2023", "ab\n")] {
            run(row, &format!("-v --kernel avx2 --rule {rule}")).says(&["(sum-flags)"]).ok();
        }
    }
}

#[test]
fn a_rule_too_large_for_vectors_runs_cell_by_cell_and_a_pattern_file_warns_of_losing_it() {
    let sandbox = Sandbox::with_input(Rng::new(1).matrix(".Fa", 30, 70));
    let small = fixture_text("embers.toml");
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

/// What `-v` says about the kernel that runs `rule`.
fn kernel_of(rule: &str) -> String {
    let said = run("010\n", &format!("-v --rule {rule}")).exits(0).err;
    let (_, after_kernel) = said.split_once("kernel ").unwrap();
    let (kernel, _) = after_kernel.split_once(')').unwrap();
    kernel.to_owned()
}

#[test]
fn a_rule_that_only_counts_keeps_its_fast_kernel() {
    for rule in [LIFE_AS_MAP, "R1,C0,M1,S3..4,B3..3,NM", "B3aceijknqry/S23"] {
        assert_eq!(kernel_of(rule), kernel_of("life"), "{rule}");
    }
    assert_ne!(kernel_of("B3-a/S23"), kernel_of("life"));
}
