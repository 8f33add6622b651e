//! Estimating Q(N), and the time and memory that counting it would take.
//!
//! A count is a sum over a huge number of cells. Count the cells around a few random points, and
//! their mean times the number of cells estimates the sum. Time them, and the same gives the time.
//!
//! The two want different samples. Q(N) is pinned down best by many small blocks of cells. But a
//! cell of a small block takes longer than it would in a real run, so the time comes from fewer
//! blocks, of the real size. Hence two steps: [`Estimator::cost`], then [`Estimator::total`].

mod sample;

use std::sync::Mutex;
use std::time::{Duration, Instant};

use sample::Sample;

use crate::queens::count::color_split::{
    BlockGrid, ColorSplit, Decomposition, Fit, Job, JoinChoice, Plan, Probe, TWELFTHS,
};
use crate::sync::lock;
use crate::sys::usable_cpus;
use crate::{Context, Error, Solver};

/// A timed block takes about as long as this many small ones.
const SAMPLES_PER_TIMING: usize = 64;
/// With fewer timed blocks than this, the time is only a guess.
pub(crate) const ENOUGH_TIMINGS: usize = 16;
/// The fewest small blocks that give an interval.
pub(crate) const FEWEST_SAMPLES: usize = 2;
/// With fewer small blocks than this, the interval may be too narrow.
pub(crate) const ENOUGH_SAMPLES: usize = 200;
/// A board is counted in full only if the time allowed is this many times what it should need.
const TIME_TO_SPARE: f64 = 4.0;

/// When sampling stops.
#[derive(Clone, Copy)]
pub(crate) enum Effort {
    /// After this many small blocks, and as many timed ones as take about as long.
    Samples(usize),
    /// At the deadline of each step's context, which the caller sets from these limits.
    Time { timing: Duration, sampling: Duration },
}

impl Effort {
    /// Splits `time` between the steps. Timed blocks are few on a large board, so they get most.
    pub(crate) fn within(time: Duration) -> Effort {
        Effort::Time { timing: time - time / 4, sampling: time / 4 }
    }
}

/// What a whole count would take.
pub(crate) struct Cost {
    /// From the plan's expected costs if no block was timed.
    pub(crate) cpu_seconds: f64,
    /// Half the width of the time's 95% interval; `None` with fewer than two timed blocks.
    pub(crate) margin: Option<f64>,
    pub(crate) timed_blocks: usize,
    /// The threads that fit the memory bound.
    pub(crate) threads: usize,
    /// A bound on the peak memory.
    pub(crate) bytes: u64,
    pub(crate) pieces: usize,
}

/// Q(N), with a 95% interval from `low` to `high`.
pub(crate) struct Total {
    pub(crate) total: u128,
    pub(crate) low: u128,
    pub(crate) high: u128,
    /// How many small blocks were counted; `None` if the whole board was.
    pub(crate) samples: Option<usize>,
    /// The share of all cells that was counted.
    pub(crate) work_sampled: f64,
}

/// Makes the estimates for one board and seed.
pub(crate) struct Estimator {
    /// The plan that is timed.
    plan: Plan,
    /// The plan that Q(N) is sampled from. Only the joins can count a few cells quickly, and in the
    /// spread order neighbors have like counts, which narrows the interval.
    small_blocks: Plan,
    fit: Fit,
    effort: Effort,
    seed: u64,
}

impl Estimator {
    pub(crate) fn new(
        plan: Plan,
        effort: Effort,
        seed: u64,
        context: &Context,
    ) -> Result<Self, Error> {
        let small_blocks = Plan::new(plan.n(), Some(Decomposition::First))?;
        Fit::new(&small_blocks, JoinChoice::Fastest, 0, context)?;
        let fit = Fit::new(&plan, JoinChoice::Fastest, 0, context)?;
        Ok(Estimator { plan, small_blocks, fit, effort, seed })
    }

    /// Step 1: times blocks, on all threads at once so that they share caches as in a real run.
    pub(crate) fn cost(&self, context: &Context) -> Result<Cost, Error> {
        let Fit { threads, bytes, .. } = self.fit;
        let pieces = self.plan.pieces();
        let limit = match self.effort {
            _ if pieces == 0 => 0,
            Effort::Samples(size) => (size / SAMPLES_PER_TIMING).max(ENOUGH_TIMINGS).min(size),
            Effort::Time { .. } => usize::MAX,
        };
        let sample = Mutex::new(Sample::new(self.seed, limit));
        let report_progress = self.progress_reporter(limit, context);
        let next_point = || {
            let mut sample = lock(&sample);
            // More timing is of no use once it is clear that step 2 will count everything.
            if sample.len() >= ENOUGH_TIMINGS && self.has_time_for(sample.mean()) {
                return None;
            }
            sample.next_index().map(|index| (index, sample.point(index)))
        };
        let mut probes: Vec<_> = (0..context.threads()).map(|_| Probe::default()).collect();
        let result = context.run_tasks(vec![(); threads], &mut probes, |probe, (), _| {
            while let Some((index, point)) = next_point() {
                context.check()?;
                let seconds = probe.seconds(&self.plan, &self.fit, point, context)?;
                lock(&sample).insert(index, seconds);
                report_progress();
            }
            Ok(())
        });
        self.allow_planned_timeout(result)?;

        let sample = lock(&sample);
        let timed_blocks = sample.len();
        let cpu_seconds = match timed_blocks {
            0 => self.plan.total_cost() / 1e9,
            _ => sample.mean(),
        };
        Ok(Cost { cpu_seconds, margin: sample.margin(), timed_blocks, threads, bytes, pieces })
    }

    /// Step 2: counts small blocks, or the whole board if that takes no more effort.
    pub(crate) fn total(&self, cost: &Cost, context: &Context) -> Result<Total, Error> {
        let grid = BlockGrid::new(&self.small_blocks);
        match self.effort {
            Effort::Samples(size) if (size as u64) < grid.blocks() => {
                self.sample_total(&grid, size, context)
            }
            Effort::Time { .. } if !self.has_time_for(cost.cpu_seconds) => {
                self.sample_total(&grid, usize::MAX, context)
            }
            _ => {
                let total =
                    ColorSplit(Some(self.plan.decomposition())).solve(&self.plan.n(), context)?;
                Ok(Total { total, low: total, high: total, samples: None, work_sampled: 1.0 })
            }
        }
    }

    /// Estimates Q(N) from the twelfths per cell of at most `limit` blocks of `grid`.
    fn sample_total(
        &self,
        grid: &BlockGrid,
        limit: usize,
        context: &Context,
    ) -> Result<Total, Error> {
        let sample = Mutex::new(Sample::new(self.seed, limit));
        let report_progress = self.progress_reporter(limit, context);
        let cells_counted = Mutex::new(0);
        let job = Job {
            plan: &self.small_blocks,
            joins: JoinChoice::Fastest,
            // Progress goes by the sample, so the job is to report none.
            total_cost: f64::INFINITY,
            next_item: &|_| {
                let mut sample = lock(&sample);
                Ok(sample.next_index().map(|index| grid.work_item(index, sample.point(index))))
            },
            on_finished: &|result| {
                let mut sample = lock(&sample);
                let cells = grid.work_item(result.id, sample.point(result.id)).whole().volume();
                sample.insert(result.id, result.twelfths as f64 / cells as f64);
                *lock(&cells_counted) += u128::from(cells);
                report_progress();
                Ok(())
            },
        };
        self.allow_planned_timeout(job.run(context))?;

        let sample = lock(&sample);
        let mean = sample.mean();
        let margin = sample.margin().ok_or(Error::Timeout)?;
        let [total, low, high] = [mean, mean - margin, mean + margin].map(|twelfths_per_cell| {
            (twelfths_per_cell * grid.cells() as f64 / f64::from(TWELFTHS)).round() as u128
        });
        let work_sampled = *lock(&cells_counted) as f64 / grid.cells() as f64;
        Ok(Total { total, low, high, samples: Some(sample.len()), work_sampled })
    }

    /// Whether a whole count of `cpu_seconds` easily fits the time that step 2 has.
    fn has_time_for(&self, cpu_seconds: f64) -> bool {
        let Effort::Time { sampling, .. } = self.effort else { return false };
        let seconds = cpu_seconds / self.fit.threads.min(usable_cpus()) as f64;
        TIME_TO_SPARE * seconds < sampling.as_secs_f64()
    }

    /// A timeout is how [`Effort::Time`] ends. For [`Effort::Samples`] it is a failure.
    fn allow_planned_timeout(&self, result: Result<(), Error>) -> Result<(), Error> {
        match (result, self.effort) {
            (Err(Error::Timeout), Effort::Time { .. }) => Ok(()),
            (result, _) => result,
        }
    }

    /// A function to call after each block. It reports that block's share of the `limit`, or the
    /// share of the time that has passed since the last call.
    fn progress_reporter(&self, limit: usize, context: &Context) -> impl Fn() + Sync {
        let started = Instant::now();
        let time_allowed = context.deadline().unwrap_or(started) - started;
        let last_call = Mutex::new(started);
        move || match self.effort {
            Effort::Samples(_) => context.advance(1.0 / limit as f64),
            Effort::Time { .. } => {
                let before = std::mem::replace(&mut *lock(&last_call), Instant::now());
                context.advance(before.elapsed().div_duration_f64(time_allowed).min(1.0));
            }
        }
    }
}
