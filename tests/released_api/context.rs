//! `Context`, and the settings that it is built from.

use std::sync::mpsc;
use std::time::Duration;

use queenside::{Context, ContextBuilder, Error, Interrupt, Scheduler, Simd};

const SCHEDULERS: [(Scheduler, &str); 4] = [
    (Scheduler::Serial, "serial"),
    (Scheduler::Static, "static"),
    (Scheduler::Rayon, "rayon"),
    (Scheduler::Steal, "steal"),
];

#[test]
fn a_context_and_its_restart_have_the_settings_that_were_given() {
    let builder = Context::builder().scheduler(Scheduler::Steal).threads(3).cutoff(2);
    let builder = builder.simd(Simd::Portable).memory(1 << 30).timeout(Duration::from_secs(3600));
    let first = builder.build().unwrap();
    for context in [first.restarted(), first] {
        assert_eq!(context.scheduler(), Scheduler::Steal);
        assert_eq!(context.threads(), 3);
        assert_eq!(context.cutoff(), Some(2));
        assert_eq!(context.simd(), Simd::Portable);
        assert_eq!(context.memory(), 1 << 30);
        assert!(context.deadline().is_some());
        context.check().unwrap();
    }
}

#[test]
fn each_setting_has_a_default() {
    let context = ContextBuilder::default().build().unwrap();
    assert!(context.threads() > 0 && context.memory() > 0);
    assert_eq!(context.cutoff(), None);
    assert_eq!(context.simd(), Simd::best());
    assert_eq!(context.deadline(), None);

    let scheduler_for = |threads| Context::builder().threads(threads).build().unwrap().scheduler();
    assert_eq!(scheduler_for(1), Scheduler::Serial);
    assert_eq!(scheduler_for(2), Scheduler::Rayon);
    let serial = Context::builder().scheduler(Scheduler::Serial).threads(3).build().unwrap();
    assert_eq!(serial.threads(), 1);
}

#[test]
fn progress_adds_up_to_one_and_a_restart_has_none() {
    let context = Context::builder().threads(1).build().unwrap();
    context.advance(0.25);
    context.advance(0.5);
    assert_eq!(context.progress(), 0.75);
    assert_eq!(context.restarted().progress(), 0.0);
    context.advance(0.5);
    assert_eq!(context.progress(), 1.0);
}

#[test]
fn warnings_reach_their_handler() {
    let (sender, warnings) = mpsc::channel();
    let handler = move |warning: &str| sender.send(warning.to_string()).unwrap();
    let context = Context::builder().threads(1).on_warning(handler).build().unwrap();
    context.warn("first");
    context.restarted().warn("second");
    assert_eq!(Vec::from_iter(warnings.try_iter()), ["first", "second"]);
}

#[test]
fn a_timeout_or_an_interrupt_fails_the_check() {
    let late = Context::builder().threads(1).timeout(Duration::ZERO).build().unwrap();
    assert!(matches!(late.check(), Err(Error::Timeout)));

    let interrupt = Interrupt::new();
    let context = Context::builder().threads(1).interrupt(interrupt.clone()).build().unwrap();
    assert!(!interrupt.is_raised() && context.check().is_ok());
    interrupt.raise();
    assert!(interrupt.is_raised());
    assert!(matches!(context.check(), Err(Error::Interrupted)));
    assert!(matches!(context.restarted().check(), Err(Error::Interrupted)));
}

#[test]
fn every_scheduler_runs_tasks_that_borrow_and_spawn() {
    let heights = [3, 10];
    for (scheduler, _) in SCHEDULERS {
        let context = Context::builder().scheduler(scheduler).threads(3).build().unwrap();
        // A task needs to be neither `'static` nor `Clone`.
        struct Subtree<'a>(&'a u32, u32);
        let roots = heights.iter().map(|height| Subtree(height, 0)).collect();
        let mut leaves = vec![0; context.threads()];
        let work =
            context.run_tasks::<Subtree, u32>(roots, &mut leaves, |leaves, task, spawned| {
                let Subtree(height, depth) = task;
                if depth == *height {
                    *leaves += 1;
                } else {
                    spawned.extend([Subtree(height, depth + 1), Subtree(height, depth + 1)]);
                }
                Ok(())
            });
        work.unwrap();
        assert_eq!(leaves.iter().sum::<u32>(), 8 + 1024, "{scheduler}");
    }
}

#[test]
fn a_task_that_fails_or_panics_ends_only_its_own_run() {
    for (scheduler, _) in SCHEDULERS {
        let context = Context::builder().scheduler(scheduler).threads(2).build().unwrap();
        let states = &mut [(); 2];
        let failed = context.run_tasks(vec![()], states, |_, _, _| Err(Error::Input("no".into())));
        assert!(matches!(failed, Err(Error::Input(text)) if text == "no"));
        let panicked = context.run_tasks(vec![()], states, |_, _, _| panic!("broken"));
        assert!(matches!(panicked, Err(Error::Failed(text)) if text.contains("broken")));
        context.check().unwrap();
    }
}

#[test]
fn schedulers_and_back_ends_keep_their_names() {
    for (scheduler, name) in SCHEDULERS {
        assert_eq!([scheduler.name(), &scheduler.to_string()], [name; 2]);
        assert_eq!(name.parse::<Scheduler>().unwrap(), scheduler);
    }
    for (simd, name) in [
        (Simd::Avx512, "avx512"),
        (Simd::Avx512Bw, "avx512bw"),
        (Simd::Avx2, "avx2"),
        (Simd::Neon, "neon"),
        (Simd::Portable, "portable"),
    ] {
        assert_eq!([simd.name(), &simd.to_string()], [name; 2]);
        assert_eq!(name.parse::<Simd>().unwrap(), simd);
    }
    assert_eq!("auto".parse::<Simd>().unwrap(), Simd::best());
    assert_eq!(Simd::available().next(), Some(Simd::best()));
    assert_eq!(Simd::available().last(), Some(Simd::Portable));
}
