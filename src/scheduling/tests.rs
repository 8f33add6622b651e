//! Every scheduler, through `Context::run_tasks`.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use rayon::prelude::*;

use super::{CustomScheduler, Pool, Spawn, SpawnStatic, Task};
use crate::queens::count::Bitboard;
use crate::queens::kernels::{Fib, List, QueensList};
use crate::runtime::LoadRecorder;
use crate::{Context, ContextBuilder, Error, Interrupt, Scheduler, Simd, Solver};

fn contexts() -> impl Iterator<Item = Context> {
    builders().flat_map(|builder| [1, 2, 5].map(|n| builder.clone().threads(n).build().unwrap()))
}

/// One for each built-in scheduler, and one for each of the two below.
fn builders() -> impl Iterator<Item = ContextBuilder> {
    let built_in = Scheduler::ALL.map(|scheduler| Context::builder().scheduler(scheduler));
    let custom = [Recursive { has_threads: false }, Recursive { has_threads: true }];
    built_in.into_iter().chain(custom.map(|custom| Context::builder().custom_scheduler(custom)))
}

/// A user's scheduler in the spawning style, which runs a child as soon as it is spawned. With
/// threads it breaks the rules, by starting one for every root.
#[derive(Clone, Copy)]
struct Recursive {
    has_threads: bool,
}

impl CustomScheduler for Recursive {
    fn name(&self) -> &str {
        "recursive"
    }

    fn start(&self, _: usize) -> Result<Pool, Error> {
        Ok(Pool::spawning(*self))
    }
}

impl Spawn for Recursive {
    fn run<T: Task>(&self, roots: Vec<T>) {
        fn run_all(task: impl Task) {
            task.run(run_all);
        }
        std::thread::scope(|scope| {
            for root in roots {
                if self.has_threads { drop(scope.spawn(|| run_all(root))) } else { run_all(root) }
            }
        });
    }
}

/// The leaves of a lopsided tree: Fibonacci numbers.
fn leaves(context: &Context, n: u32) -> Result<u64, Error> {
    let mut sums = vec![0; context.threads()];
    context.run_tasks(vec![n], &mut sums, |sum, n, spawned| {
        match n {
            0 | 1 => *sum += 1,
            _ => spawned.extend([n - 1, n - 2]),
        }
        Ok(())
    })?;
    Ok(sums.iter().sum())
}

#[test]
fn every_task_runs_once_and_the_pool_is_reusable() {
    for context in contexts() {
        for _ in 0..20 {
            assert_eq!(leaves(&context, 0).unwrap(), 1);
            assert_eq!(leaves(&context, 15).unwrap(), 987);
        }
    }
}

#[test]
fn loads_add_up_to_the_tasks() {
    for context in contexts() {
        let recorder = Arc::new(LoadRecorder::new(context.threads()));
        leaves(&context.with_observer(recorder.clone()), 15).unwrap();
        assert_eq!(recorder.loads().iter().map(|load| load.tasks).sum::<u64>(), 2 * 987 - 1);
    }
}

#[test]
fn an_idle_worker_steals() {
    for scheduler in [Scheduler::Rayon, Scheduler::Steal, Scheduler::RayonJoin] {
        let context = Context::builder().scheduler(scheduler).threads(2).build().unwrap();
        let recorder = Arc::new(LoadRecorder::new(2));
        let context = context.with_observer(recorder.clone());
        // Neither child can end until both are running.
        let both_running = Barrier::new(2);
        let outcome = context.run_tasks(vec![true], &mut [(), ()], |(), is_root, spawned| {
            if is_root {
                // Long enough for the other worker to fall asleep.
                std::thread::sleep(Duration::from_millis(20));
                spawned.extend([false, false]);
            } else {
                both_running.wait();
            }
            Ok(())
        });
        outcome.unwrap();
        assert_eq!(recorder.loads().iter().map(|load| load.steals).sum::<u64>(), 1);
    }
}

#[test]
fn a_panic_is_an_error_that_stops_the_other_tasks() {
    for context in contexts() {
        let mut states = vec![(); context.threads()];
        let has_started = AtomicBool::new(false);
        let outcome = context.run_tasks((0..8).collect(), &mut states, |(), _, _| {
            // Whichever starts first, since no order is promised.
            assert!(has_started.swap(true, Relaxed), "the first task breaks");
            loop {
                context.check()?;
            }
        });
        assert!(matches!(outcome, Err(Error::Failed(text)) if text.contains("first task breaks")));
        assert_eq!(leaves(&context, 5).unwrap(), 8);
    }
}

#[test]
fn a_task_may_run_tasks_of_its_own() {
    for context in contexts() {
        let mut sums = vec![0; context.threads()];
        let nested =
            |sum: &mut u64, n, _: &mut Vec<u32>| leaves(&context, n).map(|count| *sum += count);
        context.run_tasks(vec![10; 4], &mut sums, nested).unwrap();
        assert_eq!(sums.iter().sum::<u64>(), 4 * 89);
    }
}

/// The sum over 20 tasks of what `inner` gives.
fn sum_of(context: &Context, inner: impl Fn() -> Result<u64, Error> + Sync) -> u64 {
    let mut sums = vec![0; context.threads()];
    let add = |sum: &mut u64, (), _: &mut Vec<()>| inner().map(|value| *sum += value);
    context.run_tasks(vec![(); 20], &mut sums, add).unwrap();
    sums.iter().sum()
}

#[test]
fn a_task_may_use_rayon() {
    // The pause makes the calling worker wait for a stolen half, and take another task meanwhile.
    let slowly = |number: u64| {
        std::thread::sleep(Duration::from_micros(200 * number));
        number
    };
    for context in contexts() {
        assert_eq!(sum_of(&context, || Ok((0..4).into_par_iter().map(slowly).sum())), 20 * 6);
    }
}

#[test]
fn a_task_may_use_another_context_which_may_use_the_first() {
    let start = |builder: ContextBuilder| builder.threads(2).build().unwrap();
    for outer in builders().map(start) {
        for inner in builders().map(start) {
            let total = sum_of(&outer, || Ok(sum_of(&inner, || leaves(&outer, 3))));
            assert_eq!(total, 20 * 20 * 3, "{outer:?}, {inner:?}");
        }
    }
}

#[test]
fn a_failure_does_not_interrupt_another_thread_on_the_same_context() {
    for scheduler in [Scheduler::Static, Scheduler::Queue, Scheduler::Steal, Scheduler::Rayon] {
        let context = Context::builder().scheduler(scheduler).threads(2).build().unwrap();
        let both_running = Barrier::new(2);
        let step = Barrier::new(2);
        std::thread::scope(|scope| {
            // One task fails, and the other keeps the failed call alive between the two steps.
            let failing = scope.spawn(|| {
                context.run_tasks(vec![true, false], &mut [(), ()], |(), fails, _| {
                    both_running.wait();
                    if fails {
                        return Err(Error::Failed("on purpose".into()));
                    }
                    while context.check().is_ok() {}
                    step.wait();
                    step.wait();
                    Ok(())
                })
            });
            step.wait();
            let own = (context.check(), leaves(&context, 10));
            step.wait();
            assert!(matches!(own, (Ok(()), Ok(89))), "{own:?}");
            assert!(matches!(failing.join().unwrap(), Err(Error::Failed(_))));
        });
    }
}

#[test]
fn a_scheduler_that_loses_tasks_gives_an_error_and_no_count() {
    struct Forgetful;
    impl CustomScheduler for Forgetful {
        fn name(&self) -> &str {
            "forgetful"
        }

        fn start(&self, _: usize) -> Result<Pool, Error> {
            Ok(Pool::spawning(Forgetful))
        }
    }
    impl Spawn for Forgetful {
        fn run<T: Task>(&self, roots: Vec<T>) {
            roots.into_iter().for_each(|root| root.run(drop));
        }
    }
    let context = Context::builder().custom_scheduler(Forgetful).build().unwrap();
    let message = leaves(&context, 5).unwrap_err().to_string();
    assert_eq!(message, "the scheduler left 2 of its tasks undone");
    assert!(context.count_kernel(Fib, 5).unwrap_err().to_string().contains("tasks undone"));
}

#[test]
fn a_very_deep_tree_overflows_no_stack() {
    const DEPTH: u32 = 50_000;
    for builder in builders() {
        let context = builder.threads(2).build().unwrap();
        let mut tasks = vec![0; context.threads()];
        let grow = |tasks: &mut u32, height: u32, spawned: &mut Vec<u32>| {
            *tasks += 1;
            spawned.extend(height.checked_sub(1).into_iter().flat_map(|lower| [lower, 0]));
            Ok(())
        };
        context.run_tasks(vec![DEPTH], &mut tasks, grow).unwrap();
        assert_eq!(tasks.iter().sum::<u32>(), 2 * DEPTH + 1);
    }
}

#[test]
fn deadlines_and_interrupts_end_an_endless_tree() {
    for builder in builders() {
        let builder = || builder.clone();
        let hurried = builder().timeout(Duration::from_millis(10)).build().unwrap();
        assert!(matches!(leaves(&hurried, 90), Err(Error::Timeout)));

        let interrupt = Interrupt::new();
        let context = builder().interrupt(interrupt.clone()).build().unwrap();
        let mut states = vec![(); context.threads()];
        let outcome = context.run_tasks(vec![0], &mut states, |(), depth, spawned| {
            if depth == 100 {
                interrupt.raise();
            }
            spawned.extend([depth + 1; 2]);
            Ok(())
        });
        assert!(matches!(outcome, Err(Error::Interrupted)));
    }
}

#[test]
fn derived_contexts_go_on_with_the_same_run_unless_restarted() {
    let builder = Context::builder().threads(2).timeout(Duration::from_secs(3600));
    let recorder = Arc::new(LoadRecorder::new(2));
    let context = builder.build().unwrap().with_observer(recorder.clone());
    let tasks = || recorder.loads().iter().map(|load| load.tasks).sum::<u64>();

    let derived = context.with_threads(1).unwrap().with_simd(Simd::Portable);
    derived.advance(0.5);
    leaves(&derived, 0).unwrap();
    assert_eq!((context.progress(), context.threads_used(), tasks()), (0.5, 1, 1));
    assert_eq!(derived.deadline(), context.deadline());

    let next_step = context.with_fresh_progress();
    assert_eq!((next_step.progress(), next_step.deadline()), (0.0, context.deadline()));

    let restarted = context.restarted();
    leaves(&restarted, 0).unwrap();
    assert_eq!((restarted.progress(), restarted.threads_used(), tasks()), (0.0, 2, 1));
}

/// A pool of `'static` jobs, which runs them all on one new thread.
struct Detached;

impl CustomScheduler for Detached {
    fn name(&self) -> &str {
        "detached"
    }

    fn start(&self, _: usize) -> Result<Pool, Error> {
        Ok(Pool::spawning_static(Detached))
    }
}

impl SpawnStatic for Detached {
    fn spawn<T: Task + 'static>(&self, root: T) {
        fn run_all(task: impl Task) {
            task.run(run_all);
        }
        std::thread::spawn(|| run_all(root));
    }
}

#[test]
fn kernels_count_and_stop_on_every_pool() {
    for builder in builders().chain([Context::builder().custom_scheduler(Detached)]) {
        let builder = builder.threads(3);
        let context = builder.clone().build().unwrap();
        let fib = |n| context.count_kernel(Fib, n).unwrap();
        assert_eq!([0, 1, 2, 24].map(fib), [0, 1, 1, 46_368]);
        let list = |n| context.count_kernel(QueensList, List::empty(n)).unwrap();
        assert_eq!([0, 1, 3, 10].map(list), [1, 1, 0, 724]);
        for cutoff in [0, 1, 3, 11] {
            let context = context.restarted_with(|settings| settings.cutoff = Some(cutoff));
            assert_eq!(Bitboard.solve(&11, &context).unwrap(), 2680, "{context:?}");
            assert!((context.progress() - 1.0).abs() < 1e-4, "{context:?}");
        }

        let hurried = builder.timeout(Duration::from_millis(10)).build().unwrap();
        assert!(matches!(hurried.count_kernel(Fib, 90), Err(Error::Timeout)));
        assert!(matches!(Bitboard.solve(&24, &hurried.restarted()), Err(Error::Timeout)));
    }
}

#[test]
fn a_pool_of_static_jobs_refuses_other_tasks() {
    let context = Context::builder().custom_scheduler(Detached).build().unwrap();
    assert!(matches!(leaves(&context, 5), Err(Error::Input(text)) if text.contains("'static")));
}
