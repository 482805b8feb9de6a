//! Crowded patterns are read and written many cells at a time, with the same cells and errors as any other.

use sim_test_support::Rng;

use crate::support::run;

/// The largest coordinate.
const FARTHEST: i64 = 1 << 61;

/// Random rows of `cols` cells, which start and end with a live one. Most runs are short, and the others lie
/// around the lengths at which the reader and the writer change their ways.
fn random_rows(rng: &mut Rng, states: usize, rows: usize, cols: usize) -> Vec<Vec<u8>> {
    let random_row = |_| {
        let mut row = Vec::new();
        while row.len() < cols {
            let len = if rng.one_in(40) {
                rng.pick(&[8, 9, 10, 15, 16, 23, 64, 65, 100])
            } else {
                1 + rng.below(3)
            };
            let state = if rng.one_in(3) { 0 } else { rng.below(states) as u8 };
            row.resize(row.len() + len, state);
        }
        row.truncate(cols);
        row[0] = 1;
        row[cols - 1] = 1;
        row
    };
    (0..rows).map(random_row).collect()
}

fn text_of_run(len: usize, state: u8, states: usize) -> String {
    let count = if len == 1 { String::new() } else { len.to_string() };
    let letter = |state: u8| char::from(b'A' + (state - 1) % 24);
    match state {
        0 if states == 2 => format!("{count}b"),
        1 if states == 2 => format!("{count}o"),
        0 => format!("{count}."),
        1..=24 => format!("{count}{}", letter(state)),
        _ => format!("{count}{}{}", char::from(b'o' + (state - 1) / 24), letter(state)),
    }
}

/// The text of each run and row end, up to the closing `!`.
fn rle_words(rows: &[Vec<u8>], states: usize) -> Vec<String> {
    let mut words = Vec::new();
    for row in rows {
        for cells in row.chunk_by(u8::eq) {
            words.push(text_of_run(cells.len(), cells[0], states));
        }
        words.push("$".into());
    }
    words.pop();
    words.push("!".into());
    words
}

/// Puts as many whole `words` on each line as fit in 70 characters.
fn filled_lines(words: &[String]) -> String {
    let mut text = String::new();
    let mut line_start = 0;
    for word in words {
        if text.len() - line_start + word.len() > 70 {
            text.push('\n');
            line_start = text.len();
        }
        text += word;
    }
    text + "\n"
}

/// Ends a line after every `width` characters, even within a count or a tag.
fn cut_lines(text: &str, width: usize, line_end: &str) -> String {
    let lines: Vec<&str> = text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()).collect();
    lines.join(line_end)
}

/// The `rows` with one of `symbols` for each cell.
fn drawn(rows: &[Vec<u8>], symbols: &[u8]) -> String {
    let mut text = String::new();
    for row in rows {
        text.extend(row.iter().map(|&state| char::from(symbols[usize::from(state)])));
        text.push('\n');
    }
    text
}

#[test]
fn rle_keeps_its_runs_wherever_its_lines_are_cut() {
    let mut rng = Rng::new(1);
    for (rule, states) in [("B3/S23", 2), ("/2/20", 20), ("/2/200", 200)] {
        // The last shape has more text than the reader's buffer holds.
        for (rows, cols) in [(70, 40), (3, 4097), (50, 13_000)] {
            let words = rle_words(&random_rows(&mut rng, states, rows, cols), states);
            let header =
                format!("#CXRLE Pos=-{},-7\nx = {cols}, y = {rows}, rule = {rule}\n", 1 + rng.below(64));
            let expected = header.clone() + &filled_lines(&words);
            for (width, line_end) in [(1, "\n"), (71, "\r\n"), (33, " \n\n\t"), (1 << 20, "")] {
                let input = header.clone() + &cut_lines(&words.concat(), width, line_end);
                assert!(run(input, "-g 0").ok() == expected, "{rule}, {rows} x {cols}, lines of {width}");
            }
        }
    }
}

#[test]
fn the_rows_of_a_grid_become_the_longest_runs() {
    let mut rng = Rng::new(2);
    for (symbols, rule) in [(&b"01"[..], "B3/S23"), (b".ABCD", "/2/5")] {
        for cols in [2, 63, 64, 65, 128, 129, 5000] {
            let rows = random_rows(&mut rng, symbols.len(), 20, cols);
            let matrix = drawn(&rows, symbols);
            let written = run(&matrix, &format!("-g 0 --from matrix --rule {rule} --to rle")).ok();
            let (_header, runs) = written.split_once(&format!(":P{cols},20\n")).unwrap();
            assert_eq!(runs, filled_lines(&rle_words(&rows, symbols.len())));
            assert!(run(written, "-g 0 --to matrix").ok() == matrix, "{rule}, {cols} columns");
        }
    }
}

#[test]
fn a_fault_among_crowded_runs_has_its_place() {
    // These are more than the reader's buffer holds.
    let lines = format!("{}\n", "2bob3o".repeat(10)).repeat(5000);
    for (last_lines, error) in [
        ("ob0o!", "line 5002, column 4: a run of 0"),
        ("ob2?!", "line 5002, column 4: unknown tag `?`"),
        ("ob#C o\no!", "line 5002, column 3: unknown tag `#`"),
        ("obCo!", "line 5002, column 3: `C` is state 3"),
        ("obpo\no!", "line 5002, column 3: unknown tag `p`"),
        ("obp\n  o\no!", "line 5003, column 3: unknown tag `o`"),
        ("ob2", "cut short in the middle of a run"),
    ] {
        run(format!("x = 0, y = 0\n{lines}{last_lines}"), "-g 0").refuses(&[error]);
    }
}

#[test]
fn crowded_runs_may_have_comments_and_marked_cells_and_lack_their_end() {
    let runs = "ob".repeat(20);
    let row = "10".repeat(20);
    let read = |body: String| run(format!("x = 0, y = 0\n{body}"), "-g 0 --to matrix");
    assert_eq!(read(format!("{runs}\n{runs}2\n#C 3o!\no!\n{runs}")).ok(), format!("{row}{row}11\n"));
    // On one line, `xA` would be state 217.
    assert_eq!(read(format!("{runs}\n{runs}x\nA\n!")).ok(), format!("{row}{row}11\n"));
    assert_eq!(read(format!("{runs}o")).says(&["no closing `!`"]).ok(), format!("{row}1\n"));
    let mcell = format!("#MCell 4.20\n#L {}A\n", "A.".repeat(20));
    assert_eq!(run(mcell, "-g 0 --to matrix").ok(), format!("{row}1\n"));
}

#[test]
fn crowded_cells_reach_the_edge_of_the_plane_and_no_further() {
    let x = FARTHEST - 100;
    let rle = |cells: &str| format!("#CXRLE Pos={x},0\nx = 0, y = 0\n{}{cells}!\n", "ob".repeat(50));
    let life105 = |cells: &str| format!("#Life 1.05\n#P {x} 0\n{}{cells}\n", "*.".repeat(50));
    for input in [rle("o2b"), life105("*..")] {
        assert!(run(input, "-g 0 --to life106").ok().ends_with(&format!("\n{FARTHEST} 0\n")));
    }
    run(rle("obo"), "-g 0").refuses(&["line 3, column 103: the pattern is too large"]);
    run(life105("*.*?"), "-g 0").refuses(&["line 3, column 103: the pattern is too large"]);
}

#[test]
fn drawn_rows_keep_their_cells_at_any_position() {
    let mut rng = Rng::new(3);
    for (rows, cols) in [(130, 130), (2, 4096), (2, 9000)] {
        let body = drawn(&random_rows(&mut rng, 2, rows, cols), b".O");
        for position in ["64 -128", "1 63", "-1 -65", "-1000 0"] {
            let input = format!("!Rule: B3/S23\n!Position: {position}\n{body}");
            assert!(run(&input, "-g 0").ok() == input, "{rows} x {cols} at {position}");
        }
    }
    let long_row = ".O".repeat(3000);
    run(format!("!\n{long_row}?O\n"), "-g 0").refuses(&["line 2, column 6001: unknown symbol `?`"]);
}

#[test]
fn the_dead_cells_of_a_block_leave_an_earlier_block_alive() {
    assert_eq!(run("#Life 1.05\n#P 0 0\n.**.\n#P 0 0\n*.*.*\n", "-g 0 --to matrix").ok(), "11101\n");
}
