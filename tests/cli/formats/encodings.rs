//! Line ends, stray white space, UTF-16 and gzip, which any format may come with.

use sim_test_support::Rng;
use sim_test_support::oracle::Edges::Dead;
use sim_test_support::oracle::{LIFE, OX_RULE};

use crate::support::{Sandbox, rows, run};

/// `text` in UTF-16, after a byte order mark. `to_bytes` gives the order of the bytes.
fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

/// The file `clean`, as other editors and programs would save it.
fn as_people_save(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    let indented: String = clean.lines().map(|line| format!("    {line}\n")).collect();
    vec![
        windows.clone().into(),
        clean.replace('\n', "\r").into(),
        clean.trim_end().into(),
        format!("\n \n{clean}\n\n").into(),
        clean.replace('\n', " \t\n").into(),
        indented.into(),
        format!("\u{feff}{clean}").into(),
        format!("Time Step #0\n{clean}").into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
    ]
}

#[test]
fn every_format_reads_as_people_save_it() {
    // The larger files are big enough for the workers to read their own rows.
    let ox = Rng::new(1).matrix(".oOxX", 200, 130);
    let life = Rng::new(2).matrix("01", 200, 130);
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
    assert_eq!(run(&ox, "-g 1 -p 3").ok(), OX_RULE.run(&ox, 1, Dead));
    assert_eq!(
        run(format!("200 130\n{life}"), "-g 1 -p 3").ok(),
        format!("200\n130\n{}", LIFE.run(&life, 1, Dead))
    );
}

#[test]
fn gzip_works_on_both_sides() {
    let sandbox = Sandbox::with_input(rows("010/011"));
    sandbox.sim("-i in -o a.RLE.gz -g 0").ok();
    assert!(sandbox.shell("gzip -dc a.RLE.gz").ok().ends_with("bo$b2o!\n"));
    assert_eq!(sandbox.shell("gzip -c in | $SIM -i - -o - -g 0").ok(), rows("010/011"));
    sandbox.shell("head -c 30 a.RLE.gz > cut.gz; $SIM -i cut.gz -o -").refuses(&["cut.gz", "cut short"]);
}

#[test]
fn gzip_may_be_joined_and_padded() {
    let sandbox = Sandbox::with_input("010\n");
    for tail in ["head -c 700 /dev/zero", "echo"] {
        let joined = format!("(gzip < in; gzip < in; {tail}) | $SIM -i - -o - -g 0");
        assert_eq!(sandbox.shell(&joined).ok(), "010\n010\n");
    }
    sandbox.shell("(gzip < in; echo 010 010 010 010) > bad; $SIM -i bad -o -").refuses(&["gzip"]);
}

#[test]
fn wide_encodings_are_read_or_refused_by_name() {
    assert_eq!(run(b"o\0x\0\n\0", "-g 0").ok(), "ox\n");
    assert_eq!(run(b"\0o\0x\0\n", "-g 0").ok(), "ox\n");
    run(b"\xff\xfe\0\0o\0\0\0", "").refuses(&["UTF-32"]);
    run(b"\xff\xfeo\0x", "").refuses(&["UTF-16", "cut short"]);
    run(b"\xff\xfeo\0\0\xd8x\0", "").refuses(&["UTF-16", "damaged"]);
}
