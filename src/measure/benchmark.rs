//! Running a plan: case by case, with the rows taking turns.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::agreement;
use super::contender::{Batch, Contender, Observer};
use super::pace::Pace;
use super::plan::{Plan, Row, Runner};
use crate::harness::erased::{AnyCase, AnyInput};
use crate::samples::{Key, Sample, Status, one_line};
use crate::{Context, ContextBuilder, Error, Scheduler, Simd, Verdict};

/// A plan, and how to run it.
pub(crate) struct Benchmark<'a> {
    pub(crate) plan: &'a Plan<'a>,
    pub(crate) pace: Pace,
    /// Whether to count nodes, in a further run.
    pub(crate) counts_nodes: bool,
    /// The interrupt, the memory bound and where warnings go.
    pub(crate) settings: ContextBuilder,
    pub(crate) observer: &'a dyn Observer,
}

/// Takes the samples of one case from contenders that have had their first run.
pub(crate) type Sampler<'s> = dyn FnMut(&dyn AnyCase, &mut [Contender]) -> Result<(), Error> + 's;

impl Benchmark<'_> {
    /// Measures the cells of the plan that are `wanted`.
    pub(crate) fn run(
        &self,
        wanted: &dyn Fn(&Row, &dyn AnyCase) -> bool,
        sampler: &mut Sampler,
    ) -> Result<(), Error> {
        let Plan { rows, cases, .. } = self.plan;
        let wanted =
            |row: &Row, case: &dyn AnyCase| self.plan.includes(row, case) && wanted(row, case);
        let rows_on = |case: &dyn AnyCase| rows.iter().filter(|row| wanted(row, case)).count();
        let cells: usize = cases.iter().map(|case| rows_on(case.as_ref())).sum();
        if cells == 0 {
            return Ok(());
        }
        let contexts = self.contexts()?;
        let mut spared = vec![false; rows.len()];
        for siblings in cases.chunk_by(|a, b| a.size() == b.size()) {
            let mut timeouts = vec![0; rows.len()];
            for case in siblings.iter().map(Box::as_ref) {
                let mut entered: Vec<_> = (0..rows.len())
                    .filter(|&row| !spared[row] && wanted(&rows[row], case))
                    .collect();
                if !entered.is_empty() {
                    let input = case.load()?;
                    entered.retain(|&row| admits(&rows[row], case, input.as_ref(), &contexts[row]));
                    let enter =
                        |&row: &usize| self.enter(&rows[row], case, input.as_ref(), &contexts[row]);
                    let mut contenders: Vec<_> = entered.iter().map(enter).collect();
                    self.first_round(&mut contenders)?;
                    sampler(case, &mut contenders)?;
                    for (&row, contender) in entered.iter().zip(&contenders) {
                        timeouts[row] += usize::from(contender.status() == Status::Timeout);
                    }
                }
                self.observer.advance(rows_on(case) as f64 / cells as f64);
            }
            // One hard instance says nothing of the next, and nor does the size of a user's file.
            if siblings[0].size().is_some() && self.plan.selection.puzzles.is_empty() {
                for (spared, timeouts) in spared.iter_mut().zip(timeouts) {
                    *spared |= timeouts == siblings.len();
                }
            }
        }
        Ok(())
    }

    /// A context for each row. All threads start here, outside every timing.
    fn contexts(&self) -> Result<Vec<Context>, Error> {
        let mut pools = HashMap::new();
        let context = |row: &Row| {
            let (scheduler, threads, simd) = match row.runner {
                Runner::Solver { scheduler, simd, .. } => (scheduler, row.setup.threads, simd),
                Runner::Program(_) => (Scheduler::Serial, 1, Simd::best()),
            };
            let pool = match pools.entry((scheduler, threads)) {
                Entry::Occupied(pool) => pool.into_mut(),
                Entry::Vacant(place) => {
                    let settings = self.settings.clone().timeout(self.pace.timeout);
                    place.insert(settings.scheduler(scheduler).threads(threads).build()?)
                }
            };
            Ok(pool.tuned(row.setup.cutoff, simd))
        };
        self.plan.rows.iter().map(context).collect()
    }

    fn enter<'c>(
        &'c self,
        row: &'c Row,
        case: &dyn AnyCase,
        input: &'c dyn AnyInput,
        context: &'c Context,
    ) -> Contender<'c> {
        let (workload, name) = (one_line(self.plan.entry.name()), one_line(case.name()));
        let key = Key { workload, case: name, setup: row.setup.clone() };
        let blank = Sample { key, size: case.size(), ..Sample::default() };
        Contender::new(row, input, context, self.observer, self.pace, blank)
    }

    /// Gives each its first run, and checks the answers that have no reference against each other.
    fn first_round(&self, contenders: &mut [Contender]) -> Result<(), Error> {
        let mut unrecorded: Vec<Option<Batch>> = vec![None; contenders.len()];
        let mut nodes = HashMap::new();
        let ran = contenders.iter_mut().zip(&mut unrecorded).try_for_each(|(contender, batch)| {
            *batch = contender.first_run()?;
            if self.counts_nodes && contender.status().is_finished() {
                let setup = &contender.row.setup;
                let counted = nodes.entry((&setup.solver, &setup.simd));
                contender.effort.nodes =
                    *counted.or_insert_with(|| count_nodes(contender, self.pace));
            }
            // An unchecked answer waits for the other solvers' answers.
            let settled = batch.take_if(|_| contender.status() != Status::Unchecked);
            settled.map_or(Ok(()), |batch| contender.record(batch))
        });

        let answers: Vec<_> = (contenders.iter())
            .filter_map(|it| Some((it.row.setup.solver.as_str(), it.judgement.clone()?)))
            .collect();
        for (contender, batch) in contenders.iter_mut().zip(unrecorded) {
            let unchecked =
                contender.judgement.as_mut().filter(|it| it.verdict == Verdict::Unchecked);
            let Some(judgement) = unchecked else { continue };
            judgement.verdict = agreement::verdict(&judgement.summary, &answers);
            if batch.is_some() || contender.status() == Status::Wrong {
                contender.record(batch.unwrap_or(contender.last_run()))?;
            }
        }
        ran
    }
}

/// Samples in turns, so that drift hits all alike: the next turn goes to the row that has had the
/// least time, and one whose interval is tight stays in until the others are done too.
pub(crate) fn in_turns(_: &dyn AnyCase, contenders: &mut [Contender]) -> Result<(), Error> {
    contenders.iter_mut().try_for_each(Contender::warm_up)?;
    while !contenders.iter().all(Contender::is_done) {
        let waiting = contenders.iter_mut().filter(|contender| contender.may_go_on());
        waiting.min_by_key(|contender| contender.spent).map_or(Ok(()), Contender::take_sample)?;
    }
    Ok(())
}

fn admits(row: &Row, case: &dyn AnyCase, input: &dyn AnyInput, context: &Context) -> bool {
    let Runner::Solver { solver, .. } = row.runner else { return true };
    let warn =
        |limit: &Error| context.warn(&format!("{} skips {}: {limit}", solver.name, case.name()));
    input.admit(solver.index).inspect_err(warn).is_ok()
}

/// `None` too if counting runs out of time, which is no fault of the timed runs.
fn count_nodes(contender: &Contender, pace: Pace) -> Option<u64> {
    let Runner::Solver { solver, .. } = contender.row.runner else { return None };
    let limit = pace.counting_limit(contender.last_run().wall, contender.row.setup.threads);
    contender.input.nodes(solver.index, &contender.context.limited(limit)).ok()?
}
