//! Symbols into states, or states into symbols, a row at a time.

/// Several vectors of any CPU, which stay in registers while every key is tried on them.
const BLOCK: usize = 64;
/// With more keys, comparing with each is slower than looking every byte up.
const MOST_COMPARED: usize = 24;

pub struct Translation {
    table: [u8; 256],
    /// Each key and the complement of its value, in every lane.
    lanes: Vec<[[u8; BLOCK]; 2]>,
}

impl Translation {
    /// What a byte becomes that isn't a key. No alphabet has so many symbols that this is a state in it.
    const UNKNOWN: u8 = 0xff;

    pub fn new(pairs: impl IntoIterator<Item = (u8, u8)>) -> Translation {
        let mut translation = Translation { table: [Translation::UNKNOWN; 256], lanes: Vec::new() };
        for (key, value) in pairs {
            translation.table[usize::from(key)] = value;
            translation.lanes.push([[key; BLOCK], [!value; BLOCK]]);
        }
        translation
    }

    pub fn knows(&self, key: u8) -> bool {
        self.table[usize::from(key)] != Translation::UNKNOWN
    }

    /// Replaces the contents of `to`. Returns whether it [`knows`](Translation::knows) all of `from`.
    pub fn apply(&self, from: &[u8], to: &mut Vec<u8>) -> bool {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[allow(unsafe_code)]
            // SAFETY: this CPU has the feature.
            return unsafe { self.translate_on_avx2(from, to) };
        }
        self.translate(from, to)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn translate_on_avx2(&self, from: &[u8], to: &mut Vec<u8>) -> bool {
        self.translate(from, to)
    }

    #[inline(always)]
    fn translate(&self, from: &[u8], to: &mut Vec<u8>) -> bool {
        to.resize(from.len(), 0);
        if from.len() < BLOCK || self.lanes.len() > MOST_COMPARED {
            to.iter_mut().zip(from).for_each(|(to, &key)| *to = self.table[usize::from(key)]);
        } else {
            // The last block is pulled back, so that it ends with the row.
            for at in (0..from.len()).step_by(BLOCK).map(|at| at.min(from.len() - BLOCK)) {
                to[at..].as_chunks_mut().0[0] = self.block(&from[at..].as_chunks().0[0]);
            }
        }
        to.iter().fold(0, |highest, &value| highest.max(value)) != Translation::UNKNOWN
    }

    /// In a shape that the compiler turns into a few vector instructions a key.
    #[inline(always)]
    fn block(&self, from: &[u8; BLOCK]) -> [u8; BLOCK] {
        let mut found = [Translation::UNKNOWN; BLOCK];
        for [key, value] in &self.lanes {
            for at in 0..BLOCK {
                found[at] ^= value[at] & u8::from(from[at] == key[at]).wrapping_neg();
            }
        }
        found
    }
}
