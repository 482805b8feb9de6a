//! Golly's `.rule` files: what their tables, trees and colours mean, and their faults.

use std::fs::File;
use std::io::BufReader;

use super::model::{Around, RING, assert_rule, count};
use super::{becomes, table};
use crate::support::{Sandbox, fixture, fixture_text, rows};

#[track_caller]
fn assert_file(text: &str, states: usize, next: &dyn Fn(Around) -> u8) {
    let sandbox = Sandbox::new();
    sandbox.write("T.rule", text);
    assert_rule(&sandbox.path("T.rule").to_string_lossy(), states, next);
}

#[test]
fn wireworld_runs_as_a_sum() {
    assert_file(&fixture_text("WireWorld.rule"), 4, &|at| match (at(0, 0), count(at, |state| state == 1)) {
        (3, 1 | 2) => 1,
        (state, _) => [0, 2, 3, 3][usize::from(state)],
    });
    let table = Sandbox::new().sim(&format!("rules '{}' --table", fixture("WireWorld.rule").display()));
    table.prints(&["C   C A A C C C C C C\n"]).ok();
}

#[test]
fn a_line_stands_for_each_of_its_symmetries() {
    // For each neighbourhood its places in the ring, and for each symmetry where the line's 1 and 2 may be.
    type Symmetries<'a> = &'a [(&'a str, &'a str)];
    let layouts: [(&str, &[usize], Symmetries); 4] = [
        (
            "Moore",
            &[0, 1, 2, 3, 4, 5, 6, 7],
            &[
                ("none", "01"),
                ("reflect_horizontal", "01 07"),
                ("rotate4", "01 23 45 67"),
                ("rotate4reflect", "01 23 45 67 07 21 43 65"),
                ("rotate8", "01 12 23 34 45 56 67 70"),
                ("rotate8reflect", "01 12 23 34 45 56 67 70 10 21 32 43 54 65 76 07"),
            ],
        ),
        (
            "vonNeumann",
            &[0, 2, 4, 6],
            &[
                ("reflect_horizontal", "02 06"),
                ("rotate4", "02 24 46 60"),
                ("permute", "02 04 06 20 24 26 40 42 46 60 62 64"),
            ],
        ),
        (
            "hexagonal",
            &[0, 2, 3, 4, 6, 7],
            &[
                ("rotate2", "02 46"),
                ("rotate3", "02 34 67"),
                ("rotate6reflect", "02 23 34 46 67 70 20 32 43 64 76 07"),
            ],
        ),
        ("oneDimensional", &[6, 2], &[("none", "62"), ("reflect", "62 26")]),
    ];
    for (neighborhood, ring, symmetries) in layouts {
        let others = &["c", "d", "e", "f", "g", "h"][..ring.len() - 2];
        let variables: String = others.iter().map(|name| format!("var {name}={{0,1,2}}\n")).collect();
        let line = format!("{variables}0 1 2 {} 2", others.join(" "));
        for (symmetry, pairs) in symmetries {
            assert_file(&table("T", 3, neighborhood, symmetry, &line), 3, &|at| {
                let state =
                    |place: u8| at(RING[usize::from(place - b'0')].0, RING[usize::from(place - b'0')].1);
                let fits = |pair: &str| pair.bytes().map(state).eq([1, 2]);
                if at(0, 0) == 0 && pairs.split(' ').any(fits) { 2 } else { at(0, 0) }
            });
        }
    }
}

#[test]
fn a_repeated_variable_has_one_value_and_the_first_line_decides() {
    let lines = "1112 # bare digits\nvar a={1,2}\nvar b={0,a}\nvar c={b}\nb,a,a,a\n2,b,c,0";
    assert_file(&table("T", 3, "oneDimensional", "none", lines), 3, &|at| match [
        at(0, 0),
        at(-1, 0),
        at(1, 0),
    ] {
        [1, 1, 1] => 2,
        [_, west, east] if west == east && west != 0 => west,
        [centre, ..] => centre % 2,
    });
    // Where both 1 and 2 fit, the value that is listed first wins.
    let lines = "var a={2,1}\nvar b={0,1,2}\n0,a,b,a";
    assert_file(&table("T", 3, "oneDimensional", "reflect", lines), 3, &|at| match at(0, 0) {
        0 => at(-1, 0).max(at(1, 0)),
        state => state,
    });
}

/// Copies the western neighbour.
const TREE: &str = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n\
                    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";

#[test]
fn a_tree_of_four_neighbours_starts_at_north() {
    assert_file(TREE, 2, &|at| at(-1, 0));
}

#[test]
fn pictures_have_the_colours_of_the_file_or_of_its_family() {
    let sandbox = Sandbox::with_input(rows("ABE"));
    let pixels = || {
        sandbox.sim("-i in -o out.png --from matrix -g 0 --cell-size 1 --rule Lone-1.rule").ok();
        let mut decoder = png::Decoder::new(BufReader::new(File::open(sandbox.path("out.png")).unwrap()));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut pixels = [0; 9];
        decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
        pixels
    };
    sandbox.write("Lone-1.rule", becomes("Lone-1", 2));
    sandbox.write("Lone-shared.rule", "@RULE Lone-shared\n@COLORS\n0 0 200 40 80 0\n");
    assert_eq!(pixels(), [0, 0, 200, 10, 20, 150, 40, 80, 0]);
    sandbox.write(
        "Lone-1.rule",
        becomes("Lone-1", 2) + "@COLORS\n1 1 2 3 blue\n2 4 5 6\n5 7 8 9\n99 0 0 0\n3 300 0 0\n",
    );
    assert_eq!(pixels(), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    sandbox.sim("rules Lone-1.rule").says(&["line 12", "colour is ignored"]).ok();
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    let (sandbox, table) = (Sandbox::new(), fixture_text("WireWorld.rule"));
    for (good, from, to, phrases) in [
        (&table[..], "@RULE", "RULE", ["line 1,", "doesn't start with @RULE"]),
        (&table, "@TABLE", "@TABEL", ["line 1,", "no @TABLE or @TREE"]),
        (&table, "n_states:4", "n_states:257", ["line 7, column 10", "2 to 256"]),
        (&table, "Moore", "Margolus", ["line 8, column 14", "vonNeumann"]),
        (&table, "permute", "rotate3", ["line 9, column 12", "rotate8reflect"]),
        (&table, "symmetries:permute", "", ["line 12,", "`symmetries:`"]),
        (&table, "var any8={any1}", "n_states:5", ["line 19,", "too late"]),
        (&table, "{0,1,2,3}", "{0,1,2,4}", ["line 12, column 17", "no state `4`"]),
        (&table, "{0,1,2,3}", "{}", ["line 12,", "no states"]),
        (&table, "3, 1,1,1,", "3, 1,one,1,", ["line 28, column 6", "unknown variable `one`"]),
        (&table, "3, 1,1,1,", "3, 1,1,", ["line 28,", "9 items, and needs 10"]),
        (&table, "any8, 1", "any8, any1", ["line 29, column 42", "could be any"]),
        (TREE, "num_neighbors=4", "num_neighbors=6", ["line 4, column 15", "4 or 8"]),
        (TREE, "num_states=2\n", "", ["line 2,", "no num_states="]),
        (TREE, "1 1 1", "1 1 2", ["line 7, column 5", "a state from 0 to 1"]),
        (TREE, "3 2 2", "3 2 0", ["line 10, column 5", "earlier node of level 2"]),
        (TREE, "3 2 2", "3 2", ["line 10,", "2 items"]),
        (TREE, "5 6 6\n", "", ["line 12,", "7 nodes"]),
        (TREE, "5 6 6", "4 4 4", ["line 13,", "needs level 5"]),
    ] {
        sandbox.write("T.rule", good.replace(from, to));
        sandbox.sim("rules T.rule").says(&["T.rule"]).refuses(&phrases);
    }
}

/// 256 states, with the variables `a` to `h` for all of them.
fn vast_table(symmetries: &str, line: &str) -> Sandbox {
    let all: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables: String = ('a'..='h').map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect();
    let sandbox = Sandbox::with_input("x = 2, y = 1\nyOA!");
    sandbox.write("T.rule", table("T", 256, "Moore", symmetries, &(variables + line)));
    sandbox
}

#[test]
fn a_table_is_not_listed_case_by_case_and_one_that_expands_without_end_is_refused() {
    vast_table("permute", "1,255,b,c,d,e,f,g,h,2")
        .sim("-i in -o - -g 1 --rule T.rule")
        .prints(&["yOB!"])
        .ok();
    vast_table("none", "0,a,a,b,b,c,c,d,d,1").sim("rules T.rule").refuses(&[
        "line 14",
        "4294967296 lines",
        "1048576",
    ]);
}

#[test]
fn a_table_with_a_vast_diagram_runs_case_by_case() {
    // The diagram would have to remember the states of all four corners.
    let mut lines =
        format!("var x={{{}}}\n", (0..32).map(|state| state.to_string()).collect::<Vec<_>>().join(","));
    lines.extend(('a'..='h').map(|name| format!("var {name}={{x}}\n")));
    let text = table("T", 32, "Moore", "rotate4", &(lines + "a,b,x,c,d,x,e,f,g,x\n0,a,b,c,d,e,f,g,h,5"));
    assert_file(&text, 32, &|at| {
        let ring = |place: usize| at(RING[place % 8].0, RING[place % 8].1);
        let pairs = [1, 3, 5, 7].into_iter().filter(|&corner| ring(corner) == ring(corner + 3));
        pairs.map(ring).min().unwrap_or(if at(0, 0) == 0 { 5 } else { at(0, 0) })
    });
    let sandbox = Sandbox::with_input(rows("A"));
    sandbox.write("T.rule", text);
    sandbox.sim("-i in -o - -v --from matrix --rule T.rule").says(&["case-by-case"]).ok();
}

#[test]
#[ignore = "takes some seconds"]
fn a_table_with_too_many_cases_and_a_vast_diagram_is_refused() {
    vast_table("permute", "0,a,a,b,b,c,d,e,f,1").sim("rules T.rule").refuses(&[
        "line 14",
        "131072 cases",
        "256 MiB",
    ]);
}
