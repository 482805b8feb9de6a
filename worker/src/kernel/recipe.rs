//! Finds the fastest way to step a rule, from its table alone.
//!
//! A recipe also picks each state's *code*, the byte or bit that stands for it in a band. The
//! background's code is always 0.

use super::Isa;
use super::flags::FlagTables;
use super::layers::LayerTables;
use super::range_table::RangeTable;
use super::vector::ByteTable;
use crate::layout::Packing;
use crate::table::{Table, Window, span};

/// For states that differ in weight. The code is the weight, so codes add up as they are. Sums that
/// treat all states alike share a class, which shrinks the table to a few registers.
pub struct ClassTables {
    /// For each sum, where its class has the entry for weight 0 in `next`.
    pub class: RangeTable,
    pub next: ByteTable,
    /// The entries in use in each.
    pub lens: (usize, usize),
}

/// For up to 16 states of any weights. The code is the state.
pub struct NibbleTables {
    pub weight: ByteTable,
    /// For each state, where its entry for sum 0 is in `next`.
    pub offset: ByteTable,
    /// An even state's answer in the low four bits, and the following state's in the high four.
    pub next: ByteTable,
}

/// For Generations rules. The live state has the highest code, and dying cells count down from it.
pub struct DecayTables {
    pub alive: u8,
    pub from_dead: ByteTable,
    pub from_alive: ByteTable,
}

pub enum Recipe {
    Life,
    /// Bit `n` is the answer for `n` live neighbours.
    Counting {
        born: u16,
        survives: u16,
    },
    Classes(Box<ClassTables>),
    Flags(Box<FlagTables>),
    Nibbles(Box<NibbleTables>),
    Decay(Box<DecayTables>),
    Layers(Box<LayerTables>),
    /// Any rule, one cell at a time. The code is the state.
    CellByCell,
}

/// The packing is known before a recipe is: it sizes the run.
pub fn packing(table: &Table) -> Packing {
    if table.states() == 2 && table.window().radius() == 1 { Packing::Bits } else { Packing::Bytes }
}

impl Recipe {
    pub fn choose(table: &Table, isa: Isa) -> Recipe {
        if packing(table) == Packing::Bits {
            return two_states(table);
        }
        let found = match table.window() {
            _ if isa == Isa::Scalar => None,
            Window::FiveByFive => LayerTables::find(table).map(Box::new).map(Recipe::Layers),
            Window::Moore => decay(table)
                .or_else(|| flags(table, isa))
                .or_else(|| classes(table))
                .or_else(|| nibbles(table)),
            Window::VonNeumann | Window::Hexagonal => decay(table),
        };
        found.unwrap_or(Recipe::CellByCell)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Recipe::Life => "life-bits",
            Recipe::Counting { .. } => "counting-bits",
            Recipe::Classes(_) => "sum-classes",
            Recipe::Flags(_) => "sum-flags",
            Recipe::Nibbles(_) => "nibble-table",
            Recipe::Decay(_) => "decay",
            Recipe::Layers(_) => "layers",
            Recipe::CellByCell => "cell-by-cell",
        }
    }

    pub fn code(&self, table: &Table, state: u8) -> u8 {
        match self {
            Recipe::Classes(_) | Recipe::Flags(_) => table.weight(state) as u8,
            Recipe::Layers(tables) if tables.state_by_weight.is_some() => table.weight(state) as u8,
            Recipe::Decay(_) => countdown(table, state),
            _ => state,
        }
    }
}

pub fn byte_table(entries: impl IntoIterator<Item = u8>) -> ByteTable {
    let mut table = [0; 256];
    for (slot, entry) in table.iter_mut().zip(entries) {
        *slot = entry;
    }
    table
}

/// Stores each distinct line once. Returns where each line starts in the store, and the store.
pub fn classify(lines: impl Iterator<Item = Vec<u8>>) -> (Vec<usize>, Vec<u8>) {
    let mut store: Vec<u8> = Vec::new();
    let starts = lines
        .map(|line| match store.chunks(line.len()).position(|known| known == line) {
            Some(class) => class * line.len(),
            None => {
                store.extend(&line);
                store.len() - line.len()
            }
        })
        .collect();
    (starts, store)
}

fn two_states(table: &Table) -> Recipe {
    let answers = |state: u8| {
        (0..=table.window().inner_cells())
            .map(|count| u16::from(table.next(state, count * table.weight(1), 0)) << count)
            .sum()
    };
    match (table.window(), answers(0), answers(1)) {
        (Window::Moore, 0b1000, 0b1100) => Recipe::Life,
        (_, born, survives) => Recipe::Counting { born, survives },
    }
}

fn countdown(table: &Table, state: u8) -> u8 {
    ((table.states() - usize::from(state)) % table.states()) as u8
}

fn decay(table: &Table) -> Option<Recipe> {
    let dies_away = |state: u8| {
        let older = ((usize::from(state) + 1) % table.states()) as u8;
        table.weight(state) == 0 && table.sums().all(|sum| table.next(state, sum, 0) == older)
    };
    let answers = |state: u8| byte_table(table.sums().map(|sum| countdown(table, table.next(state, sum, 0))));
    (table.states() > 2 && table.weight(1) == 1 && table.each_state().skip(2).all(dies_away)).then(|| {
        Recipe::Decay(Box::new(DecayTables {
            alive: countdown(table, 1),
            from_dead: answers(0),
            from_alive: answers(1),
        }))
    })
}

/// The lightest and the heaviest weight, if no two states weigh the same.
pub fn distinct_weights(table: &Table) -> Option<(i8, i8)> {
    let weights = table.weights();
    let distinct = weights.iter().enumerate().all(|(state, weight)| !weights[..state].contains(weight));
    weights.iter().copied().min().zip(weights.iter().copied().max()).filter(|_| distinct)
}

/// Where look-ups are wide, classes take fewer steps.
fn flags(table: &Table, isa: Isa) -> Option<Recipe> {
    (isa == Isa::Avx2).then(|| FlagTables::find(table))?.map(Box::new).map(Recipe::Flags)
}

fn classes(table: &Table) -> Option<Recipe> {
    let (lightest, heaviest) = distinct_weights(table).filter(|_| span(&table.sums()) <= 64)?;
    let weights = table.weights();
    let answer = |weight: i8, sum: i32| match weights.iter().position(|&known| known == weight) {
        Some(state) => table.weight(table.next(state as u8, sum, 0)) as u8,
        None => 0,
    };
    let (starts, next) =
        classify(table.sums().map(|sum| (lightest..=heaviest).map(|weight| answer(weight, sum)).collect()));
    (next.len() <= 256).then(|| {
        Recipe::Classes(Box::new(ClassTables {
            lens: (starts.len(), next.len()),
            class: RangeTable::new(
                table.sums(),
                starts.into_iter().map(|start| (start as u8).wrapping_sub(lightest as u8)),
            ),
            next: byte_table(next),
        }))
    })
}

fn nibbles(table: &Table) -> Option<Recipe> {
    let (lowest, sums) = (*table.sums().start(), span(&table.sums()));
    if table.states() > 16 || table.states().div_ceil(2) * sums > 256 {
        return None;
    }
    let offset =
        byte_table(table.each_state().map(|state| (i32::from(state / 2) * sums as i32 - lowest) as u8));
    let mut next = [0; 256];
    for state in table.each_state() {
        for sum in table.sums() {
            let index = offset[usize::from(state)].wrapping_add(sum as u8);
            next[usize::from(index)] |= table.next(state, sum, 0) << (state % 2 * 4);
        }
    }
    let weight = byte_table(table.weights().iter().map(|&weight| weight as u8));
    Some(Recipe::Nibbles(Box::new(NibbleTables { weight, offset, next })))
}
