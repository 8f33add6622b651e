//! The `chili` scheduler: heartbeat scheduling.
//!
//! Work stealing pays at every fork to make the other branch available, though few are ever stolen.
//! Here a fork is nearly a plain call. Every 100 µs a timer thread sets a flag, the *heartbeat*. A
//! worker that sees it offers its oldest waiting branch to the others. So sharing has a cost for
//! each heartbeat and not for each task, and tasks can be tiny. The price is that an idle worker
//! must wait for the next offer.
//!
//! Chili 0.2 looks at the flag only between tasks, when it starts the second branch of a fork. So
//! while a long task runs, nothing is offered.
//!
//! This file uses only the public traits, as a user's scheduler would.

use std::num::NonZero;

use crate::Error;
use crate::scheduling::{Branch, CustomScheduler, Join, Pool, Tasks};

pub(in crate::runtime) struct Chili;

impl CustomScheduler for Chili {
    fn name(&self) -> &str {
        "chili"
    }

    fn start(&self, threads: usize) -> Result<Box<dyn Pool>, Error> {
        let config = chili::Config { thread_count: NonZero::new(threads), ..Default::default() };
        Ok(Box::new(ChiliPool(chili::ThreadPool::with_config(config))))
    }
}

struct ChiliPool(chili::ThreadPool);

impl Pool for ChiliPool {
    fn run(&self, tasks: Tasks) {
        tasks.fork_join(&mut ChiliJoin(&mut self.0.scope()));
    }
}

struct ChiliJoin<'a, 's>(&'a mut chili::Scope<'s>);

impl Join for ChiliJoin<'_, '_> {
    fn join(&mut self, first: Branch, second: Branch) {
        // Chili runs its second closure at once, and may offer the first.
        self.0.join(
            |scope| second.run(&mut ChiliJoin(scope)),
            |scope| first.run(&mut ChiliJoin(scope)),
        );
    }
}
