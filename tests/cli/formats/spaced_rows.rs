//! Rows with the same gap after each cell are read and written many cells at a time.

use sim_test_support::Rng;

use super::separated;
use crate::support::run;

#[test]
fn rows_of_any_width_keep_their_cells() {
    let mut rng = Rng::new(1);
    for cols in [5, 64, 65, 4096, 4097, 9000] {
        let grid = rng.matrix(".oOxX", 4, cols);
        for (gap, line_end) in [(" ", "\n"), ("\t", "\n"), (";", ";\n"), (", ", "\n"), (", ", ",\n")] {
            let input = separated(&grid, gap).replace('\n', line_end);
            assert!(run(input, "-g 0").ok() == grid, "{cols} columns, {gap:?}, {line_end:?}");
        }
        assert!(run(&grid, "-g 0 --separator comma").ok() == separated(&grid, ","), "{cols} columns");
    }
}

#[test]
fn one_wrong_gap_in_a_long_row_is_refused() {
    for (gap, fault, error) in [
        (",", "o;o", "both commas and semicolons"),
        (",", "o,,,o", "a cell is missing"),
        (",", "ooo", "groups of cells"),
        (", ", "o,,o", "a cell is missing"),
        (", ", "o; o", "both commas and semicolons"),
        (", ", "oo", "groups of cells"),
        (" ", "o ?", "unknown symbol `?`"),
    ] {
        let cells = format!(".{gap}o{gap}").repeat(50);
        let good_rows = format!("{cells}{cells}o{gap}o\n").repeat(3);
        for bad_row in [format!("{cells}{fault}{gap}{cells}"), format!("{cells}{cells}{fault}")] {
            run(format!("{good_rows}{bad_row}\n"), "-g 0").refuses(&["line 4", error]);
        }
    }
}
