//! The words below the picture: the status, and the keys that matter at the moment.

use sim_model::Result;
use sim_model::grid::Point;
use sim_model::wording::count;

use super::player::Player;
use super::prompt::Prompt;

const USUAL_KEYS: &str = "q quit  ? keys  space pause  n/b step/back  [/] step size  arrows pan  z/x zoom";
const EDITING_KEYS: &str = "editing: arrows move  space toggle  n/b step/back  s save  Esc done  ? keys";
/// The status lists the population of each state, if there are no more than these.
const MOST_LISTED_STATES: usize = 9;
/// A larger power of two is written as one.
const LARGEST_PLAIN_POWER: u64 = 1 << 13;

impl Player {
    pub(super) fn status(&self) -> Result<String> {
        let shown = self.timeline.shown();
        let view = self.display.view;
        let mut parts = vec![format!("generation {}", shown.generation())];
        if let Some(fate) = self.timeline.fate() {
            parts.push(fate.summary());
        }
        if self.is_paused {
            parts.push("paused".into());
        }

        let symbols = &self.display.painter.symbols;
        if symbols.len() <= MOST_LISTED_STATES {
            for (symbol, population) in symbols[1..].iter().zip(&shown.live_populations) {
                parts.push(format!("{symbol} {population}"));
            }
        } else {
            parts.push(count(shown.population(), "cell"));
        }

        if self.show.step > 1 {
            parts.push(format!("step {}", short_number(self.show.step)));
        }
        if let Some(cursor) = self.display.cursor {
            parts.push(format!("cursor {}", self.place(cursor)));
            parts.push(format!("state {}", shown.state(cursor)?));
            return Ok(parts.join("  "));
        }
        parts.push(format!("{} ms", self.show.delay.as_millis()));
        if view.zoom > 0 {
            parts.push(format!("zoom 1:{}", short_number(view.dot_side() as u64)));
        }
        match self.setup.area {
            Some(area) if view.shows_all(area) => {}
            Some(_) => parts.push(self.place(view.nearest_cell(view.shown().origin))),
            None => parts.push(self.place(view.middle)),
        }
        Ok(parts.join("  "))
    }

    /// The row and column of `cell` on a bounded grid, from 1, or else its coordinates.
    fn place(&self, cell: Point) -> String {
        match self.setup.area {
            Some(area) => format!("at {},{}", cell.y - area.origin.y + 1, cell.x - area.origin.x + 1),
            None => format!("x {} y {}", cell.x, cell.y),
        }
    }

    pub(super) fn last_line(&self) -> String {
        if let Some(line) = self.prompt.as_ref().map(Prompt::line) {
            line
        } else if self.shows_help {
            "press any key to go back".into()
        } else if let Some(saving) = &self.saving {
            format!("Esc abandon  saving {}", saving.name)
        } else if let Some(progress) = self.timeline.slow_progress() {
            format!("Esc abandon  going to {}, now at {progress}", self.timeline.target())
        } else if self.display.cursor.is_some() {
            EDITING_KEYS.into()
        } else {
            USUAL_KEYS.into()
        }
    }
}

fn short_number(number: u64) -> String {
    if number > LARGEST_PLAIN_POWER && number.is_power_of_two() {
        format!("2^{}", number.ilog2())
    } else {
        number.to_string()
    }
}
