//! Turns a row of symbols, or of state numbers, into a band's codes, and back.

use crate::layout::{LINE, Packing};
use crate::prepared::Kernel;
use crate::vector::{ByteTable, Bytewise, Routine};

/// The bytes that stand for the states outside a band, and what they translate to.
pub struct Alphabet {
    to_code: Dictionary,
    from_code: Dictionary,
}

/// Translates some bytes, its keys. Any other byte becomes 0 or one of the values.
struct Dictionary {
    values: ByteTable,
    /// Zero for the keys.
    unknown: ByteTable,
    /// The keys and the values by [`hash`], if no two keys have the same. A look-up among 16 entries
    /// is one instruction, and on AVX2 one among 256 is fifty.
    hashed: Option<[ByteTable; 2]>,
}

/// Tells apart the digits, the letters of `ox`, and small numbers of either sign.
fn hash(key: u8) -> usize {
    usize::from(key.wrapping_add(key >> 4) % 16)
}

impl Dictionary {
    fn new(pairs: &[(u8, u8)]) -> Dictionary {
        let (mut values, mut unknown) = ([0; 256], [1; 256]);
        // A spare place holds a key that belongs elsewhere, so that no byte matches there.
        let (mut hashed_keys, mut hashed_values) = ([pairs[0].0; 256], [0; 256]);
        for &(key, value) in pairs {
            (values[usize::from(key)], unknown[usize::from(key)]) = (value, 0);
            (hashed_keys[hash(key)], hashed_values[hash(key)]) = (key, value);
        }
        let is_perfect = pairs.iter().all(|&(key, _)| hashed_keys[hash(key)] == key);
        Dictionary { values, unknown, hashed: is_perfect.then_some([hashed_keys, hashed_values]) }
    }
}

impl Kernel {
    /// `letters[state]` is the byte for that state.
    pub fn alphabet(&self, letters: &[u8]) -> Alphabet {
        let codes = self.transition().each_state().map(|state| self.method.code(self.transition(), state));
        let letters = letters.iter().copied();
        Alphabet {
            to_code: Dictionary::new(&letters.clone().zip(codes.clone()).collect::<Vec<_>>()),
            from_code: Dictionary::new(&codes.zip(letters).collect::<Vec<_>>()),
        }
    }

    /// Fills `body` from `letters`. Returns false, and leaves valid codes, if one is unknown.
    pub fn decode(&self, alphabet: &Alphabet, letters: &[u8], body: &mut [u8]) -> bool {
        match self.packing() {
            Packing::Bytes => {
                self.cpu.run(Translate::<true> { by: &alphabet.to_code, from: letters, to: body })
            }
            Packing::Bits => self.cpu.run(Pack { pair: alphabet.pair(), letters, body }),
        }
    }

    /// Fills `letters` from `body`.
    pub fn encode(&self, alphabet: &Alphabet, body: &[u8], letters: &mut [u8]) {
        match self.packing() {
            Packing::Bytes => {
                _ = self.cpu.run(Translate::<false> { by: &alphabet.from_code, from: body, to: letters })
            }
            Packing::Bits => self.cpu.run(Unpack { pair: alphabet.pair(), body, letters }),
        }
    }
}

impl Alphabet {
    fn pair(&self) -> [u8; 2] {
        [self.from_code.values[0], self.from_code.values[1]]
    }
}

/// Returns whether all bytes were keys, if it is to `CHECK`.
struct Translate<'a, const CHECK: bool> {
    by: &'a Dictionary,
    from: &'a [u8],
    to: &'a mut [u8],
}

impl<const CHECK: bool> Routine for Translate<'_, CHECK> {
    type Output = bool;

    #[inline(always)]
    fn on_vectors<L: Bytewise>(self, lanes: L) -> bool {
        if self.from.len() < L::BYTES {
            return self.on_scalars();
        }
        match &self.by.hashed {
            Some([keys, values]) => self.each_vector::<L, true>(lanes, values, keys),
            None => {
                let Dictionary { values, unknown, .. } = self.by;
                self.each_vector::<L, false>(lanes, values, unknown)
            }
        }
    }

    fn on_scalars(self) -> bool {
        let mut unknown = 0;
        for (to, &from) in self.to.iter_mut().zip(self.from) {
            *to = self.by.values[usize::from(from)];
            unknown |= self.by.unknown[usize::from(from)];
        }
        unknown == 0
    }
}

impl<const CHECK: bool> Translate<'_, CHECK> {
    /// `checks` holds the keys if the tables are `HASHED`, and marks the unknown bytes if not.
    #[inline(always)]
    fn each_vector<L: Bytewise, const HASHED: bool>(
        self,
        lanes: L,
        values: &ByteTable,
        checks: &ByteTable,
    ) -> bool {
        let len = self.from.len();
        assert!(len == self.to.len() && len >= L::BYTES);
        let (values, checks, mut unknown) = (lanes.table(values), lanes.table(checks), lanes.splat(0));
        for at in (0..len).step_by(L::BYTES) {
            let at = at.min(len - L::BYTES);
            // SAFETY: the last vector is pulled back so that it ends with the slices.
            let bytes = unsafe { lanes.load(self.from.as_ptr().add(at)) };
            let (found, strange) = if HASHED {
                let hash = lanes.and(lanes.add(bytes, lanes.high_nibbles(bytes)), lanes.splat(0x0f));
                (lanes.look_up::<16>(&values, hash), lanes.xor(bytes, lanes.look_up::<16>(&checks, hash)))
            } else {
                (lanes.look_up::<256>(&values, bytes), lanes.look_up::<256>(&checks, bytes))
            };
            // SAFETY: likewise.
            unsafe { lanes.store(self.to.as_mut_ptr().add(at), found) };
            if CHECK {
                unknown = lanes.or(unknown, strange);
            }
        }
        const { assert!(L::BYTES <= LINE) };
        let mut flags = [0; LINE];
        // SAFETY: no vector is longer than a line.
        unsafe { lanes.store(flags.as_mut_ptr(), unknown) };
        flags == [0; LINE]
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
