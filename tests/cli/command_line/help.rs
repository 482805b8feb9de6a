//! The help, the version, the shell completions, and how a mistaken argument is quoted.

use crate::support::{Sandbox, assert_has};

#[test]
fn help_version_and_completions() {
    let sandbox = Sandbox::new();
    let help = sandbox.sim("").ok();
    assert_has(&help, &["sim -i IN -o OUT", "Examples:", "Parallelism:"]);
    assert!(help.lines().count() <= 80 && !help.contains("__"), "{help}");
    assert_eq!(sandbox.sim("--help").ok(), help);
    assert_eq!(sandbox.sim("--version").ok(), format!("sim {}\n", env!("CARGO_PKG_VERSION")));
    sandbox.sim("completions bash").exits(0).prints(&["--halo-depth"]);
}

#[test]
fn each_commands_help_starts_with_its_line_in_the_list() {
    let sandbox = Sandbox::new();
    let help = sandbox.sim("--help").ok();
    let list = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let commands: Vec<_> = list.map_while(|line| line.trim().split_once(' ')).collect();
    assert!(commands.len() >= 9, "{help}");
    for (name, summary) in commands {
        assert_eq!(sandbox.sim(&format!("{name} -h")).ok().lines().next(), Some(summary.trim()));
    }
}

#[test]
fn users_text_cannot_steer_the_terminal_from_an_argument() {
    let sandbox = Sandbox::new();
    // A colour, the bell, right-to-left text, clearing the screen, and a carriage return.
    for control in ["\u{1b}[31m", "\u{7}", "\u{202e}", "\u{9b}2J", "\r"] {
        let first_character = control.chars().next().unwrap();
        for arguments in
            ["--X", "-p X", "X", "-i X -o out", "-i in -o out --to X", "-i in -o out --rule X", "watch --X"]
        {
            let said = sandbox.sim(&arguments.replace('X', &format!("'a{control}b'"))).exits(2).err;
            assert!(!said.contains(first_character), "{arguments}: {said:?}");
        }
    }
}
