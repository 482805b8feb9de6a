//! Golly's `.rule` files: what their tables, trees and colours mean, and their faults.

use itertools::Itertools;

use super::model::{NextState, assert_rule};
use super::{becomes, table};
use crate::support::{Sandbox, fixture, fixture_text, rows};

/// Asserts that the `.rule` file with this `text` steps a random torus as `next` does.
#[track_caller]
fn assert_file(text: &str, states: usize, next: NextState) {
    let sandbox = Sandbox::new();
    sandbox.write("T.rule", text);
    assert_rule(&sandbox.path("T.rule").to_string_lossy(), states, next);
}

#[test]
fn wireworld_runs_as_a_sum() {
    const HEAD: u8 = 1;
    const TAIL: u8 = 2;
    const WIRE: u8 = 3;
    assert_file(
        &fixture_text("WireWorld.rule"),
        4,
        &|around| match (around.centre(), around.count_of(HEAD)) {
            (WIRE, 1 | 2) => HEAD,
            (HEAD, _) => TAIL,
            (TAIL, _) => WIRE,
            (state, _) => state,
        },
    );
    let table = Sandbox::new().sim(&format!("rules '{}' --table", fixture("WireWorld.rule").display()));
    table.prints(&["C   C A A C C C C C C\n"]).ok();
}

/// Tests a table whose one line turns a 0 into a 2 if its first neighbour is 1 and its second is 2.
///
/// `pairs` lists where the `symmetry` lets those two stand, with places as `Around::neighbour` numbers them.
/// For example, `01` is a 1 in the north and a 2 in the north-east.
#[track_caller]
fn assert_symmetry(neighborhood: &str, neighbours: usize, symmetry: &str, pairs: &str) {
    let others = &["c", "d", "e", "f", "g", "h"][..neighbours - 2];
    let variables: String = others.iter().map(|name| format!("var {name}={{0,1,2}}\n")).collect();
    let lines = format!("{variables}0 1 2 {} 2", others.join(" "));
    assert_file(&table("T", 3, neighborhood, symmetry, &lines), 3, &|around| {
        let state_at = |digit: u8| around.neighbour(usize::from(digit - b'0'));
        let fits = |pair: &str| pair.bytes().map(state_at).eq([1, 2]);
        if around.centre() == 0 && pairs.split(' ').any(fits) { 2 } else { around.centre() }
    });
}

#[test]
fn a_line_stands_for_each_of_its_symmetries() {
    assert_symmetry("Moore", 8, "none", "01");
    assert_symmetry("Moore", 8, "reflect_horizontal", "01 07");
    assert_symmetry("Moore", 8, "rotate4", "01 23 45 67");
    assert_symmetry("Moore", 8, "rotate4reflect", "01 23 45 67 07 21 43 65");
    assert_symmetry("Moore", 8, "rotate8", "01 12 23 34 45 56 67 70");
    assert_symmetry("Moore", 8, "rotate8reflect", "01 12 23 34 45 56 67 70 10 21 32 43 54 65 76 07");
    assert_symmetry("vonNeumann", 4, "reflect_horizontal", "02 06");
    assert_symmetry("vonNeumann", 4, "rotate4", "02 24 46 60");
    assert_symmetry("vonNeumann", 4, "permute", "02 04 06 20 24 26 40 42 46 60 62 64");
    assert_symmetry("hexagonal", 6, "rotate2", "02 46");
    assert_symmetry("hexagonal", 6, "rotate3", "02 34 67");
    assert_symmetry("hexagonal", 6, "rotate6reflect", "02 23 34 46 67 70 20 32 43 64 76 07");
    assert_symmetry("oneDimensional", 2, "none", "62");
    assert_symmetry("oneDimensional", 2, "reflect", "62 26");
}

#[test]
fn a_repeated_variable_has_one_value_and_the_first_line_decides() {
    let lines = "1112 # bare digits\nvar a={1,2}\nvar b={0,a}\nvar c={b}\nb,a,a,a\n2,b,c,0";
    let text = table("T", 3, "oneDimensional", "none", lines);
    assert_file(&text, 3, &|around| match [around.at(-1, 0), around.centre(), around.at(1, 0)] {
        [1, 1, 1] => 2,
        [west, _, east] if west == east && west != 0 => west,
        [_, 2, _] => 0,
        [_, centre, _] => centre,
    });
    // Where both 1 and 2 fit, the value that is listed first wins.
    let lines = "var a={2,1}\nvar b={0,1,2}\n0,a,b,a";
    assert_file(&table("T", 3, "oneDimensional", "reflect", lines), 3, &|around| match around.centre() {
        0 => around.at(-1, 0).max(around.at(1, 0)),
        state => state,
    });
}

/// A rule that gives each cell the state of its western neighbour.
const TREE: &str = "@RULE T\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=8\n\
                    1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";

#[test]
fn a_tree_of_four_neighbours_starts_at_north() {
    assert_file(TREE, 2, &|around| around.at(-1, 0));
}

#[test]
fn pictures_have_the_colours_of_the_file_or_of_its_family() {
    let sandbox = Sandbox::with_input(rows("ABE"));
    let pixels = || {
        sandbox.sim("-i in -o out.png --from matrix -g 0 --cell-size 1 --rule Lone-1.rule").ok();
        sandbox.png("out.png").pixels
    };
    sandbox.write("Lone-1.rule", becomes("Lone-1", 2));
    // Six numbers are a gradient from the first live state to the last.
    sandbox.write("Lone-shared.rule", "@RULE Lone-shared\n@COLORS\n0 0 200 40 80 0\n");
    assert_eq!(pixels(), [[0, 0, 200], [10, 20, 150], [40, 80, 0]]);
    let colours = "@COLORS\n1 1 2 3 blue\n2 4 5 6\n5 7 8 9\n99 0 0 0\n3 300 0 0\n";
    sandbox.write("Lone-1.rule", becomes("Lone-1", 2) + colours);
    assert_eq!(pixels(), [[1, 2, 3], [4, 5, 6], [7, 8, 9]]);
    sandbox.sim("rules Lone-1.rule").says(&["line 12", "colour is ignored"]).ok();
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    let sandbox = Sandbox::new();
    let table = fixture_text("WireWorld.rule");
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

/// The lines of a table that declare the variables `a` to `h`, each for all of so many `states`.
fn variables_for_all(states: usize) -> String {
    let all = (0..states).join(",");
    ('a'..='h').map(|name| format!("var {name}={{{all}}}\n")).collect()
}

/// A sandbox whose file `T.rule` has 256 states and one `line`, which may use the variables `a` to `h`.
fn vast_table(symmetries: &str, line: &str) -> Sandbox {
    let sandbox = Sandbox::with_input("x = 2, y = 1\nyOA!");
    sandbox.write("T.rule", table("T", 256, "Moore", symmetries, &(variables_for_all(256) + line)));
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
    let lines = variables_for_all(32) + "var x={a}\na,b,x,c,d,x,e,f,g,x\n0,a,b,c,d,e,f,g,h,5";
    let text = table("T", 32, "Moore", "rotate4", &lines);
    assert_file(&text, 32, &|around| {
        // The first line fits where a corner equals the neighbour three places on.
        // The lowest such state wins.
        let corners = [1, 3, 5, 7]
            .into_iter()
            .filter(|&corner| around.neighbour(corner) == around.neighbour(corner + 3));
        match corners.map(|corner| around.neighbour(corner)).min() {
            Some(state) => state,
            None if around.centre() == 0 => 5,
            None => around.centre(),
        }
    });
    let sandbox = Sandbox::with_input(rows("A"));
    sandbox.write("T.rule", text);
    sandbox.sim("-i in -o - -v --from matrix --rule T.rule").says(&["list of cases"]).ok();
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
