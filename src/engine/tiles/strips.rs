//! What the edges of a strip or a tube do to a rectangle. On the plane, which has no edges, they do nothing.
//!
//! A strip is infinite along one axis. Along the other it is centred on the origin, and has dead cells beyond
//! its edges. A tube has those edges joined, so that each of its cells shows at many places of the plane.

use sim_model::Topology;
use sim_model::grid::{Point, Rect};

/// Whether `rect` lies between the edges.
pub fn holds(topology: Topology, rect: Rect) -> bool {
    rect.is_empty() || clip(topology, rect) == rect
}

/// Whether `rect` reaches beyond an edge, to cells that stay dead.
pub fn crosses_dead_edge(topology: Topology, rect: Rect) -> bool {
    matches!(topology, Topology::Strip { wraps: false, .. }) && !holds(topology, rect)
}

/// The part of `rect` that lies between the edges.
#[inline]
pub fn clip(topology: Topology, rect: Rect) -> Rect {
    let Topology::Strip { rows, cols, .. } = topology else { return rect };
    let mut between_edges = rect;
    let corner = Point::centring(rows, cols);
    if rows != 0 {
        between_edges.origin.y = corner.y;
        between_edges.rows = rows;
    }
    if cols != 0 {
        between_edges.origin.x = corner.x;
        between_edges.cols = cols;
    }
    between_edges.intersection(rect)
}

/// A rectangle that shows the same cells as `rect`, but each of them only once.
#[inline]
pub fn trim(topology: Topology, rect: Rect) -> Rect {
    let Topology::Strip { wraps: true, rows, cols } = topology else { return clip(topology, rect) };
    let mut trimmed = rect;
    if rows != 0 {
        trimmed.rows = rect.rows.min(rows);
    }
    if cols != 0 {
        trimmed.cols = rect.cols.min(cols);
    }
    trimmed
}

/// Each rectangle of real cells that shows in `rect`, with the place at which its top-left cell shows. Only on a tube
/// can there be several, or can the two places differ.
pub fn pieces(topology: Topology, rect: Rect) -> Vec<(Rect, Point)> {
    let Topology::Strip { wraps: true, rows, cols } = topology else {
        let inside = clip(topology, rect);
        return if inside.is_empty() { Vec::new() } else { vec![(inside, inside.origin)] };
    };
    let mut pieces = Vec::new();
    let end = rect.end();
    let mut y = rect.origin.y;
    while y < end.y {
        let (real_y, piece_rows) = up_to_the_seam(y, end.y, rows);
        let mut x = rect.origin.x;
        while x < end.x {
            let (real_x, piece_cols) = up_to_the_seam(x, end.x, cols);
            let origin = Point { x: real_x, y: real_y };
            pieces.push((Rect { origin, rows: piece_rows, cols: piece_cols }, Point { x, y }));
            x += piece_cols as i64;
        }
        y += piece_rows as i64;
    }
    pieces
}

/// Along one axis of a tube, which is `circumference` cells round, or 0 if it is infinite: the real coordinate
/// that shows at `start`, and how many cells there are from it to `end` or to the seam.
fn up_to_the_seam(start: i64, end: i64, circumference: usize) -> (i64, usize) {
    let len = (end - start) as usize;
    if circumference == 0 {
        return (start, len);
    }
    let first = -(circumference as i64 / 2);
    let past_first = (start - first).rem_euclid(circumference as i64);
    (first + past_first, len.min(circumference - past_first as usize))
}
