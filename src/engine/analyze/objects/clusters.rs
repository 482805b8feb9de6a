//! Groups of cells that are too far apart to have any effect on each other.

use rustc_hash::FxHashMap;
use sim_model::grid::{Point, Rect, Run, Sparse};

use super::universe::Universe;

/// The column and the row of a square of cells.
type Square = (i64, i64);

const NO_CLUSTER: usize = usize::MAX;

/// Everywhere that cells have lived, in squares whose side is the rule's reach. So cells in squares that
/// don't touch have no neighbour in common.
pub struct Envelope {
    side: i64,
    endless: [bool; 2],
    /// With the cluster that each was last found in.
    squares: FxHashMap<Square, usize>,
}

/// An envelope, split into the parts that don't touch.
pub struct Clusters<'a> {
    envelope: &'a Envelope,
    /// A box around each part. On a strip or a tube, it is right only along the axis that has no end.
    pub boxes: Vec<Rect>,
}

impl Envelope {
    pub fn new(universe: &Universe) -> Envelope {
        Envelope { side: universe.reach() as i64, endless: universe.endless(), squares: FxHashMap::default() }
    }

    pub fn squares(&self) -> usize {
        self.squares.len()
    }

    /// A square spans the whole width of a tube, so that its seam needs no care.
    fn square(&self, cell: Point) -> Square {
        let along = |place: i64, is_endless| if is_endless { place.div_euclid(self.side) } else { 0 };
        (along(cell.x, self.endless[0]), along(cell.y, self.endless[1]))
    }

    pub fn add(&mut self, cells: &Sparse) {
        for run in cells.runs() {
            let ((first, row), (last, _)) =
                (self.square(run.start), self.square(run.start.moved(run.len as i64 - 1, 0)));
            self.squares.extend((first..=last).map(|col| ((col, row), NO_CLUSTER)));
        }
    }

    pub fn clusters(&mut self) -> Clusters<'_> {
        self.squares.values_mut().for_each(|cluster| *cluster = NO_CLUSTER);
        let (side, mut boxes, mut pending) = (self.side, Vec::new(), Vec::new());
        for seed in Vec::from_iter(self.squares.keys().copied()) {
            let mut around = Rect::default();
            pending.push(seed);
            while let Some((col, row)) = pending.pop() {
                let Some(cluster @ &mut NO_CLUSTER) = self.squares.get_mut(&(col, row)) else { continue };
                *cluster = boxes.len();
                let corner = Point { x: col * side, y: row * side };
                around = around.union(Rect::between(corner, corner.moved(side, side)));
                pending
                    .extend((-1..=1).flat_map(|south| (-1..=1).map(move |east| (col + east, row + south))));
            }
            boxes.extend((!around.is_empty()).then_some(around));
        }
        Clusters { envelope: self, boxes }
    }
}

impl Clusters<'_> {
    /// The runs of each cluster, in reading order. `cells` must have been added to the envelope.
    pub fn split(&self, cells: &Sparse) -> Vec<Vec<Run>> {
        let mut parts = vec![Vec::new(); self.boxes.len()];
        for run in cells.runs() {
            parts[self.envelope.squares[&self.envelope.square(run.start)]].push(run);
        }
        parts
    }
}
