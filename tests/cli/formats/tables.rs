//! Cells with separators between them, as spreadsheets, NumPy and pandas write them.

use itertools::Itertools;
use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::{LIFE, OX_RULE};

use super::{separated, with_cells_as};
use crate::support::{Sandbox, rows, run};

/// The `table` of so many `cols` as pandas writes it, with a number above each column and before each row.
fn with_labels(table: &str, cols: usize, separator: &str) -> String {
    let mut text = format!("{separator}{}\n", (0..cols).join(separator));
    for (row, cells) in table.lines().enumerate() {
        text += &format!("{row}{separator}{cells}\n");
    }
    text
}

#[test]
fn what_numpy_and_pandas_write_by_default_is_read() {
    let cols = 11;
    let start = Rng::new(2).matrix("01", 12, cols);
    let savetxt = with_cells_as(&start, " ", |digit| format!("{digit}.000000000000000000e+00"));
    let floats = with_cells_as(&start, ",", |digit| format!("{digit}.0"));
    let booleans = separated(&start, ",").replace('0', "False").replace('1', "True");
    for saved in [
        savetxt.clone(),
        format!("# a header\n{savetxt}"),
        with_labels(&separated(&start, ","), cols, ","),
        with_labels(&separated(&start, "\t"), cols, "\t"),
        with_labels(&floats, cols, ","),
        with_labels(&booleans, cols, ","),
        format!("0,1,2,3,4,5,6,7,8,9,10\n{}", separated(&start, ",")),
    ] {
        assert_eq!(run(&saved, "-g 1").ok(), LIFE.run(&start, 1, Dead), "{saved}");
    }
    for (saved, expected) in [
        ("1.000000000000000000e+00\n0.000000000000000000e+00\n", "1/0"),
        (",0,1\n0,1,0\n1,0,0\n", "10/00"),
        ("0,1,0,0\n1,0,0,1\n2,1,1,1\n", "100/001/111"),
        (",0\n0,1\n", "1"),
        (",a,b\n0,1,0\n1,0,0\n", "10/00"),
        ("\"\",\"V1\",\"V2\"\n\"1\",1,0\n\"2\",0,0\n", "10/00"),
        (",0,1\n0,o,X\n1,.,x\n", "oX/.x"),
    ] {
        assert_eq!(run(saved, "-g 0").ok(), rows(expected), "{saved}");
    }
    run("0,1,2\n4,4,4\n", "-g 0 --rule ox").says(&["warning", "numbers the columns"]).ok();
    run("0,1,0,2\n1,1,1,0\n2,0,4,1\n", "-g 0 --rule ox").says(&["warning", "numbers the rows"]).ok();
}

#[test]
fn a_separator_comes_from_the_option_or_the_extension_and_stays_out_of_snapshots() {
    let start = Rng::new(5).matrix(".oOxX", 150, 130);
    let sandbox = Sandbox::with_input(&start);
    let end = OX_RULE.run(&start, 1, Dead);
    for (arguments, name, separator) in [
        ("", "out.csv", ","),
        ("", "out.TSV", "\t"),
        ("--separator space", "out.txt", " "),
        ("--separator tab", "out.csv", "\t"),
    ] {
        sandbox.sim(&format!("-i in -o {name} -g 1 -p 3 --snapshots steps {arguments}")).ok();
        assert!(sandbox.read(name) == separated(&end, separator), "{name}");
    }
    assert!(sandbox.read("steps/time_step_1.dat") == end);
    assert_eq!(sandbox.shell("echo 'o O' | $SIM -i - -o a.csv.gz -g 0; gzip -dc a.csv.gz").ok(), "o,O\n");
    assert_eq!(sandbox.shell("$SIM random --rows 1 --cols 2 --density 0 -o r.csv; cat r.csv").ok(), ".,.\n");
    assert_eq!(
        sandbox.shell("echo '2 2 11 11' | $SIM analyze - -o a.tsv > said; cat a.tsv").ok(),
        "1\t1\n1\t1\n"
    );
    assert_eq!(sandbox.shell("echo '5 5 1 2 3' | $SIM -i - -o c.csv -g 0; cat c.csv").ok(), "5,5,1\n2,3\n");
}

#[test]
fn blanks_and_empty_cells_for_dead_ones_are_refused_as_that() {
    for (input, phrase) in [
        ("\t1\t\n\t1\t\n\t1\t\n", "no dead cells"),
        ("\t1\n1\t1\n", "no dead cells"),
        ("1\t\t1\n1\t\t1\n", "a cell is missing"),
        ("\t\t\n1\t1\t1\n\t\t\n", "no dead cells"),
        ("1\t1\t\n1\t1\t\n", "no dead cells"),
        ("X\t\tX\n\tX\tX\n", "no dead cells"),
        ("\t\t\t\n\to\tX\t\n\tO\tx\t\n\t\t\t\n", "no dead cells"),
        (",1,\n,1,\n", "no dead cells"),
        ("1,1,\n1,1,\n", "no dead cells"),
        ("0\t1\t\t1\n0\t1\t\t1\n", "line 1, column 5: a cell is missing"),
        ("0\t1\n\t0\t1\n", "line 2, column 1: a cell is missing"),
        ("\t0\t1\n0\t1\n", "cells are missing"),
        ("1.0,,1.0\n0.0,1.0,1.0\n", "a cell is missing"),
        (" * \n * \n * \n", "no dead cells"),
        (" *\n  *\n***\n", "no dead cells"),
        ("   \n***\n   \n", "no dead cells"),
        ("## #\n#  #\n", "no dead cells"),
        ("oX o\n OxX\n", "no dead cells"),
        ("3 3\n * \n * \n * \n", "no dead cells"),
    ] {
        run(input, "-g 0").refuses(&[phrase, "write every dead cell"]);
    }
    assert_eq!(
        run("* *\n* *\n", "-g 0").says(&["warning", "spaces were read as separators"]).ok(),
        "**\n**\n"
    );
    for full in ["  1 1\n  1 1\n", "1\t1\n1\t1\n", "1, 1\n1, 1\n", "11 \n11\n"] {
        assert_eq!(run(full, "-g 0").ok(), "11\n11\n", "{full:?}");
    }
}

#[test]
fn an_empty_cell_is_found_deep_in_a_large_file() {
    let table = separated(&Rng::new(1).matrix("01", 3000, 60), "\t");
    let row_without_first_cell = "\t1".repeat(60);
    run(format!("{table}{row_without_first_cell}\n"), "-g 0")
        .refuses(&["line 3001, column 1", "a cell is missing"]);
}

#[test]
fn decimal_commas_are_not_taken_for_separators() {
    run("1,0;0,0\n0,0;1,0\n", "-g 0").refuses(&["both commas and semicolons"]);
    assert_eq!(run("0,1;\n1,1;\n", "-g 0").ok(), "01\n11\n");
}
