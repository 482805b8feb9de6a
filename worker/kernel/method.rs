//! Finds the fastest way to step a rule, from its table alone.
//!
//! A method also picks each state's *code*, the byte or bit that stands for it in a band. The
//! background's code is always 0.

use sim_model::transition::{Diagram, Neighborhood, SumTable, Transition, span};

use crate::arrangements::{LevelTables, Levels, WindowTables};
use crate::cases::CaseMasks;
use crate::conditions::ConditionTables;
use crate::flags::FlagTables;
use crate::isa::Isa;
use crate::layers::LayerTables;
use crate::layout::Packing;
use crate::range_table::RangeTable;
use crate::tables::{byte_table, classify, countdown, distinct_weights};
use crate::vector::ByteTable;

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

pub enum Method {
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
    Conditions(Box<ConditionTables>),
    /// Any sum, one cell at a time. The code is the state.
    CellByCell,
    /// The code counts down, as for `Decay`.
    Window(Box<WindowTables>),
    Levels(Box<LevelTables>),
    /// Any diagram, one cell at a time.
    LevelsByCell(Box<Levels>),
    RunningSums,
    Cases(Box<CaseMasks>),
}

/// How many cells share a byte. It is the same on every instruction set, as it sizes the run.
pub fn packing(transition: &Transition) -> Packing {
    if transition.as_sum().is_some_and(fits_bits) { Packing::Bits } else { Packing::Bytes }
}

fn fits_bits(table: &SumTable) -> bool {
    table.states() == 2 && table.neighborhood().radius() == 1
}

impl Method {
    pub fn choose(transition: &Transition, isa: Isa) -> Method {
        match transition {
            Transition::Sum(table) => Method::for_sum(table, isa),
            Transition::Arrangement(diagram) => Method::for_arrangement(diagram, isa),
            Transition::Range(_) => Method::RunningSums,
            Transition::Cases(table) => Method::Cases(Box::new(CaseMasks::new(table))),
        }
    }

    fn for_arrangement(diagram: &Diagram, isa: Isa) -> Method {
        let levels = Levels::new(diagram);
        let window = || WindowTables::find(diagram, &levels).map(Box::new).map(Method::Window);
        let in_registers = || LevelTables::find(&levels).map(Box::new).map(Method::Levels);
        let found = if isa == Isa::Scalar { None } else { window().or_else(in_registers) };
        found.unwrap_or_else(|| Method::LevelsByCell(Box::new(levels)))
    }

    fn for_sum(table: &SumTable, isa: Isa) -> Method {
        if fits_bits(table) {
            return two_states(table);
        }
        let found = match table.neighborhood() {
            _ if isa == Isa::Scalar => None,
            Neighborhood::FiveByFive => {
                conditions(table, isa).or_else(|| LayerTables::find(table).map(Box::new).map(Method::Layers))
            }
            Neighborhood::Moore => decay(table)
                .or_else(|| flags(table, isa))
                .or_else(|| classes(table))
                .or_else(|| nibbles(table)),
            Neighborhood::VonNeumann | Neighborhood::Hexagonal => decay(table),
        };
        found.unwrap_or(Method::CellByCell)
    }

    pub fn name(&self) -> &'static str {
        match self {
            Method::Life => "life-bits",
            Method::Counting { .. } => "counting-bits",
            Method::Classes(_) => "sum-classes",
            Method::Flags(_) => "sum-flags",
            Method::Nibbles(_) => "nibble-table",
            Method::Decay(_) => "decay",
            Method::Layers(_) => "layers",
            Method::Conditions(_) => "two-conditions",
            Method::CellByCell => "cell-by-cell",
            Method::Window(_) => "window-table",
            Method::Levels(_) => "diagram",
            Method::LevelsByCell(_) => "diagram-by-cell",
            Method::RunningSums => "running-sums",
            Method::Cases(_) => "case-by-case",
        }
    }

    pub fn code(&self, transition: &Transition, state: u8) -> u8 {
        match (self, transition.as_sum()) {
            (Method::Classes(_) | Method::Flags(_) | Method::Conditions(_), Some(table)) => {
                table.weight(state) as u8
            }
            (Method::Layers(tables), Some(table)) if tables.state_by_weight.is_some() => {
                table.weight(state) as u8
            }
            (Method::Decay(_) | Method::Window(_), _) => countdown(transition.states(), state),
            _ => state,
        }
    }
}

fn two_states(table: &SumTable) -> Method {
    let answers = |state: u8| {
        (0..=table.neighborhood().inner_cells())
            .map(|count| u16::from(table.next(state, count * table.weight(1), 0)) << count)
            .sum()
    };
    match (table.neighborhood(), answers(0), answers(1)) {
        (Neighborhood::Moore, 0b1000, 0b1100) => Method::Life,
        (_, born, survives) => Method::Counting { born, survives },
    }
}

fn decay(table: &SumTable) -> Option<Method> {
    let dies_away = |state: u8| {
        let older = ((usize::from(state) + 1) % table.states()) as u8;
        table.weight(state) == 0 && table.sums().all(|sum| table.next(state, sum, 0) == older)
    };
    let answers =
        |state: u8| byte_table(table.sums().map(|sum| countdown(table.states(), table.next(state, sum, 0))));
    (table.states() > 2 && table.weight(1) == 1 && table.each_state().skip(2).all(dies_away)).then(|| {
        Method::Decay(Box::new(DecayTables {
            alive: countdown(table.states(), 1),
            from_dead: answers(0),
            from_alive: answers(1),
        }))
    })
}

/// Where look-ups are wide, classes take fewer steps.
fn flags(table: &SumTable, isa: Isa) -> Option<Method> {
    (isa == Isa::Avx2).then(|| FlagTables::find(table))?.map(Box::new).map(Method::Flags)
}

/// Where look-ups are wide, layers take fewer steps.
fn conditions(table: &SumTable, isa: Isa) -> Option<Method> {
    (isa == Isa::Avx2).then(|| ConditionTables::find(table))?.map(Box::new).map(Method::Conditions)
}

fn classes(table: &SumTable) -> Option<Method> {
    let (lightest, heaviest) = distinct_weights(table).filter(|_| span(&table.sums()) <= 64)?;
    let weights = table.weights();
    let answer = |weight: i8, sum: i32| match weights.iter().position(|&known| known == weight) {
        Some(state) => table.weight(table.next(state as u8, sum, 0)) as u8,
        None => 0,
    };
    let (starts, next) =
        classify(table.sums().map(|sum| (lightest..=heaviest).map(|weight| answer(weight, sum)).collect()));
    (next.len() <= 256).then(|| {
        Method::Classes(Box::new(ClassTables {
            lens: (starts.len(), next.len()),
            class: RangeTable::new(
                table.sums(),
                starts.into_iter().map(|start| (start as u8).wrapping_sub(lightest as u8)),
            ),
            next: byte_table(next),
        }))
    })
}

fn nibbles(table: &SumTable) -> Option<Method> {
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
    Some(Method::Nibbles(Box::new(NibbleTables { weight, offset, next })))
}
