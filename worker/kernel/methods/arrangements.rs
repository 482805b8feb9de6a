//! Turns a decision diagram into tables for the stencils of `decisions`.

use std::collections::HashMap;

use sim_model::transition::{Cell, Diagram};

use super::tables::countdown;
use crate::simd::{ByteTable, byte_table};

/// A diagram without what it doesn't need. The code is the state.
///
/// States that the rule never tells apart in a neighbour share a *class*, so a node has one entry for
/// each class rather than for each state. A node is named by where its entries start, so going down
/// a level is one addition and one look-up.
pub struct Levels {
    /// For each state.
    pub class: ByteTable,
    /// For the neighbours that matter: a place in [`Cell::ORDER`], and the entries of its nodes.
    pub neighbours: Vec<(usize, Vec<u32>)>,
    /// The last level goes by the centre's state, and gives its next.
    pub centre: Vec<u8>,
    pub states: usize,
}

impl Levels {
    pub fn new(diagram: &Diagram) -> Levels {
        let states = diagram.states();
        let nodes = |cell| diagram.level(cell).chunks(states);
        // Skipping a level keeps the nodes' numbers, as both levels are numbered by the same search.
        let matters = |&cell: &Cell| nodes(cell).any(|node| node.iter().any(|&child| child != node[0]));
        let asked: Vec<Cell> = Cell::ORDER[..8].iter().copied().filter(matters).collect();

        let (mut known, mut examples) = (HashMap::new(), Vec::new());
        let class = byte_table((0..states).map(|state| {
            let effect: Vec<u32> =
                asked.iter().flat_map(|&cell| nodes(cell)).map(|node| node[state]).collect();
            *known.entry(effect).or_insert_with(|| {
                examples.push(state);
                (examples.len() - 1) as u8
            })
        }));
        let level = |&cell: &Cell| {
            let child_len = if Some(&cell) == asked.last() { states } else { examples.len() } as u32;
            let entries =
                nodes(cell).flat_map(|node| examples.iter().map(move |&state| node[state] * child_len));
            (cell as usize, entries.collect())
        };
        Levels {
            class,
            neighbours: asked.iter().map(level).collect(),
            centre: diagram.level(Cell::Centre).iter().map(|&next| next as u8).collect(),
            states,
        }
    }
}

/// A table, and how many of its entries are in use.
pub struct SizedTable(pub ByteTable, pub usize);

/// [`Levels`] that each have at most 256 entries.
pub struct LevelTables {
    pub class: SizedTable,
    /// The neighbours that matter, and then the centre, each with its place in [`Cell::ORDER`].
    pub levels: Vec<(usize, SizedTable)>,
}

impl LevelTables {
    pub fn find(levels: &Levels) -> Option<LevelTables> {
        let mut tables = Vec::new();
        for (cell, entries) in &levels.neighbours {
            tables.push((
                *cell,
                SizedTable(byte_table(entries.iter().map(|&entry| entry as u8)), entries.len()),
            ));
        }
        let centre = SizedTable(byte_table(levels.centre.iter().copied()), levels.centre.len());
        tables.push((Cell::Centre as usize, centre));
        let fits = tables.iter().all(|&(_, SizedTable(_, len))| len <= 256);
        fits.then_some(LevelTables { class: SizedTable(levels.class, levels.states), levels: tables })
    }
}

/// For rules in which only state 1 is live, and any higher one just ages: Hensel's, also in Generations,
/// MAP and Wolfram's. The window is then nine bits, and the rule a table of 512 bits.
///
/// A row of the window is a number from 0 to 7, with the west cell as its highest bit.
pub struct WindowTables {
    /// The code of state 1. Dying cells count down from it.
    pub alive: u8,
    /// At `8 * above + below`, a bit for each middle row: whether the centre is alive next.
    pub lives: ByteTable,
}

impl WindowTables {
    pub fn find(diagram: &Diagram, levels: &Levels) -> Option<WindowTables> {
        let states = diagram.states();
        let only_1_is_live =
            states >= 2 && levels.class[2..states].iter().all(|&class| class == levels.class[0]);
        let ages = |(state, &next): (usize, &u8)| {
            let older = if state == 0 { 0 } else { (state + 1) % states };
            usize::from(next) == older || state <= 1 && next == 1
        };
        if !only_1_is_live || !levels.centre.chunks(states).all(|node| node.iter().enumerate().all(ages)) {
            return None;
        }
        let lives = |rows: [u8; 3]| {
            let state = |(south, east): (isize, isize)| rows[(1 + south) as usize] >> (1 - east) & 1;
            diagram.next(Cell::ORDER.map(|cell| state(cell.offset()))) == 1
        };
        let byte =
            |ends: u8| (0..8).map(|middle| u8::from(lives([ends / 8, middle, ends % 8])) << middle).sum();
        Some(WindowTables { alive: countdown(states, 1), lives: byte_table((0..64).map(byte)) })
    }
}
