//! Turns a row of symbols, or of state numbers, into a band's codes, and back.

use super::vector::{ByteTable, Bytewise};
use super::{Kernel, Routine};
use crate::layout::{LINE, Packing};

/// The bytes that stand for the states outside a band, and what they translate to.
pub struct Alphabet {
    /// Zero for the bytes of the alphabet.
    known: ByteTable,
    to_code: ByteTable,
    from_code: ByteTable,
}

impl Kernel {
    /// `letters[state]` is the byte for that state.
    pub fn alphabet(&self, letters: &[u8]) -> Alphabet {
        let mut alphabet = Alphabet { known: [1; 256], to_code: [0; 256], from_code: [0; 256] };
        for (state, &letter) in self.table.each_state().zip(letters) {
            let code = self.recipe.code(&self.table, state);
            alphabet.known[usize::from(letter)] = 0;
            alphabet.to_code[usize::from(letter)] = code;
            alphabet.from_code[usize::from(code)] = letter;
        }
        alphabet
    }

    /// Fills `body` from `letters`. Returns false, and leaves valid codes, if one is unknown.
    pub fn decode(&self, alphabet: &Alphabet, letters: &[u8], body: &mut [u8]) -> bool {
        match self.packing() {
            Packing::Bytes => self.cpu.run(Translate::<true> { alphabet, from: letters, to: body }),
            Packing::Bits => self.cpu.run(Pack { pair: alphabet.pair(), letters, body }),
        }
    }

    /// Fills `letters` from `body`.
    pub fn encode(&self, alphabet: &Alphabet, body: &[u8], letters: &mut [u8]) {
        match self.packing() {
            Packing::Bytes => _ = self.cpu.run(Translate::<false> { alphabet, from: body, to: letters }),
            Packing::Bits => self.cpu.run(Unpack { pair: alphabet.pair(), body, letters }),
        }
    }
}

impl Alphabet {
    fn pair(&self) -> [u8; 2] {
        [self.from_code[0], self.from_code[1]]
    }
}

struct Translate<'a, const DECODE: bool> {
    alphabet: &'a Alphabet,
    from: &'a [u8],
    to: &'a mut [u8],
}

impl<const DECODE: bool> Translate<'_, DECODE> {
    fn table(&self) -> &ByteTable {
        if DECODE { &self.alphabet.to_code } else { &self.alphabet.from_code }
    }
}

impl<const DECODE: bool> Routine for Translate<'_, DECODE> {
    type Output = bool;

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) -> bool {
        let len = self.from.len();
        assert_eq!(len, self.to.len());
        if len < L::BYTES {
            return self.on_scalars();
        }
        let (table, known) = (lanes.table(self.table()), lanes.table(&self.alphabet.known));
        let mut unknown = lanes.splat(0);
        for at in (0..len).step_by(L::BYTES) {
            let at = at.min(len - L::BYTES);
            // SAFETY: the last vector is pulled back so that it ends with the slices.
            let bytes = unsafe { lanes.load(self.from.as_ptr().add(at)) };
            // SAFETY: likewise.
            unsafe { lanes.store(self.to.as_mut_ptr().add(at), lanes.look_up::<256>(&table, bytes)) };
            if DECODE {
                unknown = lanes.or(unknown, lanes.look_up::<256>(&known, bytes));
            }
        }
        let mut flags = [0; LINE];
        // SAFETY: no vector is longer than a line.
        unsafe { lanes.store(flags.as_mut_ptr(), unknown) };
        flags == [0; LINE]
    }

    fn on_scalars(self) -> bool {
        let table = *self.table();
        let mut unknown = 0;
        for (to, &from) in self.to.iter_mut().zip(self.from) {
            *to = table[usize::from(from)];
            unknown |= self.alphabet.known[usize::from(from)];
        }
        unknown == 0
    }
}

struct Pack<'a> {
    pair: [u8; 2],
    letters: &'a [u8],
    body: &'a mut [u8],
}

impl Routine for Pack<'_> {
    type Output = bool;

    /// The compiler vectorises the plain loops, given the features.
    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, _: L) -> bool {
        self.on_scalars()
    }

    #[inline(always)]
    fn on_scalars(self) -> bool {
        let [dead, alive] = self.pair;
        let mut unknown = 0;
        self.body.fill(0);
        for (part, letters) in self.letters.chunks(self.body.len()).enumerate() {
            let bit = 1 << part;
            for (byte, &letter) in self.body.iter_mut().zip(letters) {
                *byte |= if letter == alive { bit } else { 0 };
                unknown |= (letter ^ alive).min(letter ^ dead);
            }
        }
        unknown == 0
    }
}

struct Unpack<'a> {
    pair: [u8; 2],
    body: &'a [u8],
    letters: &'a mut [u8],
}

impl Routine for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, _: L) {
        self.on_scalars();
    }

    #[inline(always)]
    fn on_scalars(self) {
        let [dead, alive] = self.pair;
        for (part, letters) in self.letters.chunks_mut(self.body.len()).enumerate() {
            let bit = 1 << part;
            for (letter, &byte) in letters.iter_mut().zip(self.body) {
                *letter = if byte & bit == 0 { dead } else { alive };
            }
        }
    }
}
