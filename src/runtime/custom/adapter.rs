//! Presenting a solver's tasks to a [`Pool`], as branches to join or as boxed tasks.

use super::traits::{AnyTasks, Branch, Join, Pool, Task, Tasks};
use crate::runtime::dispatcher::{Children, Dispatcher};
use crate::runtime::executor::{Executor, Work};

/// A task starts with at least this much stack. With less left, it moves to a new piece of stack.
const LEAST_STACK_BYTES: usize = 256 << 10;
const NEW_STACK_BYTES: usize = 4 << 20;

pub(in crate::runtime) fn run<W: Work>(
    pool: &dyn Pool,
    executor: &Executor<W>,
    roots: Vec<W::Task>,
) {
    Dispatcher::run(executor, roots, |dispatcher, roots| {
        pool.run(Tasks(Box::new(Roots { dispatcher, roots })));
    });
}

struct Roots<'d, 'e, 'a, W: Work> {
    dispatcher: &'d Dispatcher<'e, 'a, W>,
    roots: Vec<W::Task>,
}

impl<'d, W: Work> AnyTasks<'d> for Roots<'d, '_, '_, W> {
    fn fork_join(self: Box<Self>, join: &mut dyn Join) {
        let mut roots: Vec<_> = self.roots.into_iter().map(Some).collect();
        fork(self.dispatcher, &mut roots, None, join);
    }

    fn into_roots(self: Box<Self>) -> Vec<Task<'d>> {
        self.roots.into_iter().map(|root| boxed(self.dispatcher, root, None)).collect()
    }
}

/// Runs sibling tasks by halving their list until one is left, and then does the same with its
/// children. Each is an `Option` so that it can be moved out of the slice.
fn fork<W: Work>(
    dispatcher: &Dispatcher<W>,
    siblings: &mut [Option<W::Task>],
    spawner: Option<usize>,
    join: &mut dyn Join,
) {
    if let [task] = siblings {
        let task = task.take().expect("a branch runs once");
        with_enough_stack(|| {
            let mut children = Children::new();
            let worker = dispatcher.execute(task, spawner, |child| children.push(Some(child)));
            if !children.is_empty() {
                fork(dispatcher, &mut children, worker, join);
            }
        });
    } else {
        let (first, second) = siblings.split_at_mut(siblings.len() / 2);
        join.join(
            Branch(&mut |join| fork(dispatcher, first, spawner, join)),
            Branch(&mut |join| fork(dispatcher, second, spawner, join)),
        );
    }
}

fn boxed<'d, W: Work>(
    dispatcher: &'d Dispatcher<W>,
    task: W::Task,
    spawner: Option<usize>,
) -> Task<'d> {
    Task(Box::new(move |spawn| {
        with_enough_stack(|| {
            // `spawn` may run a child at once, so it is called only when the worker is free again.
            let mut children = Children::new();
            let worker = dispatcher.execute(task, spawner, |child| children.push(child));
            for child in children {
                spawn(boxed(dispatcher, child, worker));
            }
        });
    }))
}

#[inline(always)]
fn with_enough_stack(work: impl FnOnce()) {
    stacker::maybe_grow(LEAST_STACK_BYTES, NEW_STACK_BYTES, work);
}
