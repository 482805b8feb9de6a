//! *Dynamic load balancing*: decides where the boundaries between bands should lie.
//!
//! Cores differ in speed, and with equal bands every worker would wait for the slowest. So now and then, between
//! sweeps, two neighbours *compare* how fast they have been. Each sends the other its [`Load`], and both work out the
//! same move from the same two loads. No third process takes part. As rows only pass from neighbour to neighbour,
//! the way heat spreads, this is called *diffusion*.
//!
//! Timings are noisy, and a boundary must not chase the noise. So a small difference moves nothing, and each time that
//! a boundary turns back, it waits twice as long before the next comparison.

use std::time::Duration;

/// At first, neighbours compare after this much computing. That spans a few of the system's time slices.
const SHORTEST_PATIENCE: Duration = Duration::from_millis(16);
/// A boundary notices a change of speed after this long at the latest.
const LONGEST_PATIENCE: Duration = Duration::from_secs(2);
/// Rows move only if one band takes this many times as long as the other.
const LEAST_IMBALANCE: f64 = 1.06;

/// What a worker tells a neighbour when they compare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    /// How many rows it has now.
    pub rows: u64,
    /// The rows that it has stepped since the last decision, each counted once for every generation.
    pub row_updates: u64,
    /// How long those took.
    pub nanoseconds: u64,
    /// The most rows that may cross this boundary, away from it and towards it.
    pub can_give: u64,
    pub can_take: u64,
    /// How many of its two boundaries can move.
    pub movable_boundaries: u64,
}

/// A [`Load`] travels as its six numbers, in little-endian order.
pub type LoadBytes = [[u8; 8]; 6];

impl Load {
    pub fn to_bytes(self) -> LoadBytes {
        let Load { rows, row_updates, nanoseconds, can_give, can_take, movable_boundaries } = self;
        [rows, row_updates, nanoseconds, can_give, can_take, movable_boundaries].map(u64::to_le_bytes)
    }

    pub fn from_bytes(bytes: LoadBytes) -> Load {
        let [rows, row_updates, nanoseconds, can_give, can_take, movable_boundaries] =
            bytes.map(u64::from_le_bytes);
        Load { rows, row_updates, nanoseconds, can_give, can_take, movable_boundaries }
    }

    /// The rows that it steps in a nanosecond.
    fn speed(self) -> f64 {
        self.row_updates as f64 / self.nanoseconds.max(1) as f64
    }
}

/// What a worker remembers of one boundary. Its neighbour remembers the same, but for `row_updates` and `time`.
pub struct Boundary {
    /// The work since the last decision.
    generations: u64,
    row_updates: u64,
    time: Duration,
    /// The next comparison is due when `generations` has reached this.
    due_after: u64,
    /// Comparisons are at least this many generations apart, so that moves can take only a small share of the time.
    fewest_generations: u64,
    /// How long the slower of the two must have computed before they decide.
    patience: Duration,
    /// How far south it went, the last time that it moved.
    last_move: isize,
}

impl Boundary {
    pub fn new(fewest_generations: u64) -> Boundary {
        Boundary {
            generations: 0,
            row_updates: 0,
            time: Duration::ZERO,
            due_after: fewest_generations,
            fewest_generations,
            patience: SHORTEST_PATIENCE,
            last_move: 0,
        }
    }

    /// Notes that this worker took so much `time` to step so many `rows` by so many `generations`.
    pub fn add_work(&mut self, rows: usize, generations: u64, time: Duration) {
        self.generations += generations;
        self.row_updates += rows as u64 * generations;
        self.time += time;
    }

    /// Whether it is time to compare. That goes by generations, as only those are the same for both workers.
    pub fn is_due(&self) -> bool {
        self.generations >= self.due_after
    }

    /// A load with this worker's speed, and with nothing else filled in.
    pub fn work_done(&self) -> Load {
        Load { row_updates: self.row_updates, nanoseconds: self.time.as_nanos() as u64, ..Load::default() }
    }

    /// Compares the bands to its `north` and `south`, and returns by how many rows the boundary moves south.
    pub fn compare(&mut self, north: Load, south: Load) -> isize {
        let measured = Duration::from_nanos(north.nanoseconds.max(south.nanoseconds).max(1));
        let generations_a_second = self.generations as f64 / measured.as_secs_f64();
        let mut rows = 0;
        if measured >= self.patience {
            rows = move_towards_balance(north, south);
            self.start_over_after(rows);
        }
        // Aiming a little late spares a comparison that comes just too early.
        let generations = 1.125 * generations_a_second * self.patience.as_secs_f64();
        self.due_after = self.fewest_generations.max(generations.ceil() as u64);
        rows
    }

    fn start_over_after(&mut self, rows_moved: isize) {
        self.generations = 0;
        self.row_updates = 0;
        self.time = Duration::ZERO;
        if rows_moved == 0 {
            return;
        }
        let has_turned_back = rows_moved.signum() == -self.last_move.signum();
        if has_turned_back {
            self.patience = LONGEST_PATIENCE.min(2 * self.patience);
        }
        self.last_move = rows_moved;
    }
}

/// By how many rows the boundary between two bands should move south, so that both take about equally long.
fn move_towards_balance(north: Load, south: Load) -> isize {
    let north_time = north.rows as f64 / north.speed();
    let south_time = south.rows as f64 / south.speed();
    if north_time.max(south_time) < LEAST_IMBALANCE * north_time.min(south_time) {
        return 0;
    }
    let north_share = north.speed() / (north.speed() + south.speed());
    let fair_north_rows = north_share * (north.rows + south.rows) as f64;
    let mut rows = (fair_north_rows - north.rows as f64).abs();
    // If a band gives or takes on its other side too, two whole moves would overshoot.
    if north.movable_boundaries.max(south.movable_boundaries) == 2 {
        rows *= 2.0 / 3.0;
    }
    if north_time < south_time {
        (rows as u64).min(north.can_take).min(south.can_give) as isize
    } else {
        -((rows as u64).min(north.can_give).min(south.can_take) as isize)
    }
}

#[cfg(test)]
mod tests {
    use sim_test_support::Rng;

    use super::*;

    const SWEEP: u64 = 32;

    /// A row of workers whose speeds are made up.
    struct Machine {
        rows: Vec<u64>,
        /// Each boundary, as the worker to its north and the worker to its south remember it.
        boundaries: Vec<[Boundary; 2]>,
    }

    impl Machine {
        fn new(workers: usize) -> Machine {
            let boundaries = (1..workers).map(|_| [Boundary::new(16), Boundary::new(16)]).collect();
            Machine { rows: vec![1000; workers], boundaries }
        }

        /// Runs one sweep, in which each worker takes so many `nanoseconds` a row. Returns the number of moves.
        fn sweep(&mut self, nanoseconds: &[u64]) -> usize {
            let rows = self.rows.clone();
            let mut moves = 0;
            for (north, views) in self.boundaries.iter_mut().enumerate() {
                let mut loads = Vec::new();
                for (worker, view) in (north..).zip(views.iter_mut()) {
                    let time = Duration::from_nanos(nanoseconds[worker] * rows[worker] * SWEEP);
                    view.add_work(rows[worker] as usize, SWEEP, time);
                    let sides = if worker == 0 || worker + 1 == rows.len() { 1 } else { 2 };
                    loads.push(Load {
                        rows: rows[worker],
                        can_give: (rows[worker] - 64) / sides,
                        can_take: (2000 - rows[worker]) / sides,
                        movable_boundaries: sides,
                        ..view.work_done()
                    });
                }
                assert_eq!(views[0].is_due(), views[1].is_due());
                if views[0].is_due() {
                    let moved = views[0].compare(loads[0], loads[1]);
                    assert_eq!(views[1].compare(loads[0], loads[1]), moved);
                    self.rows[north] = self.rows[north].wrapping_add_signed(moved as i64);
                    self.rows[north + 1] = self.rows[north + 1].wrapping_add_signed(-moved as i64);
                    moves += usize::from(moved != 0);
                }
            }
            moves
        }
    }

    #[test]
    fn two_workers_balance_after_one_long_sweep() {
        let mut machine = Machine::new(2);
        machine.sweep(&[1000, 3000]);
        assert_eq!(machine.rows, [1500, 500]);
        assert_eq!(machine.sweep(&[1000, 3000]), 0);
    }

    #[test]
    fn many_workers_share_out_the_rows_of_a_slow_one_and_then_rest() {
        let mut nanoseconds = [100; 16];
        nanoseconds[5] = 200;
        let mut machine = Machine::new(16);
        for _ in 0..100 {
            machine.sweep(&nanoseconds);
        }
        let slowest = machine.rows.iter().zip(nanoseconds).map(|(rows, time)| rows * time).max().unwrap();
        assert!(slowest < 120_000, "{:?}", machine.rows);
        assert_eq!((0..100).map(|_| machine.sweep(&nanoseconds)).sum::<usize>(), 0);
    }

    #[test]
    fn moves_die_down_among_equal_workers_with_noisy_timings() {
        let mut rng = Rng::new(1);
        let mut machine = Machine::new(8);
        let mut moves_in_1000_sweeps = || -> usize {
            (0..1000).map(|_| machine.sweep(&[0; 8].map(|_| 70 + rng.below(60) as u64))).sum()
        };
        let moves: Vec<usize> = (0..6).map(|_| moves_in_1000_sweeps()).collect();
        assert!(moves[0] >= 20 && moves[5] <= moves[0] / 10, "{moves:?}");
    }

    #[test]
    fn a_band_keeps_within_its_limits() {
        let mut machine = Machine::new(3);
        for _ in 0..50 {
            machine.sweep(&[100_000, 100, 100_000]);
        }
        assert!(machine.rows[1] > 1990 && machine.rows[1] <= 2000, "{:?}", machine.rows);
        for _ in 0..50 {
            machine.sweep(&[1000, 1_000_000, 1000]);
        }
        assert!((64..70).contains(&machine.rows[1]), "{:?}", machine.rows);
    }
}
