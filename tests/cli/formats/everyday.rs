//! Grids as people type them, and as NumPy, pandas and image programs write them.

use crate::support::oracle::{LIFE, OX_RULE};
use crate::support::{Rng, Sandbox, rows, run};

/// `matrix` with each cell as `word` spells it, and `separator` between two.
fn respelled(matrix: &str, separator: &str, word: impl Fn(char) -> String) -> String {
    matrix.lines().map(|row| Vec::from_iter(row.chars().map(&word)).join(separator) + "\n").collect()
}

fn in_symbols(matrix: &str, symbols: &str, separator: &str) -> String {
    respelled(matrix, separator, |digit| symbols.chars().nth(usize::from(digit == '1')).unwrap().into())
}

fn ox_in_numbers(matrix: &str, separator: &str) -> String {
    respelled(matrix, separator, |symbol| ".oOxX".find(symbol).unwrap().to_string())
}

#[test]
fn life_runs_in_any_two_symbols_with_or_without_a_size_line_and_spaces() {
    // The workers read the larger grid themselves.
    for (height, width) in [(5, 7), (150, 130)] {
        let start = Rng::new(1).matrix("01", height, width);
        let end = LIFE.run(&start, 2, false);
        for (symbols, options) in [
            (".X", "--rule life"),
            (".x", "--rule life"),
            (".*", ""),
            (".#", ""),
            ("xo", "--symbols xo"),
            ("-@", "--symbols -@"),
            ("#.", "--symbols '#.'"),
            ("10", "--symbols 10"),
            ("·█", "--symbols ·█"),
        ] {
            for size in [String::new(), format!("{height} {width}\n"), format!("{height},{width}\n")] {
                for separator in ["", " "] {
                    if size.contains(',') && symbols == "10" {
                        continue;
                    }
                    let input = size.clone() + &in_symbols(&start, symbols, separator);
                    let header = if size.is_empty() { String::new() } else { format!("{height}\n{width}\n") };
                    let ran = run(&input, &format!("-g 2 -p 2 {options}"));
                    let expected = header + &in_symbols(&end, symbols, "");
                    assert!(
                        ran.out == expected && ran.err.is_empty(),
                        "{symbols} {size:?} {separator:?}: {}",
                        ran.err
                    );
                }
            }
        }
    }
}

#[test]
fn symbols_are_held_to_the_rule_and_pass_to_any_matrix_that_is_written() {
    assert_eq!(run("x = 3, y = 1\nobo!", "-g 0 --to matrix --symbols _Y").ok(), "Y_Y\n");
    assert_eq!(run("abcde\n", "-g 0 --symbols abcde --to rle").ok(), run(".oOxX\n", "-g 0 --to rle").ok());
    assert_eq!(run(".*\n", "-g 0 --to counted").ok(), "1\n2\n01\n");
    assert_eq!(Sandbox::new().sim("random --rows 1 --cols 3 --density 1 --symbols _Y -o -").ok(), "YYY\n");
    run("ab\n", "--symbols abc").refuses(&["3 symbols", "life has 2 states"]);
    run("ab\n", "--symbols ab --rule ox").refuses(&["2 symbols", "ox has 5 states"]);
    run("ab\naq\n", "--symbols ab").refuses(&["line 2, column 2", "`a` or `b`"]);
    run("·█\n·▒\n", "--symbols ·█").refuses(&["line 2, column 2", "U+2592"]);
    for (symbols, cause) in [("aa", "two states"), ("' #'", "blanks"), ("a", "each state")] {
        run("a\n", &format!("--symbols {symbols}")).refuses(&[cause]);
    }
}

#[test]
fn what_numpy_and_pandas_write_by_default_is_read() {
    let start = Rng::new(2).matrix("01", 12, 11);
    let with_labels = |table: String, separator: &str| {
        let header: String = (0..11).map(|col| format!("{separator}{col}")).collect();
        table
            .lines()
            .enumerate()
            .fold(header + "\n", |text, (row, cells)| format!("{text}{row}{separator}{cells}\n"))
    };
    let savetxt = respelled(&start, " ", |digit| format!("{digit}.000000000000000000e+00"));
    for saved in [
        savetxt.clone(),
        format!("# a header\n{savetxt}"),
        with_labels(respelled(&start, ",", String::from), ","),
        with_labels(respelled(&start, "\t", String::from), "\t"),
        with_labels(respelled(&start, ",", |digit| format!("{digit}.0")), ","),
        with_labels(respelled(&start, ",", |digit| if digit == '1' { "True" } else { "False" }.into()), ","),
        format!("0,1,2,3,4,5,6,7,8,9,10\n{}", respelled(&start, ",", String::from)),
    ] {
        assert_eq!(run(&saved, "-g 1").ok(), LIFE.run(&start, 1, false), "{saved}");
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
fn a_rule_with_more_states_takes_their_numbers() {
    let start = Rng::new(3).matrix(".oOxX", 150, 130);
    let end = ox_in_numbers(&OX_RULE.run(&start, 3, false), "");
    for separator in ["", " ", ","] {
        assert!(run(ox_in_numbers(&start, separator), "-g 3 -p 2 --rule ox").ok() == end, "{separator:?}");
    }
    assert_eq!(run("2 3\n0 4 2\n3 1 0\n", "-g 0 --rule ox --to matrix").ok(), "042\n310\n");
    // Under this rule every state above 1 only ages.
    assert_eq!(run("0,9,10\n199,2,0\n", "-g 1 --rule /8/200").ok(), "0,10,11\n0,3,0\n");
    assert_eq!(run("2 9\n3 4\n", "-g 1 --rule /8/60").ok(), "3 10\n4 5\n");
    assert_eq!(run("x = 2, y = 1, rule = /8/200\nApA!", "-g 0 --to matrix").ok(), "1 25\n");
    run("0 5\n0 0\n", "--rule ox").refuses(&["line 1, column 3", "0 to 4"]);
    run("0 200\n0 0\n", "--rule /8/200").refuses(&["line 1, column 3", "0 to 199"]);
}

#[test]
fn small_grids_of_state_numbers_are_not_taken_for_other_formats() {
    let mut rng = Rng::new(6);
    for _ in 0..40 {
        let (height, width) = (2 + rng.below(3), 3 + rng.below(2));
        let start = rng.matrix("01234", height, width);
        for size in [String::new(), format!("{height} {width}\n")] {
            let input = size + &respelled(&start, rng.pick(&[" ", ","]), String::from);
            let ran = run(&input, "-g 0 --rule ox --to matrix");
            assert_eq!(ran.out, start, "{input}{}", ran.err);
        }
    }
    run("2 2\n1 0\n4 2\n", "--rule ox").refuses(&["--from counted or --from matrix"]);
    let counted = run(".AB\nBA.\n", "-g 0 --rule /2/3 --to counted").ok();
    assert_eq!(run(&counted, "-g 0 --rule /2/3").ok(), "2\n3\n.AB\nBA.\n");
}

fn npy(element: &str, fortran_order: &str, shape: &str, cells: &[u8]) -> Vec<u8> {
    let fields = format!("{{'descr': '{element}', 'fortran_order': {fortran_order}, 'shape': ({shape}), }}");
    [b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes(), cells].concat()
}

#[test]
fn an_array_of_any_number_type_is_read() {
    let states = [0u8, 1, 1, 0, 0, 1];
    for (element, cells) in [
        ("|b1", states.to_vec()),
        ("<i8", states.map(|state| i64::from(state).to_le_bytes()).concat()),
        (">u2", states.map(|state| u16::from(state).to_be_bytes()).concat()),
        ("<f4", states.map(|state| f32::from(state).to_le_bytes()).concat()),
        ("<f8", states.map(|state| f64::from(state).to_le_bytes()).concat()),
    ] {
        assert_eq!(run(npy(element, "False", "2, 3", &cells), "-g 0 --to matrix").ok(), rows("011/001"));
        assert_eq!(run(npy(element, "True", "2, 3", &cells), "-g 0 --to matrix").ok(), rows("010/101"));
    }
    for (array, cause) in [
        (npy("|u1", "False", "2, 2", &[0, 1, 3, 0]), "the cell [1, 0] is 3"),
        (npy("|i1", "False", "1, 1", &[255]), "is -1"),
        (npy("|u1", "False", "2, 2", &[0, 1, 1]), "cut short"),
        (npy("|u1", "False", "1, 2", &[0, 1, 1]), "more data"),
        (npy("|u1", "False", "3,", &[0, 1, 1]), "shape is `(3,)`"),
        (npy("<U1", "False", "1, 1", &[0; 4]), "type `<U1`"),
    ] {
        run(array, "").refuses(&[cause]);
    }
}

#[test]
fn an_array_is_written_as_numpy_would_and_survives_workers_gzip_and_resuming() {
    for (rule, states) in [("ox", 5), ("/8/256", 256)] {
        let mut rng = Rng::new(4);
        let cells = Vec::from_iter((0..150 * 130).map(|_| rng.below(states) as u8));
        let array = npy("|u1", "False", "150, 130", &cells);
        let sandbox = Sandbox::with_input(&array);
        sandbox.sim(&format!("-i in -o same.npy -g 0 -p 3 --rule {rule}")).ok();
        assert!(std::fs::read(sandbox.path("same.npy")).unwrap() == array);
        let script = format!(
            "set -e; run() {{ $SIM --rule {rule} \"$@\"; }}; run -i in -o in.rle -g 0; run -i in.rle -o right.npy -g 7
             run -i in -o out.npy.gz -g 4 -p 2 --snapshots steps; run -i in -o out.npy.gz -g 7 -p 3 --snapshots steps --resume
             gzip -dc out.npy.gz | cmp - right.npy"
        );
        sandbox.shell(&script).says(&["resuming from generation 4"]).ok();
    }
}

#[test]
fn a_colour_image_is_read_by_its_brightest_channel_and_written_in_black_and_white() {
    let plain = "P3\n3 1\n255\n0 0 0  200 0\n0  0 0 255\n";
    assert_eq!(run(plain, "-g 0").ok(), "P3\n3 1\n255\n0 0 0 255 255 255 255 255 255\n");
    assert_eq!(run(b"P6 2 1 255\n\0\xff\0\x10\x10\x10", "-g 0 --to matrix").ok(), "10\n");
    let sandbox = Sandbox::with_input("01\n");
    sandbox.sim("-i in -o out.ppm -g 0").ok();
    assert_eq!(std::fs::read(sandbox.path("out.ppm")).unwrap(), b"P6\n2 1\n255\n\0\0\0\xff\xff\xff");
    run("oX\n", "--to ppm").refuses(&["5 states", "--to png"]);
}

#[test]
fn a_separator_comes_from_the_option_or_the_extension_and_stays_out_of_snapshots() {
    let start = Rng::new(5).matrix(".oOxX", 150, 130);
    let sandbox = Sandbox::with_input(&start);
    let end = OX_RULE.run(&start, 1, false);
    for (arguments, name, separator) in [
        ("", "out.csv", ","),
        ("", "out.TSV", "\t"),
        ("--separator space", "out.txt", " "),
        ("--separator tab", "out.csv", "\t"),
    ] {
        sandbox.sim(&format!("-i in -o {name} -g 1 -p 3 --snapshots steps {arguments}")).ok();
        assert!(sandbox.read(name) == respelled(&end, separator, String::from), "{name}");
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
fn a_run_in_other_symbols_resumes_and_is_another_run() {
    for (input, options) in
        [("3 3\n.*.\n.*.\n.*.\n", ""), ("·█·\n·█·\n·█·\n", "--symbols ·█"), ("0 2\n17 0\n", "--rule /8/99")]
    {
        let sandbox = Sandbox::with_input(input);
        let job = format!("-i in -o - {options} --snapshots steps --resume");
        sandbox.sim(&format!("{job} -g 2")).ok();
        let resumed = sandbox.sim(&format!("{job} -g 5")).says(&["from generation 2"]).ok();
        assert_eq!(resumed, run(input, &format!("-g 5 {options}")).ok());
        sandbox.sim("check --steps steps").exits(0).prints(&["right in 5 files"]);
    }
    let sandbox = Sandbox::with_input("ab\nba\n");
    sandbox.sim("-i in -o out -g 1 --symbols ab --snapshots steps").ok();
    sandbox.sim("-i in -o out --symbols ba --snapshots steps --resume").refuses(&["symbols are `ab`"]);
}

#[test]
fn a_map_rule_may_have_a_slash_anywhere() {
    for place in [6, 22] {
        let mut digits = "A".repeat(86);
        digits.replace_range(place..=place, "/");
        let written = run("010\n", &format!("-g 0 --to rle --rule MAP{digits}")).prints(&[&digits]).ok();
        assert_eq!(run(&written, "-g 0").ok(), written);
    }
}
