//! Workloads, cases and inputs with their types erased, so that one harness times them all.

use std::any::Any;
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::sys::usage;
use crate::{Case, Context, Error, Scheduler, Selection, Solver, Verdict, Workload};

/// One workload with its solvers.
pub(crate) struct Entry<W: Workload> {
    pub(crate) workload: W,
    pub(crate) solvers: Vec<Box<dyn Solver<W>>>,
}

/// An [`Entry`] of any workload.
pub(crate) trait AnyEntry: Any + Send + Sync {
    fn name(&self) -> &str;
    fn description(&self) -> &str;
    fn baseline(&self) -> Option<&str>;
    /// Whether an outside program can answer by printing a number.
    fn takes_numbers(&self) -> bool;
    fn solvers(&self) -> Vec<SolverInfo<'_>>;
    fn cases(&self, selection: &Selection) -> Result<Vec<Box<dyn AnyCase + '_>>, Error>;
}

/// What a [`Solver`] says of itself.
#[derive(Clone, Copy)]
pub(crate) struct SolverInfo<'a> {
    /// Its place among the workload's solvers.
    pub(crate) index: usize,
    pub(crate) name: &'a str,
    pub(crate) description: &'a str,
    pub(crate) is_parallel: bool,
    pub(crate) is_vectorized: bool,
    pub(crate) all_core_rows: &'a [Scheduler],
    pub(crate) largest_default_size: Option<u32>,
}

/// A [`Case`] of any workload.
pub(crate) trait AnyCase {
    fn name(&self) -> &str;
    fn size(&self) -> Option<u32>;
    fn load(&self) -> Result<Box<dyn AnyInput + '_>, Error>;
}

/// A loaded case. Solvers go by their [`SolverInfo::index`].
pub(crate) trait AnyInput {
    fn admit(&self, solver: usize) -> Result<(), Error>;
    /// Times `runs` runs in a row, and then judges the answer of each.
    fn run(&self, solver: usize, context: &Context, runs: usize) -> Result<Timing, Error>;
    fn nodes(&self, solver: usize, context: &Context) -> Result<Option<u64>, Error>;
    /// Judges what an outside program printed.
    fn judge_number(&self, number: u128) -> Judgement;
}

/// What one or more runs took together, and the worst of their answers.
pub(crate) struct Timing {
    pub(crate) wall: Duration,
    pub(crate) cpu: Option<Duration>,
    /// Known here only for an outside program.
    pub(crate) peak_bytes: Option<u64>,
    pub(crate) judgement: Judgement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Judgement {
    pub(crate) verdict: Verdict,
    pub(crate) summary: String,
}

impl Judgement {
    pub(crate) fn wrong(summary: String, reason: String) -> Judgement {
        Judgement { verdict: Verdict::Wrong(reason), summary }
    }

    /// Takes in a further run of the same solver on the same case.
    pub(crate) fn merge(&mut self, next: Judgement) {
        match (&self.verdict, &next.verdict) {
            (Verdict::Wrong(_), _) => {}
            (_, Verdict::Wrong(_) | Verdict::GaveUp) => *self = next,
            (Verdict::GaveUp, _) | (Verdict::Right, Verdict::Right) => {}
            _ if self.summary != next.summary => {
                let reason = format!("answered {}, and then {}", self.summary, next.summary);
                *self = Judgement::wrong(next.summary, reason);
            }
            _ => {}
        }
    }
}

impl<W: Workload> AnyEntry for Entry<W> {
    fn name(&self) -> &str {
        self.workload.name()
    }

    fn description(&self) -> &str {
        self.workload.description()
    }

    fn baseline(&self) -> Option<&str> {
        self.workload.baseline().or(self.solvers.first().map(|solver| solver.name()))
    }

    fn takes_numbers(&self) -> bool {
        self.workload.answer_from_number(0).is_some()
    }

    fn solvers(&self) -> Vec<SolverInfo<'_>> {
        let solvers = self.solvers.iter().enumerate();
        solvers
            .map(|(index, solver)| SolverInfo {
                index,
                name: solver.name(),
                description: solver.description(),
                is_parallel: solver.is_parallel(),
                is_vectorized: solver.is_vectorized(),
                all_core_rows: solver.all_core_rows(),
                largest_default_size: solver.largest_default_size(),
            })
            .collect()
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Box<dyn AnyCase + '_>>, Error> {
        let cases = self.workload.cases(selection)?.into_iter();
        Ok(cases.map(|case| Box::new(Typed { entry: self, item: case }) as _).collect())
    }
}

/// A case or an input, with the entry that knows its type.
struct Typed<'a, W: Workload, T> {
    entry: &'a Entry<W>,
    item: T,
}

impl<W: Workload> AnyCase for Typed<'_, W, Case<W::Input>> {
    fn name(&self) -> &str {
        self.item.name()
    }

    fn size(&self) -> Option<u32> {
        self.item.size()
    }

    fn load(&self) -> Result<Box<dyn AnyInput + '_>, Error> {
        Ok(Box::new(Typed { entry: self.entry, item: self.item.load()? }))
    }
}

impl<W: Workload> Typed<'_, W, W::Input> {
    fn judge(&self, answer: &W::Answer) -> Judgement {
        let workload = &self.entry.workload;
        Judgement { verdict: workload.check(&self.item, answer), summary: workload.summary(answer) }
    }
}

impl<W: Workload> AnyInput for Typed<'_, W, W::Input> {
    fn admit(&self, solver: usize) -> Result<(), Error> {
        self.entry.solvers[solver].admit(&self.item)
    }

    fn run(&self, solver: usize, context: &Context, runs: usize) -> Result<Timing, Error> {
        let solver = &self.entry.solvers[solver];
        let mut answers = Vec::with_capacity(runs);
        Error::catch_panic(|| {
            let cpu_before = usage::cpu_time();
            let started = Instant::now();
            for _ in 0..runs {
                answers.push(solver.solve(black_box(&self.item), context)?);
            }
            let wall = started.elapsed();
            let cpu = usage::cpu_time().zip(cpu_before).map(|(now, then)| now.saturating_sub(then));
            let mut judgement = self.judge(&answers[0]);
            answers[1..].iter().for_each(|answer| judgement.merge(self.judge(answer)));
            Ok(Timing { wall, cpu, peak_bytes: None, judgement })
        })
    }

    fn nodes(&self, solver: usize, context: &Context) -> Result<Option<u64>, Error> {
        Error::catch_panic(|| self.entry.solvers[solver].nodes(&self.item, context))
    }

    fn judge_number(&self, number: u128) -> Judgement {
        match self.entry.workload.answer_from_number(number) {
            Some(answer) => self.judge(&answer),
            None => Judgement::wrong(number.to_string(), format!("{number} is no possible answer")),
        }
    }
}
