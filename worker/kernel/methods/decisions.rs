//! Rules that go by the arrangement of the 3x3 window, a byte a cell.
//!
//! [`super::arrangements`] explains the tables and builds them.

use sim_model::transition::Cell;

use super::arrangements::{LevelTables, Levels, SizedTable, WindowTables};
use crate::simd::{Bits64, Bytewise, byte_table};
use crate::sweep::walk::Stencil;

/// The rows above and below pick a byte of the rule's table, and the middle row a bit of that.
///
/// Unless the rule `AGES`, it has two states, and a cell's code is just whether it is alive.
pub struct WindowLookUp<L: Bytewise, const AGES: bool> {
    alive: L::Vector,
    just_died: L::Vector,
    lives: L::Table,
    times_eight: L::Table,
    bit: L::Table,
}

#[derive(Clone, Copy)]
pub struct WindowRow<V> {
    code: V,
    /// Which of the three cells are alive, as a number from 0 to 7.
    live: V,
}

impl<L: Bytewise, const AGES: bool> WindowLookUp<L, AGES> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &WindowTables) -> Self {
        WindowLookUp {
            alive: lanes.splat(tables.alive),
            just_died: lanes.splat(tables.alive - 1),
            lives: lanes.table(&tables.lives),
            times_eight: lanes.table(&byte_table((0..8).map(|row| 8 * row))),
            bit: lanes.table(&byte_table((0..8).map(|row| 1 << row))),
        }
    }

    /// 1 or 0.
    #[inline(always)]
    fn is_alive(&self, lanes: L, code: L::Vector) -> L::Vector {
        if AGES { lanes.saturating_sub(code, self.just_died) } else { code }
    }
}

impl<L: Bytewise, const AGES: bool> Stencil<L, 3> for WindowLookUp<L, AGES> {
    type Row = WindowRow<L::Vector>;
    const ABREAST: usize = if L::REGISTERS >= 32 && !AGES { 4 } else { 1 };

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let [west, code, east] = unsafe { lanes.load_three_lightly(at) };
        let one = self.is_alive(lanes, west);
        let two = lanes.add(lanes.add(one, one), self.is_alive(lanes, code));
        WindowRow { code, live: lanes.add(lanes.add(two, two), self.is_alive(lanes, east)) }
    }

    #[inline(always)]
    fn next(&self, lanes: L, [above, level, below]: &[Self::Row; 3]) -> L::Vector {
        let ends = lanes.add(lanes.look_up::<16>(&self.times_eight, above.live), below.live);
        let (byte, bit) =
            (lanes.look_up::<64>(&self.lives, ends), lanes.look_up::<16>(&self.bit, level.live));
        let (zero, one) = (lanes.splat(0), lanes.splat(1));
        if !AGES {
            return lanes.saturating_sub(one, lanes.and_not(bit, byte));
        }
        // Less one, a dead cell's code wraps round to 255, so only dying cells fall below `just_died`.
        let is_dying = lanes.saturating_sub(self.just_died, lanes.sub(level.code, one));
        let lives = lanes.if_equal(is_dying, zero, lanes.and(byte, bit), zero);
        lanes.if_equal(lives, zero, lanes.saturating_sub(level.code, one), self.alive)
    }
}

#[derive(Clone, Copy)]
pub struct DiagramRow<V> {
    state: V,
    /// West, the cell itself, east.
    classes: [V; 3],
}

/// What each level of a diagram goes by.
#[inline(always)]
fn in_order<V: Copy>(rows: &[DiagramRow<V>; 3]) -> [V; 9] {
    let mut window = [rows[1].state; 9];
    for (class, cell) in window.iter_mut().zip(&Cell::ORDER[..8]) {
        let (south, east) = cell.offset();
        *class = rows[(1 + south) as usize].classes[(1 + east) as usize];
    }
    window
}

/// A table whose length is known only at run time.
struct LoadedTable<L: Bytewise>(L::Table, usize);

impl<L: Bytewise> LoadedTable<L> {
    #[inline(always)]
    fn new(lanes: L, SizedTable(table, len): &SizedTable) -> Self {
        LoadedTable(lanes.table(table), *len)
    }

    #[inline(always)]
    fn look_up(&self, lanes: L, index: L::Vector) -> L::Vector {
        match self.1 {
            ..=16 => lanes.look_up::<16>(&self.0, index),
            17..=64 => lanes.look_up::<64>(&self.0, index),
            _ => lanes.look_up::<256>(&self.0, index),
        }
    }
}

/// Takes a vector of cells down the diagram together, with one look-up a level.
pub struct DiagramInRegisters<L: Bytewise> {
    class: LoadedTable<L>,
    levels: Vec<(usize, LoadedTable<L>)>,
}

impl<L: Bytewise> DiagramInRegisters<L> {
    #[inline(always)]
    pub fn new(lanes: L, tables: &LevelTables) -> Self {
        let mut levels = Vec::with_capacity(tables.levels.len());
        for (cell, table) in &tables.levels {
            levels.push((*cell, LoadedTable::new(lanes, table)));
        }
        DiagramInRegisters { class: LoadedTable::new(lanes, &tables.class), levels }
    }
}

impl<L: Bytewise> Stencil<L, 3> for DiagramInRegisters<L> {
    type Row = DiagramRow<L::Vector>;

    #[inline(always)]
    unsafe fn read(&self, lanes: L, at: *const u8) -> Self::Row {
        // SAFETY: the contracts are the same.
        let [west, state, east] = unsafe { lanes.load_three(at) };
        let class = &self.class;
        DiagramRow {
            state,
            classes: [class.look_up(lanes, west), class.look_up(lanes, state), class.look_up(lanes, east)],
        }
    }

    #[inline(always)]
    fn next(&self, lanes: L, rows: &[Self::Row; 3]) -> L::Vector {
        let (window, mut node) = (in_order(rows), lanes.splat(0));
        for (cell, level) in &self.levels {
            node = level.look_up(lanes, lanes.add(node, window[*cell]));
        }
        node
    }
}

/// Takes cells down a diagram of any size, with a look-up in memory for each cell and level.
///
/// One cell's look-ups wait for each other, so eight cells go side by side.
pub struct DiagramByCell<'a>(pub &'a Levels);

impl Stencil<Bits64, 3> for DiagramByCell<'_> {
    type Row = DiagramRow<[u8; 8]>;

    #[inline(always)]
    unsafe fn read(&self, _: Bits64, at: *const u8) -> Self::Row {
        // SAFETY: the caller vouches for a line on each side of the eight cells.
        let states = unsafe { at.sub(1).cast::<[u8; 10]>().read() };
        let classes = states.map(|state| self.0.class[usize::from(state)]);
        let eight = |ten: [u8; 10], first: usize| std::array::from_fn(|cell| ten[first + cell]);
        DiagramRow {
            state: eight(states, 1),
            classes: [eight(classes, 0), eight(classes, 1), eight(classes, 2)],
        }
    }

    #[inline(always)]
    fn next(&self, _: Bits64, rows: &[Self::Row; 3]) -> u64 {
        let (window, mut nodes) = (in_order(rows), [0; 8]);
        for (cell, level) in &self.0.neighbours {
            for (node, &class) in nodes.iter_mut().zip(&window[*cell]) {
                *node = level[*node + usize::from(class)] as usize;
            }
        }
        u64::from_ne_bytes(std::array::from_fn(|cell| {
            self.0.centre[nodes[cell] + usize::from(rows[1].state[cell])]
        }))
    }
}
