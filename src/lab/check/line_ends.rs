//! The same input with other line ends, to find the programs that stumble over them.

/// How a text file ends its lines.
#[derive(Clone, Copy)]
pub struct LineEnds {
    has_final_newline: bool,
    is_crlf: bool,
}

impl LineEnds {
    /// The line ends of `bytes`, or `None` if they aren't plain text.
    pub fn of(bytes: &[u8]) -> Option<LineEnds> {
        let text = str::from_utf8(bytes).ok()?;
        // Binary PBM, PGM and PPM files start with P4, P5 and P6, and may be valid UTF-8 by chance.
        let is_binary_picture = matches!(bytes, [b'P', b'4'..=b'6', ..]);
        if is_binary_picture || text.contains('\0') {
            return None;
        }
        Some(LineEnds { has_final_newline: text.ends_with('\n'), is_crlf: text.contains("\r\n") })
    }

    /// The line ends that differ from these in just one way.
    pub fn with_one_change(self) -> [LineEnds; 2] {
        [
            LineEnds { has_final_newline: !self.has_final_newline, ..self },
            LineEnds { is_crlf: !self.is_crlf, ..self },
        ]
    }

    pub fn with_both_changes(self) -> LineEnds {
        LineEnds { has_final_newline: !self.has_final_newline, is_crlf: !self.is_crlf }
    }

    /// The text in `bytes`, with these line ends.
    pub fn apply(self, bytes: &[u8]) -> Vec<u8> {
        let mut text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        if !self.has_final_newline {
            text.truncate(text.trim_end_matches('\n').len());
        } else if !text.ends_with('\n') {
            text.push('\n');
        }
        if self.is_crlf {
            text = text.replace('\n', "\r\n");
        }
        text.into_bytes()
    }

    /// How these differ from `other`, in words that can follow "when the input".
    pub fn describe_against(self, other: LineEnds) -> String {
        let mut ways = Vec::new();
        if self.has_final_newline != other.has_final_newline {
            ways.push(if self.has_final_newline { "has a final newline" } else { "has no final newline" });
        }
        if self.is_crlf != other.is_crlf {
            ways.push(if self.is_crlf { "has CRLF line ends" } else { "has LF line ends" });
        }
        ways.join(" or ")
    }
}
