//! Walking a whole search tree on one thread, to count its nodes or to draw them.

use super::observer::{WalkedNode, WalkedTree};
use crate::sync::lock;
use crate::{Context, Error, Tree};

/// A walk polls for cancellation once in this many nodes.
const NODES_PER_POLL: u64 = 1 << 12;

impl Context {
    /// The number of nodes under `roots`, these included, for [`Solver::nodes`](crate::Solver::nodes).
    /// It walks the whole tree with [`Tree::split`], on this thread. `queenside tree` shows that walk.
    ///
    /// # Errors
    /// What [`check`](Self::check) returns.
    pub fn count_nodes<T: Tree>(&self, tree: &T, roots: Vec<T::Node>) -> Result<u64, Error> {
        let mut walked = self.walked.as_deref().map(lock);
        let mut visited = 0u64;
        // Each node has its depth, and the number of its parent in the order of the walk.
        let mut stack = Vec::from_iter(roots.into_iter().map(|root| (root, 0, 0)));
        while let Some((node, depth, parent)) = stack.pop() {
            let (number, waiting) = (visited as usize, stack.len());
            tree.split(&node, |child| stack.push((child, depth + 1, number)));
            visited += 1;
            if visited.is_multiple_of(NODES_PER_POLL) {
                self.check()?;
            }
            let Some(WalkedTree { nodes_by_depth, nodes, room }) = walked.as_deref_mut() else {
                continue;
            };
            nodes_by_depth.resize(nodes_by_depth.len().max(depth + 1), 0);
            nodes_by_depth[depth] += 1;
            if nodes.len() < *room {
                let parent = (depth > 0).then(|| nodes.len() - (number - parent));
                let key = tree.key(&node);
                let ending = (stack.len() == waiting).then(|| tree.count(node) > 0);
                nodes.push(WalkedNode { parent, key, ending });
            }
        }
        Ok(visited)
    }

    /// Whether the tree itself is wanted. A solver that has a quicker way to count its nodes must
    /// then call [`count_nodes`](Self::count_nodes) all the same.
    pub(crate) fn wants_walk(&self) -> bool {
        self.walked.is_some()
    }
}
