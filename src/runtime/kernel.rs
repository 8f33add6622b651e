//! Running a *kernel*: a search that is compiled into each scheduler's own `join` or `spawn`.
//!
//! A task of a kernel may be a dozen instructions, so a comparison of schedulers can afford no box,
//! lock or clock around it. The harness therefore works only near the root. On *large* nodes it
//! reports progress and sees whether to stop. Below the first small node, a fork-join library runs
//! the kernel's bare recursion, and a spawning one adds only a look at the stop flags.

use std::cell::Cell;
use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use crossbeam::utils::CachePadded;

use super::run_state::{Call, Progress, RunState};
use super::styles::{Join, Serial, Spawn, SpawnStatic, Task};
use super::tree::{Tree, count_subtree};
use crate::{Context, Error, Scheduler};

/// A tree whose small subtrees can also be counted by fork-join. Its count must fit 64 bits, which
/// take centuries to fill one leaf at a time.
pub(crate) trait Kernel: Tree<Node: Copy + Sync + 'static> + Send + 'static {
    /// The count of a node that has no children.
    fn leaf_count(node: Self::Node) -> u64;

    /// Counts a small subtree, with a task for every node down to `task_rows` below this one.
    fn fork<J: Join>(worker: &mut J::Worker<'_>, node: Self::Node, task_rows: u32) -> u64;
}

/// A kernel with its root. It is passed as `Any` to the pool, which knows each kernel's type.
pub(crate) struct Search<K: Kernel> {
    kernel: K,
    root: Node<K>,
    run: Arc<RunState>,
    /// Those of `run`, copied here to save following a pointer for every task.
    stop_flags: [Arc<AtomicBool>; 2],
    progress: Arc<Progress>,
    call: Arc<Call>,
    /// With no join to return counts through, a thread adds them to one of these.
    sums: Vec<CachePadded<AtomicU64>>,
}

struct Node<K: Kernel> {
    node: K::Node,
    /// How many more levels are cut into tasks.
    task_rows: u32,
    /// Its part of the progress. That is 0 below the first small node.
    share: f32,
}

impl<K: Kernel> Clone for Node<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: Kernel> Copy for Node<K> {}

impl Context {
    /// As [`count_tree`](Self::count_tree), at the least cost for a task.
    pub(crate) fn count_kernel<K: Kernel>(&self, kernel: K, node: K::Node) -> Result<u128, Error> {
        let is_plain = self.scheduler() == Scheduler::Serial && self.cutoff().is_none();
        // Only boxed tasks can be watched.
        let is_watched =
            self.observer.is_some() && self.settings.scheduler.admit_any_task().is_ok();
        let Some(_claim) = (!is_plain && !is_watched).then(|| self.pool.claim()).flatten() else {
            return self.count_tree(&kernel, vec![node]);
        };
        self.check()?;
        let task_rows = self.cutoff().unwrap_or_else(|| kernel.default_cutoff());
        let search = Arc::new(Search {
            kernel,
            root: Node { node, task_rows, share: 1.0 },
            run: self.run.clone(),
            stop_flags: self.run.flags().map(Arc::clone),
            progress: self.progress.clone(),
            call: Call::begin(),
            sums: (0..(2 * self.threads()).next_power_of_two())
                .map(|_| Default::default())
                .collect(),
        });
        search.call.attempt(|| {
            self.pool.threads.run_kernel(search.clone());
            Ok(())
        });
        search.call.finish()?;
        Ok(search.sums.iter().map(|sum| u128::from(sum.load(Relaxed))).sum())
    }
}

impl<K: Kernel> Search<K> {
    pub(crate) fn run_joining<J: Join>(&self, pool: &J) {
        self.add(pool.enter(|worker| self.fork::<J>(worker, &[self.root])));
    }

    pub(crate) fn run_spawning(&self, pool: &impl Spawn) {
        pool.run(vec![KernelTask { search: Some(self), node: self.root }]);
    }

    pub(crate) fn run_static(self: Arc<Self>, pool: &impl SpawnStatic) {
        // Nothing is ever sent. The channel closes when the last task drops its share of the sender.
        let (sender, all_done) = mpsc::channel();
        let node = self.root;
        let search = Owned(Arc::new((self, sender)));
        pool.spawn(KernelTask { search: Some(search), node });
        let _ = all_done.recv();
    }

    /// Counts sibling nodes by halving their list.
    fn fork<J: Join>(&self, worker: &mut J::Worker<'_>, siblings: &[Node<K>]) -> u64 {
        match *siblings {
            [] => 0,
            [Node { node, task_rows, share }] if self.kernel.is_small(&node) => {
                let count = K::fork::<J>(worker, node, task_rows);
                self.progress.advance(share.into());
                count
            }
            [large] => {
                let (count, children) = self.split_large(large);
                count + self.fork::<J>(worker, &children)
            }
            _ => {
                let (first, second) = siblings.split_at(siblings.len() / 2);
                let (a, b) = J::join(
                    worker,
                    |it| self.fork::<J>(it, first),
                    |it| self.fork::<J>(it, second),
                );
                a + b
            }
        }
    }

    /// A node's own count, and the children to make tasks of. It gives nothing if the work must stop.
    #[cold]
    fn split_large(&self, Node { node, task_rows, share }: Node<K>) -> (u64, Vec<Node<K>>) {
        let split = || {
            self.run.check_flags()?;
            let mut children = Vec::new();
            if task_rows > 0 {
                self.kernel.split(&node, |child| children.push(child));
            }
            if children.is_empty() {
                let count = count_subtree(&self.kernel, node, share, &self.run, &self.progress)?;
                return Ok((count as u64, Vec::new()));
            }
            let is_small = self.kernel.is_small(&node);
            self.progress.advance(if is_small { share.into() } else { 0.0 });
            let share = if is_small { 0.0 } else { share / children.len() as f32 };
            let child = |node| Node { node, task_rows: task_rows - 1, share };
            Ok((0, children.into_iter().map(child).collect()))
        };
        self.call.attempt(split).unwrap_or_default()
    }

    #[inline(always)]
    fn add(&self, count: u64) {
        static THREADS: AtomicUsize = AtomicUsize::new(0);
        thread_local! {
            /// From 1. The threads of a pool start together, so theirs are neighbors.
            static NUMBER: Cell<usize> = const { Cell::new(0) };
        }
        if count > 0 {
            if NUMBER.get() == 0 {
                NUMBER.set(THREADS.fetch_add(1, Relaxed) + 1);
            }
            self.sums[NUMBER.get() & (self.sums.len() - 1)].fetch_add(count, Relaxed);
        }
    }
}

/// A node for a spawning scheduler. `S` is a reference to the search, or a share in it.
struct KernelTask<K: Kernel, S: Deref<Target = Search<K>>> {
    /// Taken when the task runs, so that one which is dropped before then is noticed.
    search: Option<S>,
    node: Node<K>,
}

impl<K: Kernel, S: Deref<Target = Search<K>> + Clone + Send> Task for KernelTask<K, S> {
    #[inline(always)]
    fn run(mut self, mut spawn: impl FnMut(Self)) {
        let (Some(search), Node { node, task_rows, share }) = (self.search.take(), self.node)
        else {
            return;
        };
        drop(self);
        let mut spawn = |node| spawn(KernelTask { search: Some(search.clone()), node });
        if share.to_bits() != 0 || search.stop_flags.iter().any(|flag| flag.load(Relaxed)) {
            let (count, children) = search.split_large(Node { node, task_rows, share });
            search.add(count);
            return children.into_iter().for_each(spawn);
        }
        // A worker that unwound would leave the others waiting for it.
        let caught = catch_unwind(AssertUnwindSafe(
            #[inline(always)]
            || {
                if task_rows == 0 {
                    return search.add(search.kernel.count(node));
                }
                let mut is_leaf = true;
                search.kernel.split(&node, |node| {
                    is_leaf = false;
                    spawn(Node { node, task_rows: task_rows - 1, share: 0.0 });
                });
                if is_leaf {
                    search.add(K::leaf_count(node));
                }
            },
        ));
        caught.unwrap_or_else(|payload| search.call.fail(Error::of_panic(payload)));
    }

    fn run_to_end(mut self) {
        if let Some(search) = self.search.take() {
            search.add(search.fork::<Serial>(&mut (), &[self.node]));
        }
    }
}

impl<K: Kernel, S: Deref<Target = Search<K>>> Drop for KernelTask<K, S> {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        fn report(call: &Call) {
            call.fail(Error::Failed("the scheduler left some of its tasks undone".into()));
        }
        self.search.iter().for_each(|search| report(&search.call));
    }
}

/// A share in a search, for tasks that must be `'static`.
struct Owned<K: Kernel>(Arc<(Arc<Search<K>>, mpsc::Sender<()>)>);

impl<K: Kernel> Clone for Owned<K> {
    fn clone(&self) -> Self {
        Owned(self.0.clone())
    }
}

impl<K: Kernel> Deref for Owned<K> {
    type Target = Search<K>;

    fn deref(&self) -> &Search<K> {
        &self.0.0
    }
}
