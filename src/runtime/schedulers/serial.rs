//! The `serial` scheduler: one task after another, depth first, on the calling thread.

use crate::runtime::executor::{Executor, Work};
use crate::runtime::observer::Origin;

/// Runs `roots` in order as the worker `index`, each followed by all that it spawns.
pub(in crate::runtime) fn run<W: Work>(executor: &Executor<W>, index: usize, roots: Vec<W::Task>) {
    let mut worker = executor.worker(index);
    // Tasks go on the stack in reverse, so that the first of them comes off first.
    let mut stack = roots;
    stack.reverse();
    while let Some(task) = stack.pop() {
        for child in worker.execute(task, Origin::Own).rev() {
            stack.push(child);
        }
    }
}
