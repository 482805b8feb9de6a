//! Files as people save them, and round trips through every writer.

mod courses;
mod everyday;
mod misreads;
mod mutations;
mod options;
mod streams;

use proptest::prelude::*;
use proptest::sample::select;

use crate::support::oracle::{LIFE, OX_RULE};
use crate::support::{Rng, Sandbox, rows, run, seeded};

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(unit).collect()
}

/// The same file, saved in other ways.
fn as_people_save(clean: &str) -> Vec<Vec<u8>> {
    let each_line = |change: &dyn Fn(&str) -> String| clean.lines().map(change).collect::<String>();
    let texts = [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim_end().into(),
        format!("\n \n{clean}\n\n"),
        each_line(&|line| format!("{line} \t\n")),
        each_line(&|line| format!("    {line}\n")),
        format!("\u{feff}{clean}"),
        format!("Time Step #0\n{clean}"),
    ];
    let wide = [u16::to_le_bytes, u16::to_be_bytes].map(|unit| utf16(&clean.replace('\n', "\r\n"), unit));
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

#[test]
fn every_format_reads_as_people_save_it() {
    // The larger files are big enough for the workers to read their own rows.
    let (ox, life) = (Rng::new(1).matrix(".oOxX", 200, 130), Rng::new(2).matrix("01", 200, 130));
    for clean in [
        &rows("oO.x/XxO./..oo"),
        &ox,
        &life,
        &format!("200\n130\n{life}"),
        "3\n4\n0100\n0110\n0100\n",
        "4,3\n@,-\nxoxx\nxoox\nxoxx\n",
        "#C a glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
        "!Name: two\n.O\n\nOOO\n",
        "#Life 1.05\n#P -1 -1\n.*\n..*\n***\n",
        "P2\n3 3\n9\n0 0 0\n9 9 9\n0 0 0\n",
        "5\n6\n19\n3\n2 1\n2 2\n2 3\n",
        "[M2] (sim)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
        "#MCell 4.00\n#RULE 23/3\n#L .A$..A$\n#L 3A\n",
        "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n",
    ] {
        let expected = run(clean, "-g 1").ok();
        for (number, saved) in as_people_save(clean).iter().enumerate() {
            assert!(run(saved, "-g 1 -p 3").ok() == expected, "variant {number} of {}", &clean[..12]);
        }
    }
    assert_eq!(run(&ox, "-g 1 -p 3").ok(), OX_RULE.run(&ox, 1, false));
    assert_eq!(
        run(format!("200 130\n{life}"), "-g 1 -p 3").ok(),
        format!("200\n130\n{}", LIFE.run(&life, 1, false))
    );
}

#[test]
fn single_cells_may_have_separators_and_a_title_gets_a_note() {
    for saved in ["o O x\nX . o", "o,O,x\nX,.,o", "o; O; x;\nX; .; o;", "o\tO\tx\nX\t.\to"] {
        assert_eq!(run(saved, "-g 0").ok(), "oOx\nX.o\n");
    }
    for header in ["", "c1,c2,c3\n", "\"V1\",\"V2\",\"V3\"\n", "A,B,C\n", "x0,x1,x2\n"] {
        assert_eq!(run(format!("{header}\"0\",\"1\",\"1\"\n1,0,0\n"), "-g 0").ok(), "011\n100\n", "{header}");
    }
    assert_eq!(run("My grid,,\n,,\n0,1,1\n1,0,0\n,,\n", "-g 0").ok(), "011\n100\n");
    run("Glider\nx = 3, y = 3\nbo$2bo$3o!", "").says(&["skipped the title `Glider`"]).ok();
    assert_eq!(run("1,1\n0,1\n1,0\n", "-g 0").ok(), "11\n01\n10\n");
    assert_eq!(run("Time Step #0\noOx\n", "-g 0").says(&["skipped the title `Time Step #0`"]).ok(), "oOx\n");
}

#[test]
fn a_counted_file_takes_any_white_space() {
    for saved in ["2 3 010 111", "2 3\n0 1 0\n1 1 1", "2\n3\n010111", "2 3 0 1 0 1 1 1", "2\n3\n\n010\n\n111"]
    {
        assert_eq!(run(saved, "-g 0").ok(), "2\n3\n010\n111\n", "{saved:?}");
    }
}

#[test]
fn a_file_that_is_both_counted_and_a_matrix_needs_from() {
    run("1\n1\n1\n", "-g 0").refuses(&["--from"]);
    assert_eq!(run("1\n1\n1\n", "-g 0 --from counted --to matrix").ok(), "1\n");
    assert_eq!(run("1\n1\n1\n", "-g 1 --from matrix").ok(), "0\n1\n0\n");
    assert_eq!(run("10\n11\n01\n", "-g 0 --to counted").ok(), "3\n2\n10\n11\n01\n");
}

#[test]
fn a_board_keeps_its_display_symbols_and_is_width_first() {
    assert_eq!(run("3,2\n█·\nXOX\nxox\n", "-g 0").ok(), "3,2\n█,·\nxox\nxox\n");
    assert_eq!(run("2,1\n ,-\nox\n", "-g 0").ok(), "2,1\n ,-\nox\n");
    assert_eq!(run("3,2\n@,-\nxox\nxxo\n", "-g 0 --to counted").ok(), "2\n3\n010\n001\n");
}

#[test]
fn a_two_state_rule_keeps_the_symbols_of_a_matrix() {
    for pair in ["01", ".O", ".o", ".*", ".#", "-+"] {
        let spell = |text: &str| rows(text).replace('d', &pair[..1]).replace('a', &pair[1..]);
        assert_eq!(run(spell("dad/dad/dad"), "--rule life -g 1").ok(), spell("ddd/aaa/ddd"));
    }
}

#[test]
fn only_dots_and_o_run_as_ox_with_a_warning_unless_another_symbol_comes_late() {
    let large = Rng::new(3).matrix(".O", 300, 100);
    for start in [".O.\nOO.\n", &large] {
        let ran = run(start, "-g 1").says(&["cs3361-fall2020", "cs3361-spring2024", "life"]);
        assert_eq!(ran.ok(), OX_RULE.run(start, 1, false));
    }
    run(format!("{} ", large.trim_end()), "-g 0").says(&["runs as ox"]).ok();
    assert_eq!(run(large + &"x".repeat(100), "-g 1").exits(0).err, "");
}

#[test]
fn pad_fills_right_and_below_and_says_how_much() {
    assert_eq!(run("o\nOxX\noo\n", "-g 0 --pad").says(&["2 short rows"]).ok(), rows("o../OxX/oo."));
    assert_eq!(
        run("3\n2\n11\n1\n", "-g 0 --pad").says(&["1 short row and 1 missing row"]).ok(),
        rows("3/2/11/10/00")
    );
    run("2\n2\n11\n111\n", "--pad").refuses(&["line 4, column 3"]);
}

#[test]
fn gzip_works_on_both_sides() {
    let sandbox = Sandbox::with_input(rows("010/011"));
    sandbox.sim("-i in -o a.RLE.gz -g 0").ok();
    assert!(sandbox.shell("gzip -dc a.RLE.gz").ok().ends_with("bo$b2o!\n"));
    assert_eq!(sandbox.shell("gzip -c in | $SIM -i - -o - -g 0").ok(), rows("010/011"));
    sandbox.shell("head -c 30 a.RLE.gz > cut.gz; $SIM -i cut.gz -o -").refuses(&["cut.gz", "cut short"]);
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_two_state_grid_survives_every_format(
        format in select(&["matrix", "counted", "board", "rle", "cells", "life106"][..]),
        (rows, cols) in (2..12usize, 2..90usize),
        symbols in select(&["01", "0000000001", "0", "1"][..]),
        rule in select(&["B3/S23", "B36/S125H", "B0/S8"][..]),
        edges in select(&["dead", "wrap"][..]),
        seed: u64,
    ) {
        let start = Rng::new(seed).matrix(symbols, rows, cols);
        let options = format!("--from matrix --rule {rule} --edges {edges}");
        let written = run(&start, &format!("{options} -g 0 --to {format}")).ok();
        prop_assert_eq!(&run(&written, "-g 0 --to matrix").ok(), &start);
        if ["rle", "cells", "life106"].contains(&format) {
            prop_assert_eq!(run(&written, "-g 3 --to matrix").ok(), run(&start, &format!("{options} -g 3")).ok());
        }
    }

    #[test]
    fn a_pattern_keeps_its_place_in_every_pattern_format(
        format in select(&["rle", "cells", "life106"][..]),
        points in prop::collection::btree_set((-40..40i64, -90..90i64), 0..30),
    ) {
        let start = points.iter().fold("#Life 1.06\n#R B36/S23\n".to_owned(), |text, (y, x)| format!("{text}{x} {y}\n"));
        prop_assert_eq!(run(run(&start, &format!("-g 0 --to {format}")).ok(), "-g 0 --to life106").ok(), start);
    }
}

#[test]
fn many_states_survive_rle() {
    let start = Rng::new(4).matrix(".oOxX", 9, 100);
    let written = run(&start, "-g 0 --to rle --rule cs3361-2025").prints(&["rule = cs3361-2025:T100,9"]).ok();
    assert!(written.lines().all(|line| line.len() <= 70));
    assert_eq!(run(written, "-g 0 --to matrix").ok(), start);
    let states = "x = 7, y = 1, rule = /2/256\nAXpA.2qXyO!\n";
    assert_eq!(run(states, "-g 0").ok(), format!("#CXRLE Pos=0,0\n{states}"));
}
