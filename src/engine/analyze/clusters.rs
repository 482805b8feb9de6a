//! Splits a pattern into clusters: groups of cells that are too far apart to have any effect on each other.

use rustc_hash::FxHashMap;
use sim_model::Result;
use sim_model::grid::{Point, Rect, Run, Sparse};

use super::automaton::Automaton;

/// One square of a coarse grid that is laid over the cells.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Square {
    col: i64,
    row: i64,
}

/// The cluster number of a square that the flood fill has not reached yet.
const NO_CLUSTER: usize = usize::MAX;

/// Every square in which a cell has lived, in any of the generations that were added.
///
/// A square's side is the rule's range of interaction. So cells in squares that don't touch have no neighbour
/// in common.
pub struct Envelope {
    side: i64,
    is_infinite_in_x: bool,
    is_infinite_in_y: bool,
    /// Each square, with the number of the cluster in which it was last found.
    squares: FxHashMap<Square, usize>,
}

/// An envelope, split into the parts that don't touch.
pub struct Clusters<'a> {
    envelope: &'a Envelope,
    /// A box around each cluster. On a strip or a tube, it is right only along the axis that has no end.
    pub boxes: Vec<Rect>,
}

impl Envelope {
    pub fn new(automaton: &Automaton) -> Envelope {
        Envelope {
            side: automaton.interaction_range() as i64,
            is_infinite_in_x: automaton.is_infinite_in_x(),
            is_infinite_in_y: automaton.is_infinite_in_y(),
            squares: FxHashMap::default(),
        }
    }

    /// How many squares it has.
    pub fn size(&self) -> usize {
        self.squares.len()
    }

    /// The square that holds `cell`. It spans the whole width of a tube, so that the seam needs no care.
    fn square_of(&self, cell: Point) -> Square {
        Square {
            col: if self.is_infinite_in_x { cell.x.div_euclid(self.side) } else { 0 },
            row: if self.is_infinite_in_y { cell.y.div_euclid(self.side) } else { 0 },
        }
    }

    /// Adds the squares in which `cells` lie.
    pub fn add(&mut self, cells: &Sparse) {
        for run in cells.runs() {
            let first = self.square_of(run.start);
            let last = self.square_of(run.start.moved(run.len as i64 - 1, 0));
            for col in first.col..=last.col {
                self.squares.insert(Square { col, row: first.row }, NO_CLUSTER);
            }
        }
    }

    /// Finds the connected groups of squares.
    pub fn clusters(&mut self) -> Clusters<'_> {
        for cluster in self.squares.values_mut() {
            *cluster = NO_CLUSTER;
        }
        let all_squares: Vec<Square> = self.squares.keys().copied().collect();
        let mut boxes = Vec::new();
        let mut to_visit = Vec::new();
        for square in all_squares {
            if self.squares[&square] == NO_CLUSTER {
                to_visit.push(square);
                boxes.push(self.flood_fill(&mut to_visit, boxes.len()));
            }
        }
        Clusters { envelope: self, boxes }
    }

    /// Puts the squares `to_visit`, and all that are connected to them, into `cluster`. Returns a box around them.
    fn flood_fill(&mut self, to_visit: &mut Vec<Square>, cluster: usize) -> Rect {
        let mut bounds = Rect::default();
        while let Some(square) = to_visit.pop() {
            match self.squares.get_mut(&square) {
                Some(its_cluster) if *its_cluster == NO_CLUSTER => *its_cluster = cluster,
                _ => continue,
            }
            let corner = Point { x: square.col * self.side, y: square.row * self.side };
            bounds = bounds.union(Rect::between(corner, corner.moved(self.side, self.side)));
            for south in -1..=1 {
                for east in -1..=1 {
                    to_visit.push(Square { col: square.col + east, row: square.row + south });
                }
            }
        }
        bounds
    }
}

impl Clusters<'_> {
    /// The runs of `cells` that lie in each cluster, in reading order. `cells` must have been added to the
    /// envelope.
    pub fn split(&self, cells: &Sparse) -> Vec<Vec<Run>> {
        let mut runs_by_cluster = vec![Vec::new(); self.boxes.len()];
        for run in cells.runs() {
            let cluster = self.envelope.squares[&self.envelope.square_of(run.start)];
            runs_by_cluster[cluster].push(run);
        }
        runs_by_cluster
    }
}

/// Adds the `runs` of a cluster to `cells`.
pub fn add_runs(cells: &mut Sparse, runs: &[Run]) -> Result<()> {
    for run in runs {
        cells.set_run(run.start, run.len, run.state)?;
    }
    Ok(())
}
