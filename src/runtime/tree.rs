//! Counting over a search tree, on any scheduler.
//!
//! A strategy says what a node's children are and how to count a subtree. This file makes tasks
//! of that. A node above the *cutoff* depth is a task that only spawns its children. A node at the
//! cutoff is a task that counts its whole subtree, with the strategy's own fast code:
//!
//! ```text
//! depth 0            o              splits
//! depth 1       o    o    o         split
//! depth 2      / \  / \  / \        the cutoff: each of these tasks counts
//!             ^  ^  ^  ^  ^  ^      everything below it
//! ```
//!
//! A deeper cutoff gives more and smaller tasks, which balance better but cost more to schedule.

use crate::{Context, Error};

/// Deeper tasks report no progress, or every worker would keep writing to one cache line.
const PROGRESS_DEPTH: u32 = 4;

/// Counting nodes polls for cancellation once in this many.
const NODES_PER_POLL: u64 = 1 << 12;

/// A search whose count is the sum of its subtrees' counts.
pub(crate) trait Tree: Sync {
    type Node: Send;

    /// The cutoff to use unless the user chooses one.
    fn default_cutoff(&self) -> u32;

    /// Passes each child of `node` to `spawn`. A node without children is given to `count`.
    fn split(&self, node: &Self::Node, spawn: &mut dyn FnMut(Self::Node));

    /// Whether counting the subtree surely takes so little time that a timeout or Ctrl-C can wait.
    fn is_small(&self, node: &Self::Node) -> bool;

    /// Counts a subtree that is small, or a node without children: the strategy's hot loop.
    fn count(&self, node: Self::Node) -> u64;
}

struct Task<N> {
    node: N,
    depth: u32,
    /// The fraction of all the work that this subtree stands for, supposing that siblings are alike.
    share: f64,
}

/// The sum of the counts of `roots`.
pub(crate) fn count<T: Tree>(
    tree: &T,
    roots: Vec<T::Node>,
    context: &Context,
) -> Result<u128, Error> {
    let cutoff = context.cutoff().unwrap_or_else(|| tree.default_cutoff());
    let share = 1.0 / roots.len() as f64;
    let roots = roots.into_iter().map(|node| Task { node, depth: 0, share }).collect();
    // Each worker adds to a sum of its own, so no counter is shared.
    let mut sums = vec![0; context.threads()];
    context.run_tasks(roots, &mut sums, |sum, Task { node, depth, share }, spawned| {
        let earlier = spawned.len();
        if depth < cutoff {
            tree.split(&node, &mut |node| {
                spawned.push(Task { node, depth: depth + 1, share: 0.0 })
            });
        }
        let children = &mut spawned[earlier..];
        if children.is_empty() {
            *sum += count_subtree(tree, node, context)?;
        } else if depth < PROGRESS_DEPTH {
            // The children will report this task's share of the progress between them.
            let each = share / children.len() as f64;
            children.iter_mut().for_each(|child| child.share = each);
            return Ok(());
        }
        if share > 0.0 {
            context.advance(share);
        }
        Ok(())
    })?;
    Ok(sums.iter().sum())
}

/// Counts a subtree on this thread. The hot loop never polls for cancellation, so a large subtree
/// is first split into small ones, with a poll before each.
fn count_subtree<T: Tree>(tree: &T, root: T::Node, context: &Context) -> Result<u128, Error> {
    if tree.is_small(&root) {
        return Ok(tree.count(root).into());
    }
    let mut sum = 0;
    let mut stack = vec![root];
    while let Some(node) = stack.pop() {
        context.check()?;
        let earlier = stack.len();
        if !tree.is_small(&node) {
            tree.split(&node, &mut |child| stack.push(child));
        }
        let was_split = stack.len() > earlier;
        if !was_split {
            sum += u128::from(tree.count(node));
        }
    }
    Ok(sum)
}

/// The number of nodes under `roots`, these included.
pub(crate) fn nodes<T: Tree>(
    tree: &T,
    roots: Vec<T::Node>,
    context: &Context,
) -> Result<u64, Error> {
    let mut visited = 0u64;
    let mut stack = roots;
    while let Some(node) = stack.pop() {
        visited += 1;
        if visited.is_multiple_of(NODES_PER_POLL) {
            context.check()?;
        }
        tree.split(&node, &mut |child| stack.push(child));
    }
    Ok(visited)
}
