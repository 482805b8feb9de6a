//! What stands between the cells of a row.

use std::path::Path;

use strum::IntoStaticStr;

use crate::format::catalog::extension;

/// A character that may stand between two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Separator {
    Space,
    Tab,
    Comma,
    Semicolon,
}

impl Separator {
    /// The values of `--separator`.
    pub const OFFERED: [Separator; 3] = [Separator::Space, Separator::Tab, Separator::Comma];

    /// The name for `--separator`, such as `comma`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The character itself.
    pub fn text(self) -> &'static str {
        match self {
            Separator::Space => " ",
            Separator::Tab => "\t",
            Separator::Comma => ",",
            Separator::Semicolon => ";",
        }
    }

    /// The separator that the extension of `path` promises.
    pub fn of(path: &Path) -> Option<Separator> {
        match extension(path).as_str() {
            "csv" => Some(Separator::Comma),
            "tsv" => Some(Separator::Tab),
            _ => None,
        }
    }

    /// The separator that a trimmed row has. Spaces count only if there is no other, so `0, 1` has commas.
    pub(crate) fn in_row(row: &[u8]) -> Option<Separator> {
        let strongest_first = [Separator::Comma, Separator::Semicolon, Separator::Tab, Separator::Space];
        strongest_first.into_iter().find(|separator| row.contains(&separator.text().as_bytes()[0]))
    }
}

/// Whether `byte` is any of the separators.
#[inline]
pub fn is_separator(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t' | b',' | b';')
}
