//! Squeezes a rule like `ox` into look-ups of 16 entries, which are all that AVX2 has.
//!
//! It suits states of distinct weights that each have at most two live outcomes. A state then asks
//! two questions of the sum: do I die, and if not, which outcome is mine? States can often share a
//! question, so that the answers to all of them, the sum's *flags*, fit one byte:
//!
//! ```text
//! next[(flags[sum] & asks[state]) + offset[state]]
//! ```
//!
//! The last look-up heeds only the low four bits of its index, and gives 0, the background, if the top
//! bit is set. So the flags that pick an outcome are the low four. A flag for dying may be a high one:
//! the offset carries it into the top bit.
//!
//! The flags take one look-up for each *chunk* of 16 sums, from the top down. The sum is moved so that the
//! highest is 128, and 16 more is added for each chunk, so a chunk gives 0 for the sums above its own. Each
//! holds its difference from the chunk above, and the answers are XORed. The highest sum has no flags.
//! One long `look_up` counts from the bottom up, and would cost an addition more: it needs the sum moved by
//! an odd amount, and the `bias` comes into it twice.

use sim_model::transition::{SumTable, span};

use super::tables::distinct_weights;
use crate::simd::{ByteTable, byte_table};

/// The code is the weight.
pub struct FlagTables {
    /// A state's entry in `asks` and `offset` is at its weight plus this. The cells above and below bring
    /// it into the sum too, which moves the highest to 128 at no cost.
    pub bias: u8,
    pub flags: Vec<ByteTable>,
    pub asks: ByteTable,
    pub offset: ByteTable,
    pub next: ByteTable,
}

pub const MOST_CHUNKS: usize = 4;

/// A set of sums, with a bit for each from the highest down.
type SumSet = u128;

fn only(table: &SumTable, sum: i32) -> SumSet {
    1 << (table.sums().end() - sum)
}

/// A question about the sum. A sum in neither set may get either answer.
#[derive(Clone, Copy)]
struct Question {
    yes: SumSet,
    no: SumSet,
    /// Whether it picks between live outcomes, and so needs a low bit.
    picks: bool,
    /// The states that ask it, a bit for each.
    askers: u16,
}

impl Question {
    fn opposite(self) -> Question {
        Question { yes: self.no, no: self.yes, ..self }
    }

    /// One question that serves for both, if they never disagree.
    fn merged(self, other: Question) -> Option<Question> {
        let (picks, askers) = (self.picks || other.picks, self.askers | other.askers);
        [other, other.opposite()]
            .map(|other| Question { yes: self.yes | other.yes, no: self.no | other.no, picks, askers })
            .into_iter()
            .find(|both| both.yes & both.no == 0)
    }

    /// Whether the answer differs from the highest sum's.
    fn flag(self, sum: SumSet) -> bool {
        (self.yes & sum != 0) != (self.yes & 1 != 0)
    }
}

/// Whether `state` dies, and which live outcome it has. `None` if it has more than two.
fn questions_of(table: &SumTable, state: u8) -> Option<[Question; 2]> {
    let leading_to = |outcome| {
        table.sums().filter(|&sum| table.next(state, sum, 0) == outcome).map(|sum| only(table, sum)).sum()
    };
    let live: Vec<SumSet> = table.each_state().skip(1).map(leading_to).filter(|&sums| sums != 0).collect();
    let [first, second] = [0, 1].map(|rank| live.get(rank).copied().unwrap_or(0));
    let question = |yes, no, picks| Question { yes, no, picks, askers: 1 << state };
    (live.len() <= 2).then(|| [question(leading_to(0), first | second, false), question(first, second, true)])
}

/// The questions of all states, in the order of their bits.
fn shared_questions(table: &SumTable) -> Option<Vec<Question>> {
    let asked: Vec<_> = table.each_state().map(|state| questions_of(table, state)).collect::<Option<_>>()?;
    let in_order = [0, 1].into_iter().flat_map(|kind| asked.iter().map(move |both| both[kind]));
    let mut shared: Vec<Question> = Vec::new();
    for question in in_order.filter(|question| question.yes != 0 && question.no != 0) {
        match shared.iter().enumerate().find_map(|(at, known)| Some((at, known.merged(question)?))) {
            Some((at, both)) => shared[at] = both,
            None => shared.push(question),
        }
        // Sharing a low bit then comes before taking another.
        shared.sort_by_key(|question| !question.picks);
    }
    (shared.len() <= 8 && shared.iter().skip(4).all(|question| !question.picks)).then_some(shared)
}

type Entries = [Option<u8>; 16];

/// `entries` with each of `codes` at its index plus `offset`, if no other code is in the way.
fn placed(mut entries: Entries, codes: &[(u8, u8)], offset: u8) -> Option<Entries> {
    let fits = codes.iter().all(|&(index, code)| match index.wrapping_add(offset) {
        0x80.. => code == 0,
        index => *entries[usize::from(index % 16)].get_or_insert(code) == code,
    });
    fits.then_some(entries)
}

impl FlagTables {
    pub fn find(table: &SumTable) -> Option<FlagTables> {
        let (highest, chunks) = (*table.sums().end(), (span(&table.sums()) - 1).div_ceil(16));
        distinct_weights(table).filter(|_| chunks <= MOST_CHUNKS)?;
        let bias = (128 - highest) / 2;
        let questions = shared_questions(table)?;
        let bits_where = |holds: &dyn Fn(Question) -> bool| -> u8 {
            questions.iter().enumerate().map(|(bit, &question)| u8::from(holds(question)) << bit).sum()
        };
        let flags_of = |sum| bits_where(&|question| question.flag(only(table, sum)));

        let (mut asks, mut offset, mut entries) = ([0; 256], [0; 256], [None; 16]);
        for state in table.each_state() {
            let slot = (table.weight(state) + bias) as usize % 16;
            asks[slot] = bits_where(&|question| question.askers >> state & 1 == 1);
            let code = |sum| table.weight(table.next(state, sum, 0)) as u8;
            let mut codes: Vec<_> = table.sums().map(|sum| (flags_of(sum) & asks[slot], code(sum))).collect();
            codes.sort_unstable();
            codes.dedup();
            (offset[slot], entries) = (0..=u8::MAX)
                .filter_map(|offset| Some((offset, placed(entries, &codes, offset)?)))
                .min_by_key(|(_, entries)| entries.iter().flatten().count())?;
        }
        let difference = |sum| flags_of(sum) ^ flags_of(highest.min(sum + 16));
        let chunk = |end: i32| byte_table((end - 16..end).map(difference));
        let flags = (0..chunks as i32).map(|above| chunk(highest - 16 * above)).collect();
        let next = byte_table(entries.map(|code| code.unwrap_or(0)));
        Some(FlagTables { bias: bias as u8, flags, asks, offset, next })
    }
}
