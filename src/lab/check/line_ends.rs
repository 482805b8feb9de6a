//! The same input with other line ends, to find the programs that stumble over them.

/// How a text file ends its lines.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LineEnds {
    has_final_newline: bool,
    is_crlf: bool,
}

impl LineEnds {
    /// `None` unless `bytes` are plain text.
    pub fn of(bytes: &[u8]) -> Option<LineEnds> {
        let is_binary_picture = matches!(bytes, [b'P', b'4'..=b'6', ..]);
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0') && !is_binary_picture)?;
        Some(LineEnds { has_final_newline: text.ends_with('\n'), is_crlf: text.contains("\r\n") })
    }

    /// Those that differ in one way, and then the one that differs in both.
    pub fn others(self) -> [LineEnds; 3] {
        let (has_final_newline, is_crlf) = (!self.has_final_newline, !self.is_crlf);
        [
            LineEnds { has_final_newline, ..self },
            LineEnds { is_crlf, ..self },
            LineEnds { has_final_newline, is_crlf },
        ]
    }

    pub fn apply(self, bytes: &[u8]) -> Vec<u8> {
        let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        let text = match (self.has_final_newline, text.ends_with('\n')) {
            (true, true) => text,
            (true, false) => text + "\n",
            (false, _) => text.trim_end_matches('\n').into(),
        };
        if self.is_crlf { text.replace('\n', "\r\n") } else { text }.into_bytes()
    }

    /// How these differ from `other`, to follow "when the input".
    pub fn unlike(self, other: LineEnds) -> String {
        let last = if self.has_final_newline { "has a final newline" } else { "has no final newline" };
        let each = if self.is_crlf { "has CRLF line ends" } else { "has LF line ends" };
        let ways = [
            (self.has_final_newline != other.has_final_newline, last),
            (self.is_crlf != other.is_crlf, each),
        ];
        Vec::from_iter(ways.into_iter().filter_map(|(differs, words)| differs.then_some(words))).join(" or ")
    }
}
