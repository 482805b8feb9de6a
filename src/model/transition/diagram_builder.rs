//! Makes the nodes of decision diagrams, so that no node is ever stored twice.
//!
//! The technique is *hash consing*: before a node is added, it is looked up by its children. Two nodes
//! of a level then act alike exactly if they have the same number.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Cell;

/// The number of a node within its level.
pub type NodeId = u32;

/// The nodes that have been made so far, in one level for each cell of [`Cell::ORDER`].
///
/// A node has a child for each state. The children are nodes of the next level, except in the last level,
/// where they are results.
#[derive(Default)]
pub struct DiagramBuilder {
    levels: [NodeTable; Cell::ORDER.len()],
}

/// The nodes of one level, which can be found by their numbers and by their children.
#[derive(Default)]
struct NodeTable {
    children_by_node: Vec<Rc<[NodeId]>>,
    node_by_children: FxHashMap<Rc<[NodeId]>, NodeId>,
}

impl DiagramBuilder {
    /// The node of `level` that has these children. If there is none yet, it is added and gets the next
    /// free number, counting from 0.
    #[inline]
    pub fn node(&mut self, level: usize, children: &[NodeId]) -> NodeId {
        let table = &mut self.levels[level];
        if let Some(&node) = table.node_by_children.get(children) {
            return node;
        }
        let node = table.children_by_node.len() as NodeId;
        let children: Rc<[NodeId]> = children.into();
        table.children_by_node.push(Rc::clone(&children));
        table.node_by_children.insert(children, node);
        node
    }

    /// The children of a node, indexed by state. Cloning them is cheap.
    #[inline]
    pub fn children(&self, level: usize, node: NodeId) -> &Rc<[NodeId]> {
        &self.levels[level].children_by_node[node as usize]
    }

    /// How many nodes there are in all levels together.
    pub(super) fn node_count(&self) -> usize {
        self.levels.iter().map(|table| table.children_by_node.len()).sum()
    }

    /// Each level as a [`Diagram`](super::Diagram) stores it: the children of one node after another.
    pub(super) fn into_levels(self) -> Vec<Vec<NodeId>> {
        self.levels.into_iter().map(|table| table.children_by_node.concat()).collect()
    }
}
