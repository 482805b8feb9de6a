//! Decides whether the tiles or HashLife should step, from how fast each has gone.
//!
//! The tiles have a steady *pace*: what a generation takes now is a good guess at what the next will take. HashLife has
//! none. It starts slowly, and may then become a million times faster, or never gain at all. So it gets an *allowance*:
//! the time that it may lose against the tiles. It steps until that is used up, and gets another trial when the
//! allowance has grown again. Whatever it gains is added, so once it is well ahead it stays.
//!
//! All times are in seconds.

/// The allowance is this share of the time so far,
const SHARE_OF_THE_PAST: f64 = 0.15;
/// and this share of what the tiles would take for the rest of the run. That is only a forecast, and so counts less.
const SHARE_OF_THE_FORECAST: f64 = 0.03;
/// No turn of either engine is shorter than this.
const SHORTEST_TURN: f64 = 0.001;
/// The tiles' pace is measured anew whenever the time so far has grown by this share.
const SHARE_OF_A_TILE_TURN: f64 = 1.0 / 16.0;
/// Handing the cells from one engine to the other takes about this long for each square of 32 x 32 with live ones.
const HANDOVER_OF_A_LEAF: f64 = 0.5e-6;
/// A turn must be worth this many handovers.
const HANDOVERS_A_TURN: f64 = 4.0;

/// The accounts of one run.
#[derive(Default)]
pub struct Referee {
    /// The time of a generation on the tiles, as last measured. Before that, it counts as 0.
    tile_pace: f64,
    /// How many turns the tiles have had since they got the cells.
    tile_turns: u32,
    /// The generations that HashLife has stepped since the pace was measured.
    unmeasured_generations: f64,
    /// The time of all stepping so far.
    spent: f64,
    /// How much longer HashLife and the handovers have taken than the tiles would have. It is negative after a gain.
    loss: f64,
}

impl Referee {
    /// What HashLife may still lose, with so many generations `left`.
    fn allowance(&self, left: u64) -> f64 {
        SHARE_OF_THE_PAST * self.spent + SHARE_OF_THE_FORECAST * self.tile_pace * left as f64 - self.loss
    }

    /// How long the tiles may step before the referee looks again.
    pub fn tile_turn(&self) -> f64 {
        (SHARE_OF_A_TILE_TURN * self.spent).max(SHORTEST_TURN)
    }

    /// How long HashLife may step, if its pattern has so many live `leaves`. It is `None` if the tiles should take over.
    pub fn hashlife_turn(&self, left: u64, leaves: f64) -> Option<f64> {
        let turn = self.allowance(left) + HANDOVERS_A_TURN * HANDOVER_OF_A_LEAF * leaves;
        (turn > 0.0).then_some(turn.max(SHORTEST_TURN))
    }

    /// Whether HashLife should take over a pattern with about so many live `leaves`.
    pub fn is_trial_due(&self, left: u64, leaves: f64) -> bool {
        // Short trials would teach nothing, so each is at least as long as all before it together.
        let least = (HANDOVERS_A_TURN * HANDOVER_OF_A_LEAF * leaves).max(SHORTEST_TURN).max(self.loss);
        self.tile_turns > 1 && self.allowance(left) >= least
    }

    /// Learns that a turn of the tiles `took` so long for so many `generations`.
    pub fn note_tile_turn(&mut self, generations: f64, took: f64) {
        self.spent += took;
        self.tile_turns = self.tile_turns.saturating_add(1);
        // In their first turn, all tiles are awake, and the rule may be compiled.
        if self.tile_turns > 1 {
            let pace = took / generations;
            // HashLife's generations were valued at the old pace. The mean of the two is nearer to the truth.
            self.loss -= std::mem::take(&mut self.unmeasured_generations) * (pace - self.tile_pace) / 2.0;
            self.tile_pace = pace;
        }
    }

    /// Learns that HashLife `took` so long for so many `generations`.
    pub fn note_hashlife(&mut self, generations: f64, took: f64) {
        self.spent += took;
        self.loss += took - self.tile_pace * generations;
        self.unmeasured_generations += generations;
    }

    /// Learns that handing the cells over `took` so long.
    pub fn note_handover(&mut self, took: f64) {
        self.note_hashlife(0.0, took);
        self.tile_turns = 0;
    }
}
