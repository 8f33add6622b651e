//! `color-split`: count the two colors apart, and multiply.

mod board;
mod budget;
mod kernels;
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
pub(crate) use run::{Finished, Job, Lane, Order};

use crate::queens::Queens;
use crate::{Context, Error, Scheduler, Solver};

pub(crate) fn knob(name: &'static str, default: usize) -> usize {
    static ALL: std::sync::LazyLock<Vec<(String, usize)>> = std::sync::LazyLock::new(|| {
        std::env::vars()
            .filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_owned(), v.parse().ok()?)))
            .collect()
    });
    ALL.iter().find(|x| x.0 == name).map_or(default, |x| x.1)
}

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
        let next_strip = |lane: Lane| match context.scheduler() {
            // Equal shares, dealt in advance.
            Scheduler::Static => plan.strips().nth(lane.drawn * lane.lanes + lane.index),
            _ => strips.lock().unwrap_or_else(PoisonError::into_inner).next(),
        };
        let job = Job {
            plan: &plan,
            join: &Part::join,
            total_cost: plan.total_cost(),
            draw: &|lane| Ok(next_strip(lane).map(|pieces| plan.order(pieces))),
            finished: &|piece| {
                *twelfths.lock().unwrap_or_else(PoisonError::into_inner) += piece.twelfths;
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
