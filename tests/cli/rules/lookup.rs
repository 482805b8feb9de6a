//! Where the file of a named rule is found.

use super::becomes;
use crate::support::{SIM, Sandbox, fixture_text, rows, run};

#[test]
fn a_name_is_looked_for_in_the_file_then_beside_it_then_in_each_folder() {
    let (sandbox, pattern) = (Sandbox::new(), "x = 1, y = 1, rule = Lone\nA!\n");
    let step = || sandbox.shell("HOME=$PWD/home $SIM -i patterns/in.rle -o - -g 1 --rules-dir rules");
    sandbox.write("patterns/in.rle", pattern);
    step().refuses(&[
        "line 1",
        "`Lone.rule` in patterns, rules (which is no folder), ",
        "Rules",
        "--rules-dir",
    ]);
    let users = if cfg!(target_os = "macos") {
        "home/Library/Application Support/Golly/Rules"
    } else {
        "home/.golly/Rules"
    };
    for (folder, state, tag) in [(users, 2, "\nB!"), ("rules", 3, "\nC!"), ("patterns", 4, "\nD!")] {
        sandbox.write(&format!("{folder}/Lone.rule"), becomes("Lone", state));
        step().prints(&["rule = Lone\n", tag]).ok();
    }
    sandbox.write("patterns/Lone.rule", "@RULE Lone\n@COLORS\n1 9 9 9\n");
    step().prints(&["\nC!"]).ok();
    // An embedded rule goes on into the output, which needs it.
    sandbox.write("patterns/in.rle", format!("{pattern}\n{}", becomes("Lone", 5)));
    step().prints(&["\nE!", &becomes("Lone", 5)]).ok();
}

#[test]
fn no_output_replaces_the_rule_file() {
    let sandbox = Sandbox::with_input(rows(".A."));
    sandbox.write("rules/Lone.rule", becomes("Lone", 2));
    for rule in ["rules/Lone.rule", "rules/Lone.rule:T3,1", "Lone --rules-dir rules"] {
        assert_eq!(sandbox.sim(&format!("-i in -o - -g 1 --from matrix --rule {rule}")).ok(), rows(".B."));
        sandbox.sim(&format!("-i in -o rules/Lone.rule --from matrix --rule {rule}")).refuses(&["Lone.rule"]);
    }
    sandbox.shell("cd rules && $SIM -i ../in -o Lone.rule --from matrix --rule Lone").refuses(&["Lone.rule"]);
    sandbox.shell("cd rules && $SIM rules Lone").prints(&["1,0,0,2"]).ok();
    assert_eq!(sandbox.read("rules/Lone.rule"), becomes("Lone", 2));
}

#[test]
fn a_name_that_means_another_rule_is_not_written() {
    let sandbox = Sandbox::with_input("x = 1, y = 1\nA!");
    sandbox.write("Life.rule", becomes("Life", 2));
    sandbox
        .sim("-i in -o - -g 1 --rule Life.rule")
        .says(&["can't hold the rule"])
        .prints(&["custom-Life"])
        .ok();
}

#[test]
fn a_rule_beside_the_pattern_serves_the_rule_option_and_programs_under_test() {
    let sandbox = Sandbox::new();
    sandbox.shell("mkdir here").ok();
    sandbox.write("here/WireWorld.rule", fixture_text("WireWorld.rule"));
    sandbox.write("here/wire.rle", "x = 3, y = 1, rule = WireWorld:P5,5\nBAC!\n");
    assert!(sandbox.sim("-i here/wire.rle -o - --rule WireWorld:T9,9").ok().contains("WireWorld:T9,9"));
    let command = format!("--command '{} -i {{input}} -o {{output}} -g {{generations}}'", SIM);
    sandbox.sim(&format!("check -i here/wire.rle -g 2 {command}")).exits(0);
    sandbox.sim(&format!("scale -i here/wire.rle -p 1 --runs 1 {command}")).exits(0);
}

#[test]
fn a_rule_file_is_found_beside_the_pattern_in_the_rules_folder_or_at_the_end() {
    const RULE: &str =
        "@RULE Fade\n\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,2\n";
    let (pattern, faded) =
        ("x = 1, y = 1, rule = Fade\nA!\n", "#CXRLE Pos=0,0 Gen=1\nx = 1, y = 1, rule = Fade\nB!\n");
    let sandbox = Sandbox::with_input(pattern);
    sandbox.write("folder/Fade.rule", RULE);
    sandbox.write("folder/in", pattern);
    sandbox.sim("-i in -o - -g 1").refuses(&["line 1, column 22", "Fade"]);
    assert_eq!(sandbox.sim("-i folder/in -o - -g 1").ok(), faded);
    assert_eq!(sandbox.sim("-i in -o - -g 1 --rules-dir folder").ok(), faded);
    assert_eq!(run(format!("{pattern}\n{RULE}"), "-g 1").ok(), format!("{faded}{RULE}"));
    run(format!("{pattern}\n{RULE}1,0,0,7\n"), "").refuses(&["line 11"]);
}
