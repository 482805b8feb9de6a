//! A folder that holds the snapshots of another run is refused, with what differs.

use crate::support::Sandbox;
use crate::support::patterns::GLIDER_RLE;

#[test]
fn a_folder_of_another_run_is_refused_and_left_alone() {
    let sandbox = Sandbox::with_input("oOx\nXo.\n");
    sandbox.write("other", "oOx\nXoo\n");
    sandbox.write("foreign/time_step_3.dat", "oOx\nXo.\n");
    sandbox.sim("-i in -o out -g 1 --snapshots steps").ok();
    for (arguments, reason) in [
        ("-i other --snapshots steps", "another input"),
        ("-i other --snapshots steps --resume", "another input"),
        ("-i in --snapshots steps --resume --rule cs3361-2025", "another rule"),
        ("-i in --snapshots steps --resume --edges wrap", "other edges"),
        ("-i in --snapshots steps --resume --rows 4", "another size"),
        ("-i in --snapshots foreign --keep 1", "no record"),
    ] {
        sandbox.sim(&format!("{arguments} -o out")).refuses(&[reason]);
    }
    assert_eq!(sandbox.visible("steps").len(), 2);
    assert_eq!(sandbox.list("foreign").len(), 1);

    let resume = "-i in -o out --snapshots steps --resume";
    sandbox.write("steps/time_step_1.dat", "oOx\n");
    sandbox.sim(resume).refuses(&["time_step_1.dat"]);
    sandbox.write("steps/.sim-run.toml", "version = 4\n");
    sandbox.sim(resume).refuses(&["newer sim"]);
}

#[test]
fn a_pattern_in_another_place_is_another_run() {
    let sandbox = Sandbox::with_input(format!("#CXRLE Pos=-9,-9\n{GLIDER_RLE}"));
    sandbox.sim("-i in -o out -g 4 --rule B3/S23:P20,20 --snapshots steps").ok();
    sandbox
        .sim("-i in -o out -g 8 --rows 20 --cols 20 --snapshots steps --resume")
        .refuses(&["another place"]);
}

#[test]
fn a_rule_with_two_symbols_swapped_is_another_rule() {
    let sandbox = Sandbox::with_ox_grid(9, 9);
    let ox = sandbox.sim("rules ox").ok();
    let swapped = ox.replace(r#""o""#, r#""T""#).replace(r#""x""#, r#""o""#).replace(r#""T""#, r#""x""#);
    sandbox.write("ox.toml", ox);
    sandbox.write("swapped.toml", swapped);
    let job = "-i in -o out --snapshots steps";
    sandbox.sim(&format!("{job} -g 2 --rule ox.toml")).ok();
    sandbox.sim(&format!("{job} -g 4 --rule swapped.toml --resume")).refuses(&["symbols are `.oOxX`"]);
}

#[test]
fn another_shift_or_twist_is_another_run() {
    let job = "-i in -o out --snapshots steps";
    for (first, second) in [("T30+3,20", "T30+4,20"), ("K30*,20", "K30,20*")] {
        let sandbox = Sandbox::with_input(GLIDER_RLE);
        sandbox.sim(&format!("{job} -g 2 --rule B3/S23:{first}")).ok();
        sandbox.sim(&format!("{job} --resume --rule B3/S23:{second}")).refuses(&["other edges"]);
    }
}
