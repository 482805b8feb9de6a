//! A pattern file while it is being read: its live cells, and the rule that it names.

use sim_model::grid::{FARTHEST, Point, Rect, Run, Sparse};
use sim_model::wording::quoted;
use sim_model::{Error, Result, Topology};

use crate::format::contents::{Cells, Document, RuleMention, StatedPosition};
use crate::format::options::ReadOptions;
use crate::rule::{GridBounds, Lookup};
use crate::text::{Line, Place, Text, TextWindow};

/// Under a rule that flashes, the background is alive in every odd generation. A format that can't give the
/// generation says so with this comment.
pub const ALIVE_BACKGROUND: &str = "Background: alive";
/// The remedy for a pattern that is too large.
pub const TOO_FAR_REMEDY: &str = "cells must lie within 2^61 of the origin";

/// A pattern file, as far as it has been read.
#[derive(Default)]
pub struct Pattern {
    /// All that the file says, apart from its cells.
    pub document: Document,
    pub cells: Sparse,
    /// The rectangle that the file draws or claims, even where it is dead.
    pub extent: Rect,
    /// The rule that the file names. It is looked up at the end, because its definition may stand there.
    pub named_rule: Option<RuleMention>,
    /// That definition, an `@RULE`. Empty lines before it keep its line numbers as they are in the file.
    pub rule_definition: Vec<u8>,
    /// Each cell whose state was higher than all before it. The first cell that the rule lacks is among them.
    new_highest_states: Vec<NewHighestState>,
}

/// A cell that an error may have to point at, once the rule is known.
struct NewHighestState {
    state: u8,
    /// Its symbol, as a message names it.
    symbol: String,
    place: Place,
}

impl Pattern {
    /// Notes that the file names its rule with `name`, which may have a suffix.
    pub fn name_rule(&mut self, text: TextWindow, name: Line) {
        self.named_rule = Some(RuleMention::new(text, name));
    }

    /// Says that the file's coordinates are places on the plane, so that its cells are not centred.
    pub fn fix_in_place(&mut self) {
        self.document.position = StatedPosition::Corner(Point::default());
    }

    /// The highest state that has been noted. It is at least 1.
    pub fn highest_state(&self) -> u8 {
        match self.new_highest_states.last() {
            Some(highest) => highest.state,
            None => 1,
        }
    }

    /// Notes that the file has `state` at the offset `at`, in case the rule turns out to lack it.
    #[inline(always)]
    pub fn note_state(&mut self, text: TextWindow, at: usize, state: u8) {
        if state > self.highest_state() {
            let cell = NewHighestState { state, symbol: text.found(at), place: text.locate(at) };
            self.new_highest_states.push(cell);
        }
    }

    /// Adds a run of live cells, which is written at the offset `at`.
    #[inline(always)]
    pub fn add_run(&mut self, text: TextWindow, at: usize, Run { start, len, state }: Run) -> Result<()> {
        check_reach(text, at, start, len)?;
        self.cells.set_run(start, len, state).map_err(|error| error.about(text.name))
    }

    /// Adds the live cells among `states`, from `start` eastwards. None of them may be too far out.
    #[inline(always)]
    pub fn add_row(&mut self, text: TextWindow, start: Point, states: &[u8]) -> Result<()> {
        self.cells.add_row(start, states).map_err(|error| error.about(text.name))
    }

    /// Looks up the rule that the file `name` gives, and reads its suffix. Each is skipped if the options
    /// overrule it.
    pub fn look_up_rule(&mut self, name: &str, lookup: Lookup, options: &ReadOptions) -> Result<()> {
        let Some(mention) = self.named_rule.take() else { return Ok(()) };

        let is_suffix_overruled = options.bound().is_some() || options.topology == Some(Topology::Plane);
        if !is_suffix_overruled {
            match GridBounds::split(&mention.text) {
                Ok((_, Some(bound))) => self.document.bound = Some(bound),
                Ok((_, None)) => {}
                Err(cause) => return Err(faulty_suffix(name, mention, &cause)),
            }
        }

        if options.rule.is_none() {
            let definition = Text { name, bytes: &self.rule_definition };
            let embedded = if definition.bytes.is_empty() { None } else { Some(definition) };
            let without_suffix = mention.text.split(':').next().unwrap_or_default();
            let found = Lookup { embedded, ..lookup }.find(without_suffix);
            let rule = found.map_err(|error| point_at_mention(name, mention.place, error))?;
            self.document.notices.warnings.extend(rule.warnings.iter().cloned());
            self.document.rule = Some(rule);
        }
        Ok(())
    }

    /// How many states the rule has, once it has been looked up. Without a rule, the pattern is Life's.
    pub fn states(&self, options: &ReadOptions) -> usize {
        match options.rule().or(self.document.rule.as_ref()) {
            Some(rule) => rule.transition.states(),
            None => 2,
        }
    }

    /// Looks up the rule of the file `name`, checks the cells against it, and returns all that was read.
    pub fn finish(mut self, name: &str, lookup: Lookup, options: &ReadOptions) -> Result<Document> {
        self.look_up_rule(name, lookup, options)?;
        let states = self.states(options);
        for NewHighestState { state, symbol, place } in self.new_highest_states {
            if usize::from(state) >= states {
                let last = states - 1;
                let problem = format!("{symbol} is state {state}, and the rule has only states 0 to {last}");
                let remedy =
                    "a live cell is `o`, in lower case; for more states, name the rule in the header";
                return Err(place.refusal(name, problem, remedy));
            }
        }

        let frame = self.extent.union(self.cells.bounds());
        // So far, the position has said where the file's own (0, 0) goes. Now it must be the frame's corner.
        if let StatedPosition::Corner(corner) = &mut self.document.position {
            *corner = corner.moved(frame.origin.x, frame.origin.y);
        }
        self.document.cells = Cells::Framed(self.cells, frame);
        Ok(self.document)
    }
}

/// Whether `len` cells, from `start` eastwards, go beyond the edge of the plane.
#[inline]
pub fn is_too_far(start: Point, len: usize) -> bool {
    start.y > FARTHEST || len > 2 * FARTHEST as usize || start.x.saturating_add(len as i64) > FARTHEST + 1
}

/// Refuses a run of live cells that [`is_too_far`]. It is written at the offset `at`.
#[inline(always)]
pub fn check_reach(text: TextWindow, at: usize, start: Point, len: usize) -> Result<()> {
    if is_too_far(start, len) {
        return Err(text.error(at, "the pattern is too large", TOO_FAR_REMEDY));
    }
    Ok(())
}

/// The error for a rule whose suffix, such as `:T40,30`, can't be read.
fn faulty_suffix(name: &str, mention: RuleMention, cause: &str) -> Error {
    let problem = format!("the rule {}: {cause}", quoted(mention.text.as_bytes()));
    let remedy = "correct it, or give a rule and a grid to run on, as in --rule B3/S23:T100,100";
    mention.place.refusal(name, problem, remedy)
}

/// Makes the `error` of a failed look-up point at the `place` where the file `name` gives the rule. An error
/// within the rule's own text points there already, and stays as it is.
fn point_at_mention(name: &str, place: Place, error: Error) -> Error {
    if error.path().is_some() || error.location().is_some() {
        return error;
    }
    let remedy = error.help().unwrap_or("correct it, or give the rule to run with --rule");
    place.refusal(name, &error, remedy)
}
