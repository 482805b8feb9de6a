//! `--populations`: how many cells are alive, generation by generation.

use std::io::{self, Write};

use super::observer::Observer;
use crate::render::chart::populations::{self as chart, Series};
use crate::render::palette;
use crate::rule::Rule;

pub struct Populations {
    every: u64,
    states: usize,
    /// On the plane there is no end to the dead cells.
    counts_the_dead: bool,
    /// For each generation that was counted, its number and then the cells in each state.
    table: Vec<u64>,
}

impl Populations {
    pub fn new(every: u64, states: usize, is_bounded: bool) -> Populations {
        Populations { every, states, counts_the_dead: is_bounded, table: Vec::new() }
    }

    /// Each generation, its live cells, and its cells by state.
    fn rows(&self) -> impl Iterator<Item = (u64, u64, &[u64])> {
        self.table.chunks(1 + self.states).map(|row| (row[0], row[2..].iter().sum(), &row[1..]))
    }

    /// With two states, the population says it all.
    fn shown_states(&self) -> std::ops::Range<usize> {
        0..if self.states > 2 { self.states } else { 0 }
    }

    /// States go by number in the headings: a spreadsheet would take a symbol such as `=` for a formula,
    /// and many programs can't tell `o` from `O`.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let headings: String = self.shown_states().map(|state| format!(",state_{state}")).collect();
        writeln!(out, "generation,population{headings}")?;
        for (generation, population, by_state) in self.rows() {
            write!(out, "{generation},{population}")?;
            for state in self.shown_states() {
                if state > 0 || self.counts_the_dead {
                    write!(out, ",{}", by_state[state])
                } else {
                    write!(out, ",")
                }?;
            }
            writeln!(out)?;
        }
        Ok(())
    }

    pub fn svg(&self, title: &str, rule: &Rule) -> io::Result<String> {
        const MOST_STATES: usize = 8;
        let all = self.rows().map(|(generation, population, _)| (generation, population)).collect();
        let colors = palette::colors(rule);
        let by_state = self.shown_states().skip(1).take(MOST_STATES).map(|state| Series {
            name: format!("state {}", rule.state_label(state as u8)),
            color: colors[state],
            points: self.rows().map(|(generation, _, by_state)| (generation, by_state[state])).collect(),
        });
        let population = Series { name: "population".into(), color: [0; 3], points: all };
        chart::svg(title, &Vec::from_iter([population].into_iter().chain(by_state)))
    }
}

impl Observer for Populations {
    fn counts_every(&self) -> Option<u64> {
        Some(self.every)
    }

    fn count(&mut self, generation: u64, populations: &[u64]) {
        self.table.push(generation);
        self.table.extend(populations);
    }
}
