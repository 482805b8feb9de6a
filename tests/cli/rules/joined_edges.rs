//! The suffixes for grids whose edges are joined with a shift or a turn.

use super::model::{Join, Surface, assert_steps};
use crate::support::run;

/// Every neighbour matters to this rule, in every arrangement.
const PARITY: &str = "B1357/S1357";

/// The grid is a square with this many cells a side.
const SIDE: i32 = 12;

fn wrapped(coordinate: i32) -> i32 {
    coordinate.rem_euclid(SIDE)
}

fn is_off_grid(coordinate: i32) -> bool {
    !(0..SIDE).contains(&coordinate)
}

/// The cell of the grid that is nearest to a place.
fn nearest(x: i32, y: i32) -> (i32, i32) {
    (x.clamp(0, SIDE - 1), y.clamp(0, SIDE - 1))
}

/// A Klein bottle's coordinate along its twisted edge.
/// It is mirrored and shifted where the coordinate `across` that edge is off the grid.
fn twisted(along: i32, across: i32, shift: i32) -> i32 {
    if is_off_grid(across) { wrapped(SIDE - 1 - along - shift) } else { wrapped(along) }
}

/// Both pairs of edges are joined with a twist. Beyond a corner lies that corner itself.
fn cross_surface(x: i32, y: i32) -> (i32, i32) {
    if is_off_grid(x) && is_off_grid(y) { nearest(x, y) } else { (twisted(x, y, 0), twisted(y, x, 0)) }
}

/// The top edge is joined to the left one, and the bottom edge to the right one.
fn sphere(x: i32, y: i32) -> (i32, i32) {
    if is_off_grid(x) && is_off_grid(y) { nearest(x, y) } else { nearest(y, x) }
}

#[test]
fn each_suffix_joins_the_edges_as_golly_does() {
    let joins: [(&str, Join); 8] = [
        ("T12+5,12", &|x, y| (wrapped(x + 5 * y.div_euclid(SIDE)), wrapped(y))),
        ("t12,12-14", &|x, y| (wrapped(x), wrapped(y - 2 * x.div_euclid(SIDE)))),
        ("K12*,12", &|x, y| (twisted(x, y, 0), wrapped(y))),
        ("K12*+1,12", &|x, y| (twisted(x, y, 1), wrapped(y))),
        ("K12,12*+1", &|x, y| (wrapped(x), twisted(y, x, 1))),
        ("K12", &|x, y| (wrapped(x), twisted(y, x, 0))),
        ("C12,12", &cross_surface),
        ("S12", &sphere),
    ];
    for (suffix, join) in joins {
        let surface = Surface { width: SIDE, height: SIDE, join };
        assert_steps(&format!("--rule {PARITY}:{suffix}"), &surface, 2, &|around| {
            (around.count_of(1) % 2) as u8
        });
    }
}

#[test]
fn a_suffix_is_written_back() {
    for (given, written) in [
        ("T8+11,5", "T8+3,5"),
        ("T8,5-2", "T8,5-2"),
        ("T8+8,5", "T8,5"),
        ("K8*+3,5", "K8*+1,5"),
        ("K8,5*+1", "K8,5*"),
        ("k8,5", "K8,5*"),
        ("C8", "C8,8"),
        ("S8", "S8"),
    ] {
        run(format!("x = 1, y = 1, rule = B3/S23:{given}\no!"), "-g 0")
            .prints(&[&format!("B3/S23:{written}\n")])
            .ok();
    }
}

#[test]
fn a_grid_that_cannot_be_is_refused() {
    for (suffix, cause) in [
        ("T8+1,5+1", "one side at most"),
        ("T0,5+1", "a tube"),
        ("T8*,5", "only a Klein bottle"),
        ("P8+1,5", "has a shift"),
        ("K8*,5*", "cross-surface"),
        ("K8*,5+1", "on its twisted side"),
        ("C0,5", "infinite side"),
        ("S8,5", "square"),
        ("T8,", "a suffix is"),
    ] {
        run("1\n", &format!("--rule life:{suffix}")).refuses(&[cause]);
    }
}
