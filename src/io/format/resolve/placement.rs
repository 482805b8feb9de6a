//! Puts a file's cells in their place on the grid that the run uses.
//!
//! As in Golly, every grid is centred on the origin: one of 10 x 10 has its top-left cell at (-5, -5).

use sim_model::grid::{FARTHEST, Point, Rect};
use sim_model::wording::count;
use sim_model::{Result, Topology, refuse};

use crate::format::catalog::Format;
use crate::format::contents::{Cells, Document, StatedPosition};
use crate::format::options::ReadOptions;
use crate::rule::GridBounds;

/// Chooses where on `grid` the file's top-left cell goes.
pub fn choose_corner(document: &Document, grid: GridBounds, options: &ReadOptions) -> Point {
    if grid.topology() == Topology::Plane {
        return match document.position {
            StatedPosition::Corner(corner) => corner,
            _ => Point::default(),
        };
    }
    let (rows, cols) = document.cells.size();
    if is_resized(document.bound, grid, options) {
        return Point::centring(rows, cols);
    }
    match document.position {
        StatedPosition::Unstated => Point::centring(rows, cols),
        StatedPosition::Corner(corner) => corner,
        StatedPosition::CentredBySize(size) => {
            if can_centre(size.rows, grid.rows) && can_centre(size.cols, grid.cols) {
                Point::centring(size.rows, size.cols)
            } else {
                // The pattern starts at the grid's own top-left cell.
                Point::centring(grid.rows, grid.cols)
            }
        }
    }
}

/// Whether `--rows` or `--cols` has made `grid` differ from the one that the file asks for. The file's
/// position is then of no use.
fn is_resized(file_bound: Option<GridBounds>, grid: GridBounds, options: &ReadOptions) -> bool {
    let is_size_given = options.rows.is_some() || options.cols.is_some();
    let is_as_in_file = file_bound.is_some_and(|bound| bound.rows == grid.rows && bound.cols == grid.cols);
    is_size_given && !is_as_in_file
}

/// Whether a side in an RLE header fits within a side of the grid. A header leaves its size open with 0,
/// and a grid's side of 0 is infinite.
fn can_centre(stated_side: usize, grid_side: usize) -> bool {
    stated_side > 0 && (stated_side <= grid_side || grid_side == 0)
}

/// Puts `cells` on `grid`, with the top-left one at `corner`. Refuses cells that don't fit.
pub fn place(cells: Cells, format: Format, corner: Point, grid: GridBounds) -> Result<Cells> {
    if let Cells::Regular(_) = cells {
        refuse!("the workers read only a grid that keeps its size");
    }
    if grid.topology() == Topology::Plane && matches!(cells, Cells::Tree(_)) {
        // A quadtree knows its place.
        return Ok(cells);
    }
    let needed = needed_area(&cells, format, corner);
    let available = area_of(grid);
    if !needed.is_empty() && !lies_within(needed, available) {
        refuse!("the pattern doesn't fit: it has {}, and the grid {}", describe(needed), describe(available);
            help: "give a larger grid with --rows and --cols, which also centre the pattern");
    }

    let cells = match cells {
        Cells::Tree(tree) => Cells::Framed(tree.to_sparse()?, tree.bounds()),
        cells => cells,
    };
    if !grid.topology().is_bounded() {
        return Ok(Cells::Sparse(cells.into_sparse_at(corner)?));
    }
    match cells {
        // It is cheaper to move the frame one way than every cell the other way.
        Cells::Framed(pattern, frame) if !pattern.is_empty() => {
            let origin = frame.origin.moved(available.origin.x - corner.x, available.origin.y - corner.y);
            Ok(Cells::Framed(pattern, Rect { origin, ..available }))
        }
        _ => Ok(Cells::Framed(cells.into_sparse_at(corner)?, available)),
    }
}

/// The rectangle that must fit on the grid. In a grid format, the dead cells belong to it. In a pattern they
/// are only empty space, so just the live cells count.
fn needed_area(cells: &Cells, format: Format, corner: Point) -> Rect {
    if format.is_pattern()
        && let Cells::Framed(pattern, frame) = cells
    {
        let live = pattern.bounds();
        let origin = corner.moved(live.origin.x - frame.origin.x, live.origin.y - frame.origin.y);
        return Rect { origin, ..live };
    }
    let (rows, cols) = cells.size();
    Rect { origin: corner, rows, cols }
}

/// The rectangle that `grid` covers. An infinite side reaches as far as coordinates go.
fn area_of(grid: GridBounds) -> Rect {
    const INFINITE_SIDE: usize = 2 * FARTHEST as usize + 1;
    let rows = if grid.rows == 0 { INFINITE_SIDE } else { grid.rows };
    let cols = if grid.cols == 0 { INFINITE_SIDE } else { grid.cols };
    Rect { origin: Point::centring(rows, cols), rows, cols }
}

fn lies_within(inner: Rect, outer: Rect) -> bool {
    inner.origin.x >= outer.origin.x
        && inner.origin.y >= outer.origin.y
        && end_of_side(inner.origin.x, inner.cols) <= end_of_side(outer.origin.x, outer.cols)
        && end_of_side(inner.origin.y, inner.rows) <= end_of_side(outer.origin.y, outer.rows)
}

/// The coordinate just past a side. It has 128 bits, because a file may claim a side that overflows 64.
fn end_of_side(start: i64, len: usize) -> i128 {
    i128::from(start) + len as i128
}

/// Describes `area` for a message, as in "3 rows and 4 columns from x = -2, y = -1".
fn describe(area: Rect) -> String {
    let Point { x, y } = area.origin;
    format!("{} and {} from x = {x}, y = {y}", count(area.rows, "row"), count(area.cols, "column"))
}
