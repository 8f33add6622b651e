//! The `serial` scheduler: one task after another, depth first, on the calling thread.

use crate::runtime::executor::Executor;
use crate::runtime::observer::Origin;

/// Runs `roots` in order as `worker`, each followed by all that it spawns.
pub(in crate::runtime) fn run<T, S>(executor: &Executor<T, S>, worker: usize, roots: Vec<T>) {
    // Tasks go on the stack in reverse, so that the first of them comes off first.
    let mut stack = roots;
    stack.reverse();
    let mut spawned = Vec::new();
    while let Some(task) = stack.pop() {
        executor.execute(worker, task, Origin::Own, &mut spawned);
        stack.extend(spawned.drain(..).rev());
    }
}
