//! A few bytes of text that can be copied in one step.
//!
//! A copy whose length varies is a call with branches in it, which costs more than a cell may. So a short text
//! is padded to eight bytes and all of them are copied. The next text then overwrites the padding.

/// Up to [`ShortText::CAPACITY`] bytes.
#[derive(Clone, Copy)]
pub struct ShortText {
    padded: [u8; ShortText::CAPACITY],
    len: u8,
}

impl ShortText {
    pub const CAPACITY: usize = 8;

    pub fn new(text: &[u8]) -> ShortText {
        let mut padded = [0; ShortText::CAPACITY];
        padded[..text.len()].copy_from_slice(text);
        ShortText { padded, len: text.len() as u8 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len.into()
    }

    /// Copies it to the offset `at` in `buffer`, which must have room for the padding. Returns where it ends.
    #[inline]
    pub fn write_at(&self, buffer: &mut [u8], at: usize) -> usize {
        buffer[at..at + ShortText::CAPACITY].copy_from_slice(&self.padded);
        at + self.len()
    }
}
