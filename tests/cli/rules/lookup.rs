//! Where the file of a named rule is found.

use super::becomes;
use crate::support::{SIM, Sandbox, fixture_text, rows};

#[test]
fn a_name_is_looked_for_in_the_file_then_beside_it_then_in_each_folder() {
    let sandbox = Sandbox::new();
    let pattern = "x = 1, y = 1, rule = Lone\nA!\n";
    let step = || sandbox.shell("HOME=$PWD/home $SIM -i patterns/in.rle -o - -g 1 --rules-dir rules");
    // Each place gets a rule that makes another state of the cell, so the output shows which was used.
    let output_with = |symbol: char| format!("#CXRLE Pos=0,0 Gen=1\nx = 1, y = 1, rule = Lone\n{symbol}!\n");
    sandbox.write("patterns/in.rle", pattern);
    step().refuses(&[
        "line 1, column 22",
        "`Lone.rule` in patterns, rules (which is no folder), ",
        "Rules",
        "--rules-dir",
    ]);

    let gollys_folder = if cfg!(target_os = "macos") {
        "home/Library/Application Support/Golly/Rules"
    } else {
        "home/.golly/Rules"
    };
    for (folder, state, symbol) in [(gollys_folder, 2, 'B'), ("rules", 3, 'C'), ("patterns", 4, 'D')] {
        sandbox.write(&format!("{folder}/Lone.rule"), becomes("Lone", state));
        assert_eq!(step().ok(), output_with(symbol));
    }
    // A file that has only colours is passed over.
    sandbox.write("patterns/Lone.rule", "@RULE Lone\n@COLORS\n1 9 9 9\n");
    assert_eq!(step().ok(), output_with('C'));

    // An embedded rule goes on into the output, which needs it. Its faults have the lines of the whole file.
    let embedded = becomes("Lone", 5).replace("@TABLE", "\n@TABLE");
    sandbox.write("patterns/in.rle", format!("{pattern}\n{embedded}"));
    assert_eq!(step().ok(), output_with('E') + &embedded);
    sandbox.write("patterns/in.rle", format!("{pattern}\n{embedded}1,0,0,7\n"));
    step().refuses(&["line 11"]);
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

    sandbox.write("here/WireWorld.rule", fixture_text("WireWorld.rule"));
    sandbox.write("here/wire.rle", "x = 3, y = 1, rule = WireWorld:P5,5\nBAC!\n");
    assert!(sandbox.sim("-i here/wire.rle -o - --rule WireWorld:T9,9").ok().contains("WireWorld:T9,9"));
    let command = format!("--command '{SIM} -i {{input}} -o {{output}} -g {{generations}}'");
    sandbox.sim(&format!("check -i here/wire.rle -g 2 {command}")).exits(0);
    sandbox.sim(&format!("scale -i here/wire.rle -p 1 --runs 1 {command}")).exits(0);
}
