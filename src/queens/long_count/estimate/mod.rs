//! Estimating Q(N), and the time and memory that counting it would take.
//!
//! Two samples are drawn. Many small blocks pin down Q(N) best, but each cell of a small block
//! takes longer, so the time comes from fewer blocks of the size that a real run has.

mod frame;
mod series;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use frame::Frame;
use series::Series;

use crate::queens::count::color_split::{Fit, Job, Part, Plan, Probe, TWELFTHS, fit};
use crate::sync::lock;
use crate::sys::usable_cpus;
use crate::{Context, Error};

/// A timed block takes about as long as this many small ones.
const SAMPLES_PER_TIMING: usize = 64;
/// With fewer timed blocks than this, the time is only a guess.
pub(crate) const ENOUGH_TIMINGS: usize = 16;
/// The least sample that has an interval, and the least whose interval can be trusted.
pub(crate) const FEWEST_SAMPLES: usize = 2;
pub(crate) const ENOUGH_SAMPLES: usize = 200;

/// How long each of the two samples goes on.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    Samples(usize),
    /// This long in all: each goes on until its context's deadline.
    Time(Duration),
}

/// The time limits of [`Estimator::cost`] and [`Estimator::total`]. Timed blocks are so few on a
/// large board that they get the most.
pub(crate) fn split_time(time: Duration) -> [Duration; 2] {
    [time - time / 4, time / 4]
}

/// What a whole count would take.
pub(crate) struct Cost {
    /// From the cost model alone if no block was timed.
    pub(crate) cpu_seconds: f64,
    /// Half the width of its 95% interval.
    pub(crate) margin: Option<f64>,
    pub(crate) timed_blocks: usize,
    pub(crate) threads: usize,
    pub(crate) bytes: u64,
}

/// Q(N), with a 95% interval.
pub(crate) struct Total {
    pub(crate) total: u128,
    pub(crate) low: u128,
    pub(crate) high: u128,
    /// `None` if everything was counted.
    pub(crate) samples: Option<usize>,
    /// The share of all cells that was counted.
    pub(crate) work_sampled: f64,
}

/// The estimates for one board and seed.
pub(crate) struct Estimator {
    n: u32,
    plan: Plan,
    fit: Fit,
    effort: Effort,
    seed: u64,
}

impl Estimator {
    pub(crate) fn new(n: u32, effort: Effort, seed: u64, context: &Context) -> Result<Self, Error> {
        let plan = Plan::new(n)?;
        let fit = fit(&plan, &Part::join, context)?;
        Ok(Estimator { n, plan, fit, effort, seed })
    }

    pub(crate) fn pieces(&self) -> usize {
        self.plan.pieces()
    }

    /// Times blocks on all threads at once, so that they share caches as in a real run.
    pub(crate) fn cost(&self, context: &Context) -> Result<Cost, Error> {
        let Fit { threads, bytes, .. } = self.fit;
        let limit = match self.effort {
            _ if self.plan.pieces() == 0 => 0,
            Effort::Samples(samples) => {
                (samples / SAMPLES_PER_TIMING).max(ENOUGH_TIMINGS).min(samples)
            }
            Effort::Time(_) => usize::MAX,
        };
        let (series, meter) =
            (Mutex::new(Series::new(self.seed, limit)), self.meter(limit, context));
        let draw = || {
            let mut series = lock(&series);
            let is_settled = series.len() >= ENOUGH_TIMINGS && self.is_quick(series.mean());
            series.draw().filter(|_| !is_settled).map(|index| (index, series.point(index)))
        };
        let mut probes: Vec<_> = (0..context.threads()).map(|_| Probe::default()).collect();
        let ending = context.run_tasks(vec![(); threads], &mut probes, |probe, (), _| {
            while let Some((index, point)) = draw() {
                context.check()?;
                let seconds = probe.seconds(&self.plan, &self.fit, point, context)?;
                lock(&series).put(index, seconds);
                meter();
            }
            Ok(())
        });
        self.forgive_timeout(ending)?;
        let series = lock(&series);
        let cpu_seconds = match series.len() {
            0 => self.plan.total_cost().abs() / 1e9,
            _ => series.mean(),
        };
        let margin = (series.len() >= FEWEST_SAMPLES).then(|| series.margin());
        Ok(Cost { cpu_seconds, margin, timed_blocks: series.len(), threads, bytes })
    }

    /// Samples small blocks, or counts everything if that takes no more.
    pub(crate) fn total(&self, cost: &Cost, context: &Context) -> Result<Total, Error> {
        let frame = Frame::new(&self.plan);
        let limit = match self.effort {
            Effort::Samples(samples) => samples,
            Effort::Time(_) => usize::MAX,
        };
        let is_exact = match self.effort {
            Effort::Samples(samples) => samples as u64 >= frame.blocks(),
            Effort::Time(_) => self.is_quick(cost.cpu_seconds),
        };
        if is_exact {
            let total = crate::queens::count(self.n, context)?;
            return Ok(Total { total, low: total, high: total, samples: None, work_sampled: 1.0 });
        }

        let (series, meter) =
            (Mutex::new(Series::new(self.seed, limit)), self.meter(limit, context));
        let cells = Mutex::new(0);
        let job = Job {
            plan: &self.plan,
            join: &Part::join,
            total_cost: f64::INFINITY,
            draw: &|_| {
                let mut series = lock(&series);
                Ok(series.draw().map(|index| frame.order(index, series.point(index))))
            },
            finished: &|finished| {
                let mut series = lock(&series);
                let volume = frame.block(series.point(finished.id)).1.volume();
                series.put(finished.id, finished.twelfths as f64 / volume as f64);
                *lock(&cells) += u128::from(volume);
                meter();
                Ok(())
            },
        };
        self.forgive_timeout(job.run(context))?;

        let series = lock(&series);
        if series.len() < FEWEST_SAMPLES {
            return Err(Error::Timeout);
        }
        let (mean, margin) = (series.mean(), series.margin());
        let [total, low, high] = [mean, mean - margin, mean + margin].map(|twelfths| {
            (twelfths * frame.cells() as f64 / f64::from(TWELFTHS)).round() as u128
        });
        let work_sampled = *lock(&cells) as f64 / frame.cells() as f64;
        Ok(Total { total, low, high, samples: Some(series.len()), work_sampled })
    }

    /// Whether a count of `cpu_seconds` fits in the time allowed, with much to spare.
    fn is_quick(&self, cpu_seconds: f64) -> bool {
        let seconds = cpu_seconds / self.fit.threads.min(usable_cpus()) as f64;
        matches!(self.effort, Effort::Time(time) if 4.0 * seconds < split_time(time)[1].as_secs_f64())
    }

    fn forgive_timeout(&self, ending: Result<(), Error>) -> Result<(), Error> {
        match (ending, self.effort) {
            (Err(Error::Timeout), Effort::Time(_)) => Ok(()),
            (ending, _) => ending,
        }
    }

    /// Reports progress after each of `limit` samples.
    fn meter(&self, limit: usize, context: &Context) -> impl Fn() + Sync {
        let started = Instant::now();
        let (last, deadline) = (Mutex::new(started), context.deadline().unwrap_or(started));
        move || {
            context.advance(match self.effort {
                Effort::Samples(_) => 1.0 / limit as f64,
                Effort::Time(_) => {
                    let before = std::mem::replace(&mut *lock(&last), Instant::now());
                    before.elapsed().div_duration_f64(deadline - started).min(1.0)
                }
            });
        }
    }
}
