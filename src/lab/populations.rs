//! `--populations`: how many cells are alive, generation by generation. A longer run takes no more memory.

use std::io::{self, Write};
use std::ops::Range;

use sim_engine::Observer;
use sim_io::format::Metadata;
use sim_io::palette;
use sim_model::{Error, Result};

use crate::chart::populations as chart;
use crate::chart::populations::Series;

const MOST_CHARTED_STATES: usize = 8;

pub struct Populations<'a> {
    out: &'a mut dyn Write,
    /// Of the file, for errors.
    name: &'a str,
    every: u64,
    form: Form,
}

enum Form {
    /// Each row is written as it is counted. On the plane there is no end to the dead cells.
    Csv { states: Range<usize>, counts_the_dead: bool },
    /// The whole population, and then the states from 1 on.
    Chart(Vec<Series>),
}

/// With two states, the population says it all.
fn shown_states(metadata: &Metadata) -> Range<usize> {
    let states = metadata.rule.transition.states();
    if states > 2 { 0..states } else { 0..0 }
}

impl<'a> Populations<'a> {
    /// States go by number in the headings: a spreadsheet would take a symbol such as `=` for a formula,
    /// and many programs can't tell `o` from `O`.
    pub fn csv(out: &'a mut dyn Write, name: &'a str, metadata: &Metadata, every: u64) -> io::Result<Self> {
        let states = shown_states(metadata);
        let headings: String = states.clone().map(|state| format!(",state_{state}")).collect();
        writeln!(out, "generation,population{headings}")?;
        let form = Form::Csv { states, counts_the_dead: metadata.topology.is_bounded() };
        Ok(Populations { out, name, every, form })
    }

    /// For a run up to generation `last`.
    pub fn chart(out: &'a mut dyn Write, name: &'a str, metadata: &Metadata, every: u64, last: u64) -> Self {
        let colors = palette::colors(&metadata.rule);
        let mut series = vec![Series::new("population".into(), [0; 3], last)];
        for state in shown_states(metadata).skip(1).take(MOST_CHARTED_STATES) {
            let label = metadata.rule.state_label(state as u8);
            series.push(Series::new(format!("state {label}"), colors[state], last));
        }
        Populations { out, name, every, form: Form::Chart(series) }
    }

    /// Draws the chart, if it is one.
    pub fn finish(self, title: &str) -> io::Result<()> {
        match self.form {
            Form::Csv { .. } => Ok(()),
            Form::Chart(series) => self.out.write_all(chart::svg(title, &series)?.as_bytes()),
        }
    }

    fn add(&mut self, generation: u64, by_state: &[u64]) -> io::Result<()> {
        let population: u64 = by_state[1..].iter().sum();
        match &mut self.form {
            Form::Csv { states, counts_the_dead } => {
                write!(self.out, "{generation},{population}")?;
                for state in states.clone() {
                    if state > 0 || *counts_the_dead {
                        write!(self.out, ",{}", by_state[state])?;
                    } else {
                        write!(self.out, ",")?;
                    }
                }
                writeln!(self.out)
            }
            Form::Chart(all) => {
                for (state, series) in all.iter_mut().enumerate() {
                    series.add(generation, if state == 0 { population } else { by_state[state] });
                }
                Ok(())
            }
        }
    }
}

impl Observer for Populations<'_> {
    fn counts_every(&self) -> Option<u64> {
        Some(self.every)
    }

    fn count(&mut self, generation: u64, populations: &[u64]) -> Result<()> {
        self.add(generation, populations).map_err(|error| Error::writing(self.name, error))
    }
}
