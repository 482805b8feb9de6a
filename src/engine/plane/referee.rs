//! Decides whether the tiles or HashLife should step, from how fast each has gone.
//!
//! The tiles have a steady *pace*: what a generation takes now is a good guess at what the next will take. HashLife has
//! none. It starts slowly, and may then become a million times faster, or never gain at all. So it gets an *allowance*:
//! the time that it may lose against the tiles. It steps until that is used up, and gets another trial when the
//! allowance has grown again. What it gains is added, and it always stays while it is gaining.
//!
//! All times are in seconds. A pattern's size is in *leaves*, the squares of 32 x 32 that have live cells.

/// The allowance is this share of the time so far,
const SHARE_OF_THE_PAST: f64 = 0.15;
/// and this share of what the tiles would take for the rest of the run. That is only a forecast, and so counts less.
const SHARE_OF_THE_FORECAST: f64 = 0.08;
/// No turn of the tiles, and no trial of HashLife, is shorter than this.
const SHORTEST_TURN: f64 = 0.000_2;
/// The tiles' pace is measured anew whenever the time so far has grown by this share.
const SHARE_OF_A_TILE_TURN: f64 = 1.0 / 32.0;
const TURNS_BEFORE_A_PACE: u64 = 2;
/// A trial must be worth handing the cells over, and so lasts at least this long for each leaf.
const SHORTEST_TRIAL_A_LEAF: f64 = 2e-6;
/// A huge pattern is costly even to try on the tiles. Until they have been, HashLife may take this long for each leaf.
const TIME_A_LEAF_BEFORE_TILES: f64 = 10e-6;
/// If a generation takes it less than this for each leaf, the tiles could only win with nearly all of them asleep.
const RACING_PACE_A_LEAF: f64 = 1e-9;
/// It may then take this many times as long.
const PATIENCE_WHILE_RACING: f64 = 10.0;

/// The accounts of one run.
#[derive(Default)]
pub struct Referee {
    /// The time of a generation on the tiles, unless they have not been tried yet.
    tile_pace: Option<f64>,
    /// What that was at its last measurement. While HashLife steps, `tile_pace` is only a guess.
    measured_pace: f64,
    /// The measurement that is under way. A caller may ask for so few generations that it takes many steps.
    tile_turn: TileTurn,
    /// The size of HashLife's pattern, when that was last measured.
    leaves: f64,
    last_leap: MeasuredLeap,
    /// The time of all stepping so far, and its generations.
    spent: f64,
    generations: f64,
    /// How much longer HashLife and the handovers have taken than the tiles would have. It is negative after a gain.
    loss: f64,
}

#[derive(Default)]
struct TileTurn {
    /// How many turns the tiles have finished since they got the cells.
    number: u64,
    generations: f64,
    seconds: f64,
    /// The pace of the turn before.
    pace_before: f64,
}

#[derive(Default)]
struct MeasuredLeap {
    generations: f64,
    seconds: f64,
    loss: f64,
}

// Decisions. Each is told how many generations are `left` in the run.
impl Referee {
    /// What HashLife may still lose.
    fn allowance(&self, left: u64) -> f64 {
        if let Some(pace) = self.tile_pace {
            return SHARE_OF_THE_PAST * self.spent + SHARE_OF_THE_FORECAST * self.forecast(pace, left)
                - self.loss;
        }
        let is_racing = self.last_leap.loss < RACING_PACE_A_LEAF * self.leaves * self.last_leap.generations;
        let patience = if is_racing { PATIENCE_WHILE_RACING } else { 1.0 };
        patience * TIME_A_LEAF_BEFORE_TILES * self.leaves - self.loss
    }

    /// What the tiles would take for the rest of the run, from their present `pace`. A pattern that has grown is
    /// expected to go on growing.
    fn forecast(&self, pace: f64, left: u64) -> f64 {
        /// No pattern grows faster than with the square of the generations, so its time grows at most with their cube.
        const HIGHEST_POWER: f64 = 3.0;
        // If the time so far is generations^power, then the present pace is `power` times the mean pace.
        let mean_pace = (self.spent - self.loss.max(0.0)) / self.generations;
        let power = (pace / mean_pace).clamp(1.0, HIGHEST_POWER);
        let time_so_far = pace * self.generations / power;
        time_so_far * ((1.0 + left as f64 / self.generations).powf(power) - 1.0)
    }

    /// Whether HashLife should keep the cells.
    pub fn favours_hashlife(&self, left: u64) -> bool {
        self.last_leap.loss <= 0.0 || self.allowance(left) > 0.0
    }

    /// Whether the tiles should be measured again. Their pace is guessed from the pattern's size, and that is too slow a
    /// guess for one that grows at its rim and sleeps inside.
    pub fn is_pace_in_doubt(&self) -> bool {
        const MOST_GUESSED_GROWTH: f64 = 4.0;
        let Some(guess) = self.tile_pace else { return false };
        let MeasuredLeap { generations, seconds, loss } = self.last_leap;
        let gains_only_by_guess = loss <= 0.0 && seconds > self.measured_pace * generations;
        let is_cheap_to_try = SHORTEST_TRIAL_A_LEAF * self.leaves < SHARE_OF_THE_PAST * self.spent;
        guess > MOST_GUESSED_GROWTH * self.measured_pace && gains_only_by_guess && is_cheap_to_try
    }

    /// Whether HashLife should take over a pattern of about so many `leaves`.
    pub fn is_trial_due(&self, left: u64, leaves: f64) -> bool {
        // Short trials would teach nothing, so each is at least half as long as all before it together.
        let least = (SHORTEST_TRIAL_A_LEAF * leaves).max(SHORTEST_TURN).max(self.loss / 2.0);
        self.tile_turn.number > TURNS_BEFORE_A_PACE && self.allowance(left) >= least
    }

    /// The generations of a trial's first leap. Short leaps are HashLife's slowest, so it is as long as is safe.
    pub fn first_leap(&self, left: u64) -> u64 {
        /// On sheer chaos, HashLife takes about this many times as long as the tiles.
        const WORST_RATIO: f64 = 4.0;
        self.tile_pace.map_or(0, |pace| (self.allowance(left) / (WORST_RATIO * pace)) as u64)
    }

    /// The most generations for HashLife's next leap. While it loses time, a leap shouldn't lose more than is allowed.
    pub fn longest_leap(&self, left: u64) -> u64 {
        let MeasuredLeap { generations, loss, .. } = self.last_leap;
        if loss <= 0.0 {
            return u64::MAX;
        }
        (generations * (self.allowance(left) / loss).max(1.0)) as u64
    }

    /// How much longer the tiles must step for the next measurement of their pace.
    pub fn rest_of_tile_turn(&self) -> f64 {
        // The first turn is one batch, in which all tiles are awake. It tells no pace.
        if self.tile_turn.number == 0 {
            return 0.0;
        }
        ((SHARE_OF_A_TILE_TURN * self.spent).max(SHORTEST_TURN) - self.tile_turn.seconds).max(0.0)
    }

    /// Whether the size of HashLife's pattern matters now. Measuring it takes time.
    pub fn wants_size(&self) -> bool {
        self.last_leap.loss > 0.0
    }
}

// Measurements.
impl Referee {
    /// Learns that the tiles `took` so long for so many `generations`.
    pub fn note_tiles(&mut self, generations: u64, took: f64) {
        self.spent += took;
        self.generations += generations as f64;
        self.tile_turn.generations += generations as f64;
        self.tile_turn.seconds += took;
        if self.rest_of_tile_turn() > 0.0 {
            return;
        }
        let TileTurn { number, generations, seconds, pace_before } = self.tile_turn;
        let pace = seconds / generations;
        self.tile_turn = TileTurn { number: number + 1, pace_before: pace, ..TileTurn::default() };
        // A turn seems slow if the rule is compiled in it, or if another program takes the CPU. So the better of two counts.
        if number >= TURNS_BEFORE_A_PACE {
            if self.tile_pace.is_none() {
                // Nobody knows what the tiles would have taken until now.
                self.loss = 0.0;
            }
            self.measured_pace = pace.min(pace_before);
            self.tile_pace = Some(self.measured_pace);
        }
    }

    /// Learns that HashLife `took` so long for so many `generations`. A leap that has not ended yet has none.
    pub fn note_hashlife(&mut self, generations: u64, took: f64) {
        let generations = generations as f64;
        let loss = took - self.tile_pace.unwrap_or(0.0) * generations;
        self.spent += took;
        self.generations += generations;
        // A gain counts for no more than the time so far. Otherwise one good leap would excuse any later slowness.
        self.loss = (self.loss + loss).max(-self.spent);
        let is_same_leap = self.last_leap.generations == 0.0;
        if !is_same_leap {
            self.last_leap = MeasuredLeap::default();
        }
        self.last_leap.generations = generations;
        self.last_leap.seconds += took;
        self.last_leap.loss += loss;
    }

    /// Learns that HashLife's pattern has so many `leaves`. The tiles' pace is guessed to have changed with the size.
    pub fn note_size(&mut self, leaves: f64) {
        if let Some(pace) = self.tile_pace
            && self.leaves > 0.0
        {
            self.correct_pace(pace * leaves / self.leaves);
        }
        self.leaves = leaves;
    }

    /// Learns the tiles' `pace` on a copy of HashLife's pattern. Finding it out `took` so long.
    pub fn note_pace_of_copy(&mut self, pace: f64, took: f64) {
        self.measured_pace = pace;
        self.correct_pace(pace);
        self.note_expansion(took);
    }

    fn correct_pace(&mut self, pace: f64) {
        let old_pace = self.tile_pace.replace(pace).unwrap_or(pace);
        // The last leap was valued at the old pace. The mean of the two is nearer to the truth.
        let undervalued_by = self.last_leap.generations * (pace - old_pace) / 2.0;
        self.loss -= undervalued_by;
        self.last_leap.loss -= undervalued_by;
    }

    /// Learns that HashLife `took` so long to expand its pattern for someone, which the tiles do much sooner.
    pub fn note_expansion(&mut self, took: f64) {
        self.spent += took;
        self.loss += took;
    }

    /// Learns that handing the cells over `took` so long.
    pub fn note_handover(&mut self, took: f64) {
        self.note_expansion(took);
        self.tile_turn = TileTurn::default();
        self.last_leap = MeasuredLeap::default();
        self.leaves = 0.0;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A referee that has seen 1,000 generations on the tiles, in turns of ten.
    fn after_tiles(pace_at: impl Fn(f64) -> f64) -> Referee {
        let mut referee = Referee::default();
        for turn in 0..100 {
            referee.note_tiles(10, 10.0 * pace_at(10.0 * f64::from(turn) + 5.0));
        }
        referee
    }

    #[test]
    fn the_forecast_follows_a_pattern_that_grows() {
        let forecast = |referee: Referee| referee.forecast(referee.measured_pace, 1000) / referee.spent;
        assert!((0.95..1.05).contains(&forecast(after_tiles(|_| 1e-3))));
        // With a pace that grows like the generations, twice as many take four times as long.
        assert!((2.5..3.1).contains(&forecast(after_tiles(|generation| 1e-3 * generation))));
    }

    #[test]
    fn a_gain_that_rests_on_a_guess_is_checked_and_can_be_a_loss() {
        let mut referee = after_tiles(|_| 1e-3);
        referee.note_size(100.0);
        referee.note_hashlife(1000, 3.0);
        assert!(!referee.is_pace_in_doubt());
        referee.note_size(1000.0);
        assert!(referee.favours_hashlife(1000));
        assert!(referee.is_pace_in_doubt());

        referee.note_pace_of_copy(1e-3, 0.01);
        assert!(!referee.is_pace_in_doubt());
        assert!(!referee.favours_hashlife(1000));
    }
}
