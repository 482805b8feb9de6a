//! Shades the dots of a picture from a quadtree. A *dot* is a square of cells that gets one colour.
//!
//! A node that lies within one dot is added to it whole, and its sums are worked out only once, however often it occurs.
//! If the dots line up with the nodes, the time so follows the size of the picture, and not the number of cells.

use rustc_hash::FxHashMap;
use sim_model::grid::quadtree::{CENTRE, LEAF_LEVEL, LEAF_SIDE, NodeId, Square, count_leaf, leaf_state};
use sim_model::grid::{Point, Quadtree, Rect};

use super::shading::{ColorSum, NO_CELLS, add, shade, sum_of};
use crate::palette::Color;

/// The top-left cell of the node that holds `cell`, and has this `side`, which is a power of two.
pub fn aligned_to_nodes(cell: Point, side: usize) -> Point {
    let side = side as i64;
    cell.moved(-(cell.x - CENTRE.x).rem_euclid(side), -(cell.y - CENTRE.y).rem_euclid(side))
}

/// Returns the colour of each dot of `side` by `side` cells in `view`, row after row. A dot without live cells has `None`.
pub fn shades(tree: &Quadtree, view: Rect, side: usize, colors: &[Color]) -> Vec<Option<Color>> {
    let dots_across = view.cols.div_ceil(side);
    let dots = vec![NO_CELLS; dots_across * view.rows.div_ceil(side)];
    let mut shader =
        TreeShader { tree, view, side, colors, dots_across, dots, node_sums: FxHashMap::default() };
    for square in tree.top_squares() {
        shader.add_square(square);
    }
    shader.dots.into_iter().map(|dot| shade(dot, side, colors[0])).collect()
}

struct TreeShader<'a> {
    tree: &'a Quadtree,
    view: Rect,
    side: usize,
    colors: &'a [Color],
    dots_across: usize,
    dots: Vec<ColorSum>,
    node_sums: FxHashMap<NodeId, ColorSum>,
}

impl TreeShader<'_> {
    fn add_square(&mut self, square: Square) {
        if !square.shows_in(self.view) {
            return;
        }
        if let Some(dot) = self.dot_of(square.origin)
            && self.dot_of(square.rect().end().moved(-1, -1)) == Some(dot)
        {
            let sum = self.sum_of_node(square.node, square.level);
            add(&mut self.dots[dot], &sum);
        } else if square.level == LEAF_LEVEL {
            self.add_cell_by_cell(square);
        } else {
            for quarter in self.tree.split(square) {
                self.add_square(quarter);
            }
        }
    }

    /// The index of the dot that shows `cell`, if any does.
    #[inline]
    fn dot_of(&self, cell: Point) -> Option<usize> {
        // A cell above or to the left of the view gets a huge number here, and is left out too.
        let row = (cell.y - self.view.origin.y) as usize;
        let col = (cell.x - self.view.origin.x) as usize;
        (row < self.view.rows && col < self.view.cols)
            .then(|| row / self.side * self.dots_across + col / self.side)
    }

    fn add_cell_by_cell(&mut self, leaf: Square) {
        let planes = self.tree.nodes.planes(leaf.node);
        for row in 0..LEAF_SIDE {
            let mut unvisited = planes.iter().fold(0, |live, plane| live | plane[row]);
            while unvisited != 0 {
                let col = unvisited.trailing_zeros();
                if let Some(dot) = self.dot_of(leaf.origin.moved(col.into(), row as i64)) {
                    let state = leaf_state(planes, row, col as usize);
                    add(&mut self.dots[dot], &sum_of(self.colors[usize::from(state)], 1));
                }
                // This clears the lowest bit that is set.
                unvisited &= unvisited - 1;
            }
        }
    }

    fn sum_of_node(&mut self, node: NodeId, level: u32) -> ColorSum {
        if node.is_empty() {
            return NO_CELLS;
        }
        if let Some(&sum) = self.node_sums.get(&node) {
            return sum;
        }
        let mut sum = NO_CELLS;
        if level == LEAF_LEVEL {
            count_leaf(self.tree.nodes.planes(node), |state, cells| {
                add(&mut sum, &sum_of(self.colors[usize::from(state)], cells as u32));
            });
        } else {
            for quarter in self.tree.nodes.quarters(node) {
                add(&mut sum, &self.sum_of_node(quarter, level - 1));
            }
        }
        self.node_sums.insert(node, sum);
        sum
    }
}
