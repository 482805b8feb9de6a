//! Finds the fastest way to step a rule, from its table alone.
//!
//! A vector instruction can look up 16 to 64 cells at once, but only in a table that fits a few registers. So
//! most methods are a way of making the rule's table that small.
//!
//! A method also picks each state's *code*, the byte or bit that stands for it in a band. The
//! background's code is always 0.

use sim_model::transition::{Diagram, Neighborhood, SumTable, Transition};
use strum::IntoStaticStr;

use super::arrangements::{LevelTables, Levels, WindowTables};
use super::byte_tables::{self, ClassTables, DecayTables, NibbleTables};
use super::cases::CaseMasks;
use super::conditions::ConditionTables;
use super::flags::FlagTables;
use super::layers::LayerTables;
use super::tables::countdown;
use crate::rows::layout::Packing;
use crate::simd::Isa;

/// A way to step a rule, with the tables that it needs. The report calls it by the name in quotes.
#[derive(IntoStaticStr)]
pub enum Method {
    /// Conway's Life, on bits.
    #[strum(serialize = "life-bits")]
    Life,
    /// Any other sum of two states, on bits. Bit `n` of each field is the answer for `n` live neighbours.
    #[strum(serialize = "counting-bits")]
    Counting { born: u16, survives: u16 },
    /// For states of distinct weights, as in `ox`. A cell is stored as its weight, and sums that act alike share
    /// an entry of the table.
    #[strum(serialize = "sum-classes")]
    Classes(Box<ClassTables>),
    /// For `ox` and the like on AVX2. One look-up gives a byte of flags for the sum, such as "is prime".
    #[strum(serialize = "sum-flags")]
    Flags(Box<FlagTables>),
    /// For sums of up to 16 states. It takes one look-up, in a table with two answers in each byte.
    #[strum(serialize = "nibble-table")]
    Nibbles(Box<NibbleTables>),
    /// For Generations rules. Dying cells count down, so only two states need a table.
    #[strum(serialize = "decay")]
    Decay(Box<DecayTables>),
    /// For 5x5 sums. The table is split into three with one index each: `sum`, `outer` and a blend of the two.
    #[strum(serialize = "layers")]
    Layers(Box<LayerTables>),
    /// For 5x5 sums on AVX2, if each state tests two conditions. Each half of a sum's byte is looked up apart.
    #[strum(serialize = "two-conditions")]
    Conditions(Box<ConditionTables>),
    /// Any sum, one cell at a time.
    #[strum(serialize = "cell-by-cell")]
    CellByCell,
    /// For Hensel, MAP and Wolfram rules. Of the window's nine bits, six pick a byte of the table and three a bit.
    #[strum(serialize = "window-table")]
    Window(Box<WindowTables>),
    /// For small diagrams, such as WireWorld's. It takes one look-up for each cell of the window that matters.
    #[strum(serialize = "diagram")]
    Levels(Box<LevelTables>),
    /// Any diagram, one cell at a time.
    #[strum(serialize = "diagram-by-cell")]
    LevelsByCell(Box<Levels>),
    /// For rules that count over a range. `running_sums.rs` explains it.
    #[strum(serialize = "running-sums")]
    RunningSums,
    /// For a list of cases. Each cell of the window has a bit for each case that allows its state, and the bits
    /// are ANDed.
    #[strum(serialize = "case-by-case")]
    Cases(Box<CaseMasks>),
}

impl Method {
    pub fn choose(transition: &Transition, isa: Isa) -> Method {
        match transition {
            Transition::Sum(table) if Packing::of(transition) == Packing::Bits => for_two_states(table),
            Transition::Sum(table) => for_sum_on_vectors(table, isa).unwrap_or(Method::CellByCell),
            Transition::Arrangement(diagram) => for_arrangement(diagram, isa),
            Transition::Range(_) => Method::RunningSums,
            Transition::Cases(table) => Method::Cases(Box::new(CaseMasks::new(table))),
        }
    }

    /// Whether it takes the cells one at a time, whatever the instruction set.
    pub fn is_scalar(&self) -> bool {
        matches!(self, Method::CellByCell | Method::LevelsByCell(_) | Method::Cases(_))
    }

    /// The code that stands for `state` in a band: its weight, a countdown, or else the state itself.
    pub fn code(&self, transition: &Transition, state: u8) -> u8 {
        let stores_weights = match self {
            Method::Classes(_) | Method::Flags(_) | Method::Conditions(_) => true,
            Method::Layers(tables) => tables.state_by_weight.is_some(),
            _ => false,
        };
        if stores_weights && let Transition::Sum(table) = transition {
            table.weight(state) as u8
        } else if matches!(self, Method::Decay(_) | Method::Window(_)) {
            countdown(transition.states(), state)
        } else {
            state
        }
    }
}

fn for_two_states(table: &SumTable) -> Method {
    let born = counts_that_give_life(table, 0);
    let survives = counts_that_give_life(table, 1);
    let is_life = born == 1 << 3 && survives == (1 << 2 | 1 << 3);
    if is_life && table.neighborhood() == Neighborhood::Moore {
        Method::Life
    } else {
        Method::Counting { born, survives }
    }
}

/// A set of bits, in which bit `n` says whether a cell in `state` with `n` live neighbours is alive next.
fn counts_that_give_life(table: &SumTable, state: u8) -> u16 {
    let mut counts = 0;
    for count in 0..=table.neighborhood().inner_cells() {
        let next = table.next(state, count * table.weight(1), 0);
        counts |= u16::from(next) << count;
    }
    counts
}

/// The first method whose tables fit in registers, if any does.
///
/// AVX2 looks up among only 16 entries, and has two methods made for that. Where look-ups are wider, the
/// methods after those take fewer steps.
fn for_sum_on_vectors(table: &SumTable, isa: Isa) -> Option<Method> {
    if isa == Isa::Scalar {
        return None;
    }
    if table.neighborhood() == Neighborhood::FiveByFive {
        if isa == Isa::Avx2
            && let Some(tables) = ConditionTables::find(table)
        {
            return Some(Method::Conditions(Box::new(tables)));
        }
        return Some(Method::Layers(Box::new(LayerTables::find(table)?)));
    }
    if let Some(tables) = byte_tables::decay(table) {
        return Some(Method::Decay(Box::new(tables)));
    }
    if table.neighborhood() != Neighborhood::Moore {
        return None;
    }
    if isa == Isa::Avx2
        && let Some(tables) = FlagTables::find(table)
    {
        return Some(Method::Flags(Box::new(tables)));
    }
    if let Some(tables) = byte_tables::classes(table) {
        return Some(Method::Classes(Box::new(tables)));
    }
    Some(Method::Nibbles(Box::new(byte_tables::nibbles(table)?)))
}

fn for_arrangement(diagram: &Diagram, isa: Isa) -> Method {
    let levels = Levels::new(diagram);
    if isa != Isa::Scalar {
        if let Some(tables) = WindowTables::find(diagram, &levels) {
            return Method::Window(Box::new(tables));
        }
        if let Some(tables) = LevelTables::find(&levels) {
            return Method::Levels(Box::new(tables));
        }
    }
    Method::LevelsByCell(Box::new(levels))
}
