//! Rules that bring empty space to life (B0).
//!
//! Infinitely many live cells can't be stored. So, as in Golly, a *stored* cell says whether the true
//! one differs from the background, which is what empty space has become by then.

use sim_io::rule::Rule;
use sim_model::{Result, refuse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Background {
    Dead,
    /// From the start: the cells of the input file are stored ones too.
    Alive,
    /// Alive at odd generations.
    Alternating,
}

impl Background {
    pub fn of(rule: &Rule) -> Result<Background> {
        if rule.keeps_background() {
            return Ok(Background::Dead);
        } else if rule.transition.states() > 2 {
            refuse!("the rule {} brings empty space to life (B0) and has more than two states, so it needs a \
                bounded grid", rule.name;
                help: "give --rows and --cols, or a suffix such as :P100,100 or :T100,100 on the rule");
        }
        Ok(if rule.flashes() { Background::Alternating } else { Background::Alive })
    }

    /// Whether the stored cells of that absolute `generation` are the true ones inverted.
    pub fn is_alive(self, generation: u64) -> bool {
        self == Background::Alive || self == Background::Alternating && generation % 2 == 1
    }

    /// Whether it is the same again after so many `generations`.
    pub fn repeats_after(self, generations: u64) -> bool {
        self.is_alive(0) == self.is_alive(generations)
    }
}
