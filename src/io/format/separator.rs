//! What stands between the cells of a row.

use std::path::Path;

use super::kind::extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Space,
    Tab,
    Comma,
    Semicolon,
}

impl Separator {
    /// The values of `--separator`.
    pub const OFFERED: [Separator; 3] = [Separator::Space, Separator::Tab, Separator::Comma];

    pub fn name(self) -> &'static str {
        match self {
            Separator::Space => "space",
            Separator::Tab => "tab",
            Separator::Comma => "comma",
            Separator::Semicolon => "semicolon",
        }
    }

    pub fn text(self) -> &'static str {
        match self {
            Separator::Space => " ",
            Separator::Tab => "\t",
            Separator::Comma => ",",
            Separator::Semicolon => ";",
        }
    }

    /// The one that `path`'s extension promises.
    pub fn of(path: &Path) -> Option<Separator> {
        match extension(path).as_str() {
            "csv" => Some(Separator::Comma),
            "tsv" => Some(Separator::Tab),
            _ => None,
        }
    }

    /// The one that a trimmed row has. Spaces count only if there is no other.
    pub(super) fn in_row(row: &[u8]) -> Option<Separator> {
        let strongest_first = [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Space];
        strongest_first.into_iter().find(|separator| row.contains(&separator.text().as_bytes()[0]))
    }
}

pub fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}
