//! Grids in plain text: the matrix, the counted file and the board.

use crate::support::{rows, run};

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
fn a_board_keeps_its_display_symbols_and_is_width_first() {
    assert_eq!(run("3,2\n█·\nXOX\nxox\n", "-g 0").ok(), "3,2\n█,·\nxox\nxox\n");
    assert_eq!(run("2,1\n ,-\nox\n", "-g 0").ok(), "2,1\n ,-\nox\n");
    assert_eq!(run("3,2\n@,-\nxox\nxxo\n", "-g 0 --to counted").ok(), "2\n3\n010\n001\n");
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
