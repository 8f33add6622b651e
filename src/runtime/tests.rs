//! Every scheduler, through `Context::run_tasks`.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use super::LoadRecorder;
use crate::{Context, Error, Interrupt, Scheduler, Simd};

fn contexts() -> impl Iterator<Item = Context> {
    let parallel = Scheduler::ALL[1..].iter().flat_map(|&s| [1, 2, 5].map(|threads| (s, threads)));
    parallel.chain([(Scheduler::Serial, 1)]).map(|(scheduler, threads)| {
        Context::builder().scheduler(scheduler).threads(threads).build().unwrap()
    })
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
    for scheduler in [Scheduler::Rayon, Scheduler::Steal] {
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
        let outcome = context.run_tasks((0..8).collect(), &mut states, |(), task, _| {
            assert!(task != 0, "task zero breaks");
            loop {
                context.check()?;
            }
        });
        assert!(matches!(outcome, Err(Error::Failed(text)) if text.contains("task zero breaks")));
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

#[test]
fn deadlines_and_interrupts_end_an_endless_tree() {
    for scheduler in Scheduler::ALL {
        let builder = || Context::builder().scheduler(scheduler);
        let hurried = builder().timeout(Duration::from_millis(10)).build().unwrap();
        assert!(matches!(leaves(&hurried, 90), Err(Error::Timeout)));

        let interrupt = Interrupt::new();
        let context = builder().interrupt(interrupt.clone()).build().unwrap();
        interrupt.raise();
        assert!(matches!(leaves(&context, 90), Err(Error::Interrupted)));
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
