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
//! A deeper cutoff gives more and smaller tasks, which can be balanced better but cost more to
//! schedule.

use crossbeam::utils::CachePadded;

use super::run_state::{Progress, RunState};
use crate::{Context, Error, Scheduler};

/// Deeper tasks report no progress, or every worker would keep writing to one cache line.
const PROGRESS_DEPTH: u32 = 8;
/// For the same reason, a task reports its progress once in this many subtrees.
const SUBTREES_PER_REPORT: u64 = 64;
/// Less progress than this would be lost to rounding.
const LEAST_REPORT: f64 = 1e-17;

/// A search, as a tree that any scheduler can share out. [`Context::count_tree`] runs it.
///
/// This one counts the leaves of a binary tree:
///
/// ```
/// use queenside::{Context, Tree};
///
/// struct Binary;
///
/// impl Tree for Binary {
///     /// The node's height.
///     type Node = u32;
///
///     fn default_cutoff(&self) -> u32 {
///         6
///     }
///
///     fn split(&self, &height: &u32, spawn: impl FnMut(u32)) {
///         if height > 0 {
///             [height - 1; 2].into_iter().for_each(spawn);
///         }
///     }
///
///     fn count(&self, _leaf: u32) -> u64 {
///         1
///     }
/// }
///
/// let context = Context::builder().build()?;
/// assert_eq!(context.count_tree(&Binary, vec![10])?, 1024);
/// # Ok::<(), queenside::Error>(())
/// ```
pub trait Tree: Sync {
    /// A state of the search, such as a partly filled board.
    type Node: Send;

    /// The depth down to which every node is a task, unless the user chooses another. The roots
    /// are at depth 0. Aim for a few thousand tasks.
    fn default_cutoff(&self) -> u32;

    /// Passes each child of `node` to `spawn`.
    fn split(&self, node: &Self::Node, spawn: impl FnMut(Self::Node));

    /// The count of a node without children or, if it [`is_small`](Self::is_small), of its whole
    /// subtree. This is the place for a strategy's fast recursion.
    ///
    /// In a search, a dead end has no children either, and must count 0.
    fn count(&self, node: Self::Node) -> u64;

    /// Whether `count` takes this node's whole subtree. That must be so quick, and so shallow, that
    /// a timeout or Ctrl-C can wait and the stack suffices. Other subtrees are walked with `split`.
    fn is_small(&self, node: &Self::Node) -> bool {
        let _ = node;
        false
    }

    /// What a node that has children adds to the count itself, as when counting all nodes.
    fn own_count(&self, node: &Self::Node) -> u64 {
        let _ = node;
        0
    }

    /// What tells a node from its siblings. `queenside tree` draws a search on top of the plain one
    /// if its keys are the same: the columns that have no queen, with the leftmost as the highest bit.
    fn key(&self, node: &Self::Node) -> Option<u32> {
        let _ = node;
        None
    }
}

struct Task<N> {
    node: N,
    depth: u32,
    /// The fraction of all the work that this subtree stands for, supposing that siblings are alike.
    share: f32,
}

impl Context {
    /// The sum of the counts of `roots` and all below them, computed on this context's scheduler.
    ///
    /// # Errors
    /// As for [`run_tasks`](Self::run_tasks).
    pub fn count_tree<T: Tree>(&self, tree: &T, roots: Vec<T::Node>) -> Result<u128, Error> {
        let share = 1.0 / roots.len() as f32;
        let count = |node, share| count_subtree(tree, node, share, &self.run, &self.progress);
        // Tasks would only cost time, and nobody has asked for them.
        if self.scheduler() == Scheduler::Serial
            && self.cutoff().is_none()
            && self.observer.is_none()
        {
            self.check()?;
            return Error::catch_panic(|| roots.into_iter().map(|root| count(root, share)).sum());
        }
        let cutoff = self.cutoff().unwrap_or_else(|| tree.default_cutoff());
        let roots = roots.into_iter().map(|node| Task { node, depth: 0, share }).collect();
        // Each worker adds to a sum of its own, on a cache line of its own.
        let mut sums = vec![CachePadded::new(0u128); self.threads()];
        self.run_tasks(roots, &mut sums, |sum, Task { node, depth, share }, children| {
            if depth < cutoff {
                tree.split(&node, |node| {
                    children.push(Task { node, depth: depth + 1, share: 0.0 })
                });
            }
            if children.is_empty() {
                **sum += count(node, share)?;
                return Ok(());
            }
            **sum += u128::from(tree.own_count(&node));
            if depth < PROGRESS_DEPTH {
                let each = share / children.len() as f32;
                children.iter_mut().for_each(|child| child.share = each);
            } else {
                self.advance(share.into());
            }
            Ok(())
        })?;
        Ok(sums.iter().map(|sum| **sum).sum())
    }
}

/// Counts a subtree on this thread, and reports its `share` of the progress bit by bit. The hot loop
/// never polls for cancellation, so a large subtree is first split into small ones, with a poll
/// before each.
#[inline(never)]
pub(super) fn count_subtree<T: Tree>(
    tree: &T,
    root: T::Node,
    share: f32,
    run: &RunState,
    progress: &Progress,
) -> Result<u128, Error> {
    let (mut sum, mut done, mut subtrees) = (0, 0.0, 0);
    let mut stack = Vec::new();
    let mut next = Some((root, f64::from(share)));
    while let Some((node, share)) = next {
        let earlier = stack.len();
        if !tree.is_small(&node) {
            tree.split(&node, |child| stack.push((child, 0.0)));
        }
        if let children @ [_, ..] = &mut stack[earlier..] {
            let each = share / children.len() as f64;
            children.iter_mut().for_each(|child| child.1 = each);
            sum += u128::from(tree.own_count(&node));
        } else {
            sum += u128::from(tree.count(node));
            (done, subtrees) = (done + share, subtrees + 1);
            if subtrees % SUBTREES_PER_REPORT == 0 && done > LEAST_REPORT {
                progress.advance(std::mem::take(&mut done));
            }
        }
        next = stack.pop();
        if next.is_some() {
            run.check_flags()?;
        }
    }
    progress.advance(done);
    Ok(sum)
}
