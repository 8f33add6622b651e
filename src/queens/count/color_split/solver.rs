//! `color-split` as a [`Solver`]: count every piece of the plan, and add them up.

use std::sync::Mutex;

use super::block_grid::BlockGrid;
use super::budget;
use super::choice::JoinChoice;
use super::decomposition::Decomposition;
use super::part::TWELFTHS;
use super::plan::Plan;
use super::run::{Job, Slot};
use crate::queens::Queens;
use crate::sync::lock;
use crate::{Context, Error, Scheduler, Solver};

/// The fastest counting strategy, and the default.
#[derive(Default)]
pub(crate) struct ColorSplit(pub(crate) Option<Decomposition>);

impl Solver<Queens> for ColorSplit {
    fn name(&self) -> &str {
        "color-split"
    }

    fn description(&self) -> &str {
        "Counts the light and the dark squares apart, and multiplies"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        let plan = Plan::new(n, self.0)?;
        let strips = Mutex::new(plan.strips());
        let next_strip = |slot: Slot| match context.scheduler() {
            // The shares are fixed in advance: of k slots, each takes every k-th strip.
            Scheduler::Static => plan.strips().nth(slot.items_taken * slot.count + slot.index),
            _ => lock(&strips).next(),
        };
        let twelfths = Mutex::new(0);
        let job = Job {
            plan: &plan,
            joins: JoinChoice::Fastest,
            total_cost: plan.total_cost(),
            next_item: &|slot| Ok(next_strip(slot).map(|pieces| plan.work_item(pieces))),
            on_finished: &|piece| {
                *lock(&twelfths) += piece.twelfths;
                Ok(())
            },
        };
        job.run(context)?;
        Ok(*lock(&twelfths) / u128::from(TWELFTHS))
    }

    /// The cells whose two counts are multiplied: those that symmetry and the spread bound leave.
    fn nodes(&self, &n: &u32, _: &Context) -> Result<Option<u64>, Error> {
        Ok(Some(BlockGrid::new(&Plan::new(n, self.0)?).cells()))
    }

    fn work_unit(&self) -> &str {
        "cells"
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn admit_scheduler(&self, scheduler: Scheduler) -> Result<(), Error> {
        budget::admit_scheduler(scheduler)
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    fn all_core_rows(&self) -> &[Scheduler] {
        &[Scheduler::Rayon]
    }
}
