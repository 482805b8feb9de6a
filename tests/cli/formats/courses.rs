//! The files of other courses' assignments: Netpbm images and lists of coordinates.

use std::fs;

use crate::support::oracle::LIFE;
use crate::support::{Rng, Sandbox, rows, run};

fn converted(input: &[u8], output: &str, options: &str) -> Vec<u8> {
    let sandbox = Sandbox::with_input(input);
    sandbox.sim(&format!("-i in -o {output} {options}")).ok();
    fs::read(sandbox.path(output)).unwrap()
}

#[test]
fn every_variant_of_an_image_is_read_and_kept() {
    for (input, output) in [
        (&b"P1 3 2\n011100"[..], &b"P1\n3 2\n0 1 1\n1 0 0\n"[..]),
        (
            b"P2\n#made\n3 # wide\n2 10 4 5 10\n9 0 1 # end",
            b"P2\n# made\n# wide\n3 2\n255\n0 255 255\n255 0 0\n",
        ),
        (b"P4 3 2\n\x7f\x8a", b"P4\n3 2\n\x60\x80"),
        (b"P5 3 2 255\n\n\x80\xff\xfe\x7f ", b"P5\n3 2\n255\n\0\xff\xff\xff\0\0"),
        (b"P5 3 2 1\n\0\x01\x01\x01\0\0\n", b"P5\n3 2\n255\n\0\xff\xff\xff\0\0"),
        (b"P5 3 2 1000\n\x01\xf3\x01\xf4\x03\xe8\x02\0\0\xff\0\0", b"P5\n3 2\n255\n\0\xff\xff\xff\0\0"),
    ] {
        assert_eq!(run(input, "-g 0 --to matrix").ok(), rows("011/100"));
        assert_eq!(converted(input, "out", "-g 0"), output);
    }
    assert_eq!(converted(b"011000001\n", "out.pbm", "-g 0"), b"P4\n9 1\n\x60\x80");
}

#[test]
fn workers_read_and_write_a_large_image_and_leave_a_grey_one_to_the_parser() {
    let start = Rng::new(1).matrix("01", 700, 401);
    let image = |matrix: &str, dead: u8, alive: u8| {
        let pixels =
            matrix.bytes().filter(|&byte| byte != b'\n').map(|byte| if byte == b'0' { dead } else { alive });
        b"P5\n401 700\n255\n".iter().copied().chain(pixels).collect::<Vec<u8>>()
    };
    let expected = image(&LIFE.run(&start, 2, true), 0, 255);
    for (dead, alive) in [(0, 255), (127, 128)] {
        assert!(converted(&image(&start, dead, alive), "out", "-g 2 -p 3 --edges wrap") == expected);
    }
}

#[test]
fn coordinates_keep_their_shape_and_give_the_generations() {
    for (input, options, output) in [
        ("4\n5\n7\n3\n1 1\n1 2\n1 3\n", "", "4\n5\n7\n3\n0 2\n1 2\n2 2\n"),
        ("4\n5\n7\n3\n1 1\n1 2\n1 3\n", "-g 2", "4\n5\n7\n3\n1 1\n1 2\n1 3\n"),
        ("4 5\n3\n1 1\n1 2\n1 3\n", "-g 1", "4 5\n3\n0 2\n1 2\n2 2\n"),
        ("4,5,1,3\n1, 1\n1, 2\n1, 3\n", "", "4,5,1,3\n0, 2\n1, 2\n2, 2\n"),
        ("4 5 3 1 1 1 2 1 3", "-g 1", "4 5 3\n0 2\n1 2\n2 2\n"),
        ("4\n5\n0\n", "", "4\n5\n0\n"),
        ("1,1\n1,2\n1,3\n", "-g 1 --from coords --rows 9 --cols 9", "0,2\n1,2\n2,2\n"),
        ("0 1\n", "-g 0 --from coords --rows 2 --cols 4 --to matrix", "0100\n0000\n"),
    ] {
        assert_eq!(run(input, options).ok(), output, "{input:?}");
    }
}

#[test]
fn each_of_them_resumes_from_its_snapshots() {
    for (input, options) in [
        ("P1 5 4 00000 01110 00000 00000", ""),
        ("4\n5\n7\n3\n1 1\n1 2\n1 3\n", ""),
        ("1,1\n1,2\n1,3\n", "--from coords --rows 4 --cols 5"),
    ] {
        let (sandbox, job) = (Sandbox::with_input(input), format!("-i in -o - --snapshots steps {options}"));
        sandbox.sim(&format!("{job} -g 1")).ok();
        let resumed = sandbox.sim(&format!("{job} -g 3 --resume --to matrix")).says(&["from generation 1"]);
        assert_eq!(resumed.ok(), rows("00100/00100/00100/00000"));
    }
}

#[test]
fn bad_ones_are_refused_with_the_cause() {
    for (input, phrases) in [
        (&b"P5 3 2 255\n\0\0\0\0"[..], &["2 rows of 3 pixels", "end in row 2", "cut short"][..]),
        (b"P5 1 1 255\n\0\0", &["more pixels"]),
        (b"P5\r\n1 1\r\n255\r\n\0", &["CRLF"]),
        (b"P5 1 1 9\n\x0a", &["row 1", "pixel of 10"]),
        (b"P5 1 0 255\n", &["column 6", "`0`"]),
        (b"P5 1 1 70000\n", &["65535"]),
        (b"P5 3", &["incomplete"]),
        (b"P6 1 1 255\n\0\0", &["cut short"]),
        (b"P2 2 1 9\n3 10\n", &["line 2, column 3", "0 to 9"]),
        (b"P1 2 1\n011\n", &["line 2, column 3", "more pixels"]),
        (b"4\n5\n2\n1 1\n4 2\n", &["line 5, column 1", "4 rows"]),
        (b"4\n5\n2\n1 1\n2 5\n", &["line 5, column 3", "5 columns"]),
        (b"4\n5\n2\n1 1\n2 -1\n", &["line 5, column 3", "`-1`"]),
        (b"4\n5\n9\n3\n1 1\n2 2\n", &["line 4", "3 live cells", "has 2"]),
        (b"4\n5\n2\n1 1\n2", &["line 5", "no column"]),
    ] {
        run(input, "").refuses(phrases);
    }
    run("0 1\n2 2\n", "--from coords").refuses(&["--rows and --cols"]);
    run("P1 1 1 1", "--rule ox").refuses(&["two-state"]);
}
