//! The suffixes for grids whose edges are joined with a shift or a turn.

use super::model::{Join, RING, assert_steps};
use crate::support::run;

/// Every neighbour matters to this rule, in every arrangement.
const PARITY: &str = "B1357/S1357";

#[test]
fn each_suffix_joins_the_edges_as_golly_does() {
    const W: i32 = 12;
    let (wrap, is_off) = (|at: i32| at.rem_euclid(W), |at: i32| !(0..W).contains(&at));
    let corner = |x: i32, y: i32| Some((x.clamp(0, W - 1), y.clamp(0, W - 1)));
    let joins: [(&str, Join); 8] = [
        ("T12+5,12", &|x, y| Some((wrap(x + 5 * y.div_euclid(W)), wrap(y)))),
        ("t12,12-14", &|x, y| Some((wrap(x), wrap(y - 2 * x.div_euclid(W))))),
        ("K12*,12", &|x, y| Some((wrap(if is_off(y) { W - 1 - x } else { x }), wrap(y)))),
        ("K12*+1,12", &|x, y| Some((wrap(if is_off(y) { W - 2 - x } else { x }), wrap(y)))),
        ("K12,12*+1", &|x, y| Some((wrap(x), wrap(if is_off(x) { W - 2 - y } else { y })))),
        ("K12", &|x, y| Some((wrap(x), wrap(if is_off(x) { W - 1 - y } else { y })))),
        ("C12,12", &|x, y| match (is_off(x), is_off(y)) {
            (true, true) => corner(x, y),
            (true, false) => Some((wrap(x), W - 1 - y)),
            _ => Some((W - 1 - x, wrap(y))),
        }),
        ("S12", &|x, y| if is_off(x) && is_off(y) { corner(x, y) } else { corner(y, x) }),
    ];
    for (suffix, join) in joins {
        assert_steps(&format!("--rule {PARITY}:{suffix}"), (12, 12), 2, join, &|at| {
            RING.iter().fold(0, |parity, &(x, y)| parity ^ at(x, y))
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
