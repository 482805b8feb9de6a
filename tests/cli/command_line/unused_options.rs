//! An option that can have no effect gets a warning, and `-q` hides no warning.

use crate::support::Sandbox;
use crate::support::patterns::GLIDER_RLE;

/// A sandbox with a grid in `in`, whose title earns a note, and a pattern in `glider.rle`.
fn grid_and_pattern() -> Sandbox {
    let sandbox = Sandbox::with_input("Step 0\n010\n011\n");
    sandbox.write("glider.rle", GLIDER_RLE);
    sandbox
}

#[test]
fn an_option_without_effect_gets_a_warning_even_under_quiet() {
    let sandbox = grid_and_pattern();
    for (arguments, option) in [
        ("-i in -o out.txt --cell-size 4", "--cell-size"),
        ("-i in -o out.png --delay 40", "--delay"),
        ("-i in -o out.rle --separator comma", "--separator"),
        ("-i in -o out.txt -g 0 --edges wrap", "--edges"),
        ("-i in -o out.txt --rules-dir .", "--rules-dir"),
        ("-i glider.rle -o out.rle --pad", "--pad"),
        ("-i glider.rle -o out.rle --symbols ab", "--symbols"),
        ("random --rows 3 --cols 3 --seed 1 -o out.txt --edges wrap", "--edges"),
        ("random --rows 3 --cols 3 --seed 1 -o out.rle --symbols ab", "--symbols"),
        ("random --cover --seed 1 -o out.txt", "--seed"),
        ("analyze glider.rle --pad", "--pad"),
        ("watch glider.rle -g 0 --rules-dir .", "--rules-dir"),
        ("check -i in --actual in -g 0 -p 2", "-p"),
        ("check -i in --actual in -g 0 --timeout 2", "--timeout"),
        ("check -i in -g 0 -p 2 --command 'cp {input} {output}'", "-p"),
    ] {
        let ran = sandbox
            .sim(&format!("{arguments} -q"))
            .exits(0)
            .says(&[&format!("warning: {option} has no effect")]);
        assert!(!ran.err.contains("note"), "{}", ran.err);
    }
}

#[test]
fn an_option_with_an_effect_gets_none() {
    let sandbox = grid_and_pattern();
    for arguments in [
        "-i in -o out.gif -g 2 --cell-size 4 --delay 40",
        "-i in -o out.txt --edges wrap --pad --separator comma --symbols 01",
        "-i in -o out.rle -g 0 --edges wrap",
        "random --rows 3 --cols 3 --seed 1 -o out.rle --edges wrap",
    ] {
        assert_eq!(sandbox.sim(&format!("{arguments} -q")).exits(0).err, "");
    }
}

#[test]
fn a_pattern_that_is_written_as_a_grid_is_said_to_lose_its_plane() {
    grid_and_pattern().sim("-i glider.rle -o out.csv -q").says(&["can't hold the infinite plane"]).ok();
}
