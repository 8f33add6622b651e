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

static TIMES: Mutex<std::collections::BTreeMap<usize, (f64, f64, f64)>> =
    Mutex::new(std::collections::BTreeMap::new());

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
                if knob("V", 0) > 0 {
                    let o = plan.order(piece.id..piece.id + 1);
                    let mut t = TIMES.lock().unwrap();
                    let e = t.entry(plan.parts()[o.part].dense_queens()).or_default();
                    e.0 += piece.busy.as_secs_f64();
                    e.1 += o.blocks[0].1.volume() as f64;
                    e.2 += o.blocks[0].2;
                }
                Ok(())
            },
        };
        job.run(context)?;
        for (k, e) in TIMES.lock().unwrap().iter() {
            eprint!("[{k} {:.3} {:.2}ns x{:.2}] ", e.0, e.0 * 1e9 / e.1, e.0 * 1e9 / e.2);
        }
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
