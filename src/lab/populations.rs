//! `--populations`: how many cells are alive, generation by generation. A longer run takes no more memory.

use std::io::{self, Write};
use std::ops::Range;

use sim_engine::Observer;
use sim_io::format::Metadata;
use sim_io::palette::{self, Color};
use sim_model::{Error, Result};

use crate::chart::populations::{self as chart, PopulationCurve};

const MOST_CHARTED_STATES: usize = 8;
/// The curve of the whole population is black.
const TOTAL_COLOR: Color = [0; 3];

/// An observer that writes the counts of cells, as CSV or as a chart.
pub struct PopulationWriter<'a> {
    out: &'a mut dyn Write,
    /// What messages call the file.
    name: &'a str,
    /// How many generations lie between two counts.
    every: u64,
    form: PopulationForm,
}

enum PopulationForm {
    /// Each row is written as it is counted.
    Csv {
        /// The states that have a column of their own.
        states: Range<usize>,
        /// On the plane there is no end to the dead cells, so their column stays blank.
        counts_dead_cells: bool,
    },
    /// The first curve is the whole population, and curve `n` is state `n`.
    Chart(Vec<PopulationCurve>),
}

/// The states that are shown one by one. With only two states, the population says it all.
fn shown_states(metadata: &Metadata) -> Range<usize> {
    let states = metadata.rule.transition.states();
    if states > 2 { 0..states } else { 0..0 }
}

impl<'a> PopulationWriter<'a> {
    /// Starts a CSV file, and writes its headings.
    pub fn csv(out: &'a mut dyn Write, name: &'a str, metadata: &Metadata, every: u64) -> io::Result<Self> {
        let states = shown_states(metadata);
        write!(out, "generation,population")?;
        // States go by number. A spreadsheet would take a symbol such as `=` for a formula, and many programs
        // can't tell `o` from `O`.
        for state in states.clone() {
            write!(out, ",state_{state}")?;
        }
        writeln!(out)?;
        let form = PopulationForm::Csv { states, counts_dead_cells: metadata.topology.is_bounded() };
        Ok(PopulationWriter { out, name, every, form })
    }

    /// Starts a chart of a run up to generation `last`. It is written by [`PopulationWriter::finish`].
    pub fn chart(out: &'a mut dyn Write, name: &'a str, metadata: &Metadata, every: u64, last: u64) -> Self {
        let colors = palette::colors(&metadata.rule);
        let mut curves = vec![PopulationCurve::new("population".into(), TOTAL_COLOR, last)];
        let live_states = shown_states(metadata).skip(1);
        for state in live_states.take(MOST_CHARTED_STATES) {
            let label = metadata.rule.state_label(state as u8);
            curves.push(PopulationCurve::new(format!("state {label}"), colors[state], last));
        }
        PopulationWriter { out, name, every, form: PopulationForm::Chart(curves) }
    }

    /// Draws the chart. A CSV file has been written already.
    pub fn finish(self, title: &str) -> io::Result<()> {
        match self.form {
            PopulationForm::Csv { .. } => Ok(()),
            PopulationForm::Chart(curves) => self.out.write_all(chart::svg(title, &curves).as_bytes()),
        }
    }

    fn add(&mut self, generation: u64, cells_by_state: &[u128]) -> io::Result<()> {
        let population: u128 = cells_by_state[1..].iter().sum();
        match &mut self.form {
            PopulationForm::Csv { states, counts_dead_cells } => {
                write!(self.out, "{generation},{population}")?;
                for state in states.clone() {
                    if state == 0 && !*counts_dead_cells {
                        write!(self.out, ",")?;
                    } else {
                        write!(self.out, ",{}", cells_by_state[state])?;
                    }
                }
                writeln!(self.out)?;
            }
            PopulationForm::Chart(curves) => {
                curves[0].add(generation, population);
                for state in 1..curves.len() {
                    curves[state].add(generation, cells_by_state[state]);
                }
            }
        }
        Ok(())
    }
}

impl Observer for PopulationWriter<'_> {
    fn counts_every(&self) -> Option<u64> {
        Some(self.every)
    }

    fn count(&mut self, generation: u64, populations: &[u128]) -> Result<()> {
        self.add(generation, populations).map_err(|error| Error::writing(self.name, error))
    }
}
