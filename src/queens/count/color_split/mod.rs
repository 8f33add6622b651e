//! `color-split`: count the two colors apart, and multiply.
//!
//! A diagonal stays on one color, so queens on light squares and queens on dark ones meet only
//! through rows and columns. Once it is fixed which lines hold the light queens, the colors are
//! independent, and a product of two counts replaces the enumeration of their combinations. Each
//! color is in turn two classes of squares that share only diagonals, so its count is a join of
//! two lists. `docs/color-split.md` has the whole method.
//!
//! From the top down: [`plan`] cuts a board's [`part`]s into pieces; [`run`] cuts those into blocks
//! of a [`shape`] that fits the [`budget`], and schedules them; a [`worker`] counts a block, with
//! the [`kernels`].

mod board;
mod budget;
mod kernels;
mod lists;
mod part;
mod plan;
mod probe;
mod run;
mod shape;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::{Mutex, PoisonError};

pub(crate) use budget::{Fit, fit};
pub(crate) use part::{Block, Join, Part, TWELFTHS};
pub(crate) use plan::{DECOMPOSITION, Plan};
pub(crate) use probe::Probe;
pub(crate) use run::{Finished, Job, Slot, WorkItem};

use crate::queens::Queens;
use crate::sync::lock;
use crate::{Context, Error, Scheduler, Solver};

pub(crate) struct ColorSplit;

impl Solver<Queens> for ColorSplit {
    fn name(&self) -> &str {
        "color-split"
    }

    fn description(&self) -> &str {
        "Counts the light and the dark squares apart, with vector joins"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        let plan = Plan::new(n)?;
        let (strips, twelfths) = (Mutex::new(plan.strips()), Mutex::new(0));
        let next_strip = |lane: Slot| match context.scheduler() {
            // Equal shares, dealt in advance.
            Scheduler::Static => plan.strips().nth(lane.drawn * lane.lanes + lane.index),
            _ => lock(&strips).next(),
        };
        let job = Job {
            plan: &plan,
            join: &Part::join,
            total_cost: plan.total_cost(),
            draw: &|lane| Ok(next_strip(lane).map(|pieces| plan.order(pieces))),
            finished: &|piece| {
                *lock(&twelfths) += piece.twelfths;
                Ok(())
            },
        };
        job.run(context)?;
        Ok(twelfths.into_inner().unwrap_or_else(PoisonError::into_inner) / u128::from(TWELFTHS))
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    fn all_core_rows(&self) -> &[Scheduler] {
        &[Scheduler::Rayon]
    }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
