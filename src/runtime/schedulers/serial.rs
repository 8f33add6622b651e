//! The `serial` scheduler: one task after another, depth first, on the calling thread.

use crate::runtime::executor::{Executor, Work};
use crate::runtime::observer::Origin;

/// Runs `roots` in order as the worker `index`, each followed by all that it spawns.
pub(in crate::runtime) fn run<W: Work>(executor: &Executor<W>, index: usize, roots: Vec<W::Task>) {
    let mut worker = executor.worker(index);
    // Tasks go on the stack in reverse, so that the first of them comes off first.
    let mut stack = roots;
    stack.reverse();
    while let Some(mut task) = stack.pop() {
        // The first child would come straight off the stack again, so it never goes on.
        while let Some(first) = keep_first(worker.execute(task, Origin::Own), |it| stack.push(it)) {
            task = first;
        }
    }
}

/// Empties `children`: returns the first, and passes the others to `push`, from the last.
#[inline(always)]
pub(super) fn keep_first<T>(children: &mut Vec<T>, mut push: impl FnMut(T)) -> Option<T> {
    while children.len() > 1 {
        push(children.pop()?);
    }
    children.pop()
}
