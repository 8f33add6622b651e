//! Counting over a search tree on any scheduler: tasks spawn tasks down to the cutoff.

use crate::{Context, Error};

/// Deeper tasks report no progress, which would make every worker write one cache line.
const PROGRESS_DEPTH: u32 = 4;

/// A search whose count is the sum of its subtrees' counts.
pub(crate) trait Tree: Sync {
    type Node: Send;

    /// The depth to which tasks spawn tasks unless the user chooses.
    fn default_cutoff(&self) -> u32;

    /// Passes each child of `node` to `spawn`. A node that is given no children is counted whole.
    fn split(&self, node: &Self::Node, spawn: &mut dyn FnMut(Self::Node));

    /// Whether the subtree surely takes so little time that cancellation can wait for it.
    fn is_small(&self, node: &Self::Node) -> bool;

    /// Counts a subtree that is small, or a node without children: the strategy's hot loop.
    fn count(&self, node: Self::Node) -> u64;
}

struct Task<N> {
    node: N,
    depth: u32,
    /// This subtree's part of the work, supposing that siblings are alike.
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
    let mut sums = vec![0; context.threads()];
    context.run_tasks(roots, &mut sums, |sum, Task { node, depth, mut share }, spawned| {
        let first = spawned.len();
        if depth < cutoff {
            tree.split(&node, &mut |node| {
                spawned.push(Task { node, depth: depth + 1, share: 0.0 })
            });
        }
        let children = &mut spawned[first..];
        if children.is_empty() {
            *sum += count_here(tree, node, context)?;
        } else if depth < PROGRESS_DEPTH {
            let each = std::mem::take(&mut share) / children.len() as f64;
            children.iter_mut().for_each(|child| child.share = each);
        }
        if share > 0.0 {
            context.advance(share);
        }
        Ok(())
    })?;
    Ok(sums.iter().sum())
}

/// Counts a subtree on this thread, polling for cancellation above its small subtrees.
fn count_here<T: Tree>(tree: &T, root: T::Node, context: &Context) -> Result<u128, Error> {
    if tree.is_small(&root) {
        return Ok(tree.count(root).into());
    }
    let (mut sum, mut stack) = (0, vec![root]);
    while let Some(node) = stack.pop() {
        context.check()?;
        let waiting = stack.len();
        if !tree.is_small(&node) {
            tree.split(&node, &mut |child| stack.push(child));
        }
        if stack.len() == waiting {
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
    let (mut visited, mut stack) = (0u64, roots);
    while let Some(node) = stack.pop() {
        visited += 1;
        if visited.is_multiple_of(1 << 12) {
            context.check()?;
        }
        tree.split(&node, &mut |child| stack.push(child));
    }
    Ok(visited)
}
