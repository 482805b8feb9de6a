//! Saving the generation on the screen.

use super::{BLINKER, go_to, save, watch};
use crate::support::Sandbox;
use crate::support::patterns::{GLIDER, pattern};

#[test]
fn the_extension_gives_the_format_and_a_name_may_be_in_any_script() {
    let sandbox = pattern(GLIDER);
    let terminal = watch(&sandbox, "");
    go_to(&terminal, 6);
    save(&terminal, "tree.mc");
    assert_eq!(sandbox.sim("-i tree.mc -o - -g 0 --to rle").ok(), sandbox.sim("-i in -o - -g 6").ok());
    save(&terminal, "picture.png");
    assert!(sandbox.read_bytes("picture.png").starts_with(b"\x89PNG"));
    terminal.press("sжизнь é日\x7f本.rle\r").shows("saved generation 6");
    terminal.shows("to жизнь é本.rle");
    assert!(sandbox.read("жизнь é本.rle").contains("Gen=6"));
}

#[test]
fn a_file_is_replaced_only_after_a_yes() {
    let sandbox = Sandbox::with_input(BLINKER);
    let mut terminal = watch(&sandbox, "");
    terminal.press("n").shows("generation 1 ");
    for no in ["n", "\r", "\x1b"] {
        terminal.press("sin\r").shows("in exists. Replace it?");
        terminal.press(no).shows("nothing was saved");
        assert_eq!(sandbox.read("in"), BLINKER);
    }
    // Quitting waits for the file.
    terminal.press("sin\ryq");
    assert!(terminal.ends().success());
    assert_eq!(sandbox.read("in"), "3\n3\n000\n111\n000\n");
}

#[test]
fn errors_and_warnings_are_shown_and_the_viewer_goes_on() {
    let sandbox = pattern(GLIDER);
    let terminal = watch(&sandbox, "");
    for (name, phrase) in [
        ("missing/out.rle", "error: can't write missing/out.rle"),
        ("-", "error: - is not a regular file"),
        (".", "error: . is not a regular file"),
        ("run.gif", "help: save it as PNG"),
        ("photo.jpg", "warning: sim writes no .jpg files"),
    ] {
        terminal.press(&format!("s{name}\r")).shows(phrase);
    }
    terminal.press("n").shows("generation 1 ");
    assert_eq!(sandbox.list("."), ["in", "photo.jpg"]);
}

#[test]
fn a_name_stays_text() {
    let sandbox = pattern(GLIDER);
    let terminal = watch(&sandbox, "");
    terminal.press("sa\x1b[31m\x07\u{9b}b\u{202e}.rle").shows(r": ab\u{202e}.rle");
    terminal.press("\r").shows(r"to ab\u{202e}.rle");
    terminal.press(&format!("s{}end", "long".repeat(50))).shows("longend");
}
