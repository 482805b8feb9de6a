//! The rules that ship with the program. Each is an ordinary rule file.

use super::definition::Rule;
use super::file;
use crate::text::Text;

macro_rules! rule_files {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("builtin/", $name, ".toml")))),*]
    };
}

const FILES: [(&str, &str); 9] = rule_files![
    "ox",
    "life",
    "cs3361-fall2020",
    "cs3361-fall2022",
    "cs3361-spring2023",
    "cs3361-fall2023",
    "cs3361-spring2024",
    "cs3361-2025",
    "cs3361-spring2026"
];

/// Other names, and the rule that each stands for.
pub const ALIASES: [(&str, &str); 1] = [("cs3361-fall2024", "ox")];

fn compile((name, source): (&str, &str)) -> Rule {
    file::compile(Text { name, bytes: source.as_bytes() }, name)
        .expect("the tests compile every built-in rule")
}

pub fn all() -> impl Iterator<Item = Rule> {
    FILES.into_iter().map(compile)
}

pub fn find(name: &str) -> Option<Rule> {
    let name =
        ALIASES.iter().find(|(alias, _)| alias.eq_ignore_ascii_case(name)).map_or(name, |alias| alias.1);
    FILES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(compile)
}

pub fn ox() -> Rule {
    compile(FILES[0])
}

pub fn life() -> Rule {
    compile(FILES[1])
}
