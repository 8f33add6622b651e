//! Workloads, cases, inputs and answers with their types erased.
//!
//! Each workload has its own types of input and answer, but the registry must hold them all in one
//! list, and `measure` must time them all with the same code. So each is also available as a trait
//! object, which leads to the next:
//!
//! ```text
//! AnyEntry --cases()--> AnyCase --load()--> AnyInput --prepare()--> AnyRuns
//! ```

use std::any::Any;
use std::hint::black_box;

use crate::{Case, Context, Error, Scheduler, Selection, Solver, Verdict, Workload};

/// One workload with its solvers.
pub(super) struct Entry<W: Workload> {
    pub(super) workload: W,
    pub(super) solvers: Vec<Box<dyn Solver<W>>>,
}

/// An [`Entry`] of any workload.
pub(crate) trait AnyEntry: Any + Send + Sync {
    fn name(&self) -> &str;
    fn description(&self) -> &str;
    /// The solver that speed-ups are measured against.
    fn baseline(&self) -> Option<&str>;
    /// Whether an outside program can answer by printing a number.
    fn takes_numbers(&self) -> bool;
    fn default_cutoffs(&self) -> &[u32];
    fn solvers(&self) -> Vec<SolverInfo<'_>>;
    fn admit_scheduler(&self, solver: usize, scheduler: Scheduler) -> Result<(), Error>;
    fn cases(&self, selection: &Selection) -> Result<Vec<Box<dyn AnyCase + '_>>, Error>;
}

/// What a [`Solver`] says of itself.
#[derive(Clone, Copy)]
pub(crate) struct SolverInfo<'a> {
    /// Its place among the workload's solvers.
    pub(crate) index: usize,
    pub(crate) name: &'a str,
    pub(crate) description: &'a str,
    pub(crate) work_unit: &'a str,
    pub(crate) builds_on: Option<&'a str>,
    pub(crate) is_parallel: bool,
    pub(crate) has_own_threads: bool,
    pub(crate) is_vectorized: bool,
    pub(crate) is_kernel: bool,
    pub(crate) all_core_rows: &'a [Scheduler],
    pub(crate) largest_default_size: Option<u32>,
}

/// A [`Case`] of any workload.
pub(crate) trait AnyCase {
    fn name(&self) -> &str;
    fn notes(&self) -> &[String];
    fn size(&self) -> Option<u32>;
    fn load(&self) -> Result<Box<dyn AnyInput + '_>, Error>;
}

/// A loaded case. Solvers go by their [`SolverInfo::index`].
pub(crate) trait AnyInput {
    fn admit(&self, solver: usize) -> Result<(), Error>;
    /// Makes room for the answers of `runs` runs, so that none of that is timed.
    fn prepare(&self, solver: usize, runs: usize) -> Box<dyn AnyRuns + '_>;
    fn nodes(&self, solver: usize, context: &Context) -> Result<Option<u64>, Error>;
    /// Checks the number that an outside program printed.
    fn check_number(&self, number: u128) -> CheckedAnswer;
}

/// Several runs of one solver on one input. Solving and checking are apart, so that only the
/// first is timed.
pub(crate) trait AnyRuns {
    /// Makes the runs, one after another, and keeps their answers.
    fn solve(&mut self, context: &Context) -> Result<(), Error>;
    /// Checks each answer that was kept.
    fn check(&self) -> Box<dyn Iterator<Item = CheckedAnswer> + '_>;
}

/// An answer's [`Workload::summary`], and what [`Workload::check`] says of it.
pub(crate) type CheckedAnswer = (String, Verdict);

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
                work_unit: solver.work_unit(),
                builds_on: solver.builds_on(),
                is_parallel: solver.is_parallel(),
                has_own_threads: solver.has_own_threads(),
                is_vectorized: solver.is_vectorized(),
                is_kernel: solver.is_kernel(),
                all_core_rows: solver.all_core_rows(),
                largest_default_size: solver.largest_default_size(),
            })
            .collect()
    }

    fn admit_scheduler(&self, solver: usize, scheduler: Scheduler) -> Result<(), Error> {
        self.solvers[solver].admit_scheduler(scheduler)
    }

    fn default_cutoffs(&self) -> &[u32] {
        self.workload.default_cutoffs()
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

    fn notes(&self) -> &[String] {
        &self.item.notes
    }

    fn size(&self) -> Option<u32> {
        self.item.size()
    }

    fn load(&self) -> Result<Box<dyn AnyInput + '_>, Error> {
        Ok(Box::new(Typed { entry: self.entry, item: self.item.load()? }))
    }
}

impl<W: Workload> Typed<'_, W, W::Input> {
    fn check(&self, answer: &W::Answer) -> CheckedAnswer {
        let workload = &self.entry.workload;
        (workload.summary(answer), workload.check(&self.item, answer))
    }
}

impl<W: Workload> AnyInput for Typed<'_, W, W::Input> {
    fn admit(&self, solver: usize) -> Result<(), Error> {
        self.entry.solvers[solver].admit(&self.item)
    }

    fn prepare(&self, solver: usize, runs: usize) -> Box<dyn AnyRuns + '_> {
        let solver = self.entry.solvers[solver].as_ref();
        Box::new(Runs { input: self, solver, runs, answers: Vec::with_capacity(runs) })
    }

    fn nodes(&self, solver: usize, context: &Context) -> Result<Option<u64>, Error> {
        self.entry.solvers[solver].nodes(&self.item, context)
    }

    fn check_number(&self, number: u128) -> CheckedAnswer {
        match self.entry.workload.answer_from_number(number) {
            Some(answer) => self.check(&answer),
            None => (number.to_string(), Verdict::Wrong(format!("{number} is no possible answer"))),
        }
    }
}

struct Runs<'a, W: Workload> {
    input: &'a Typed<'a, W, W::Input>,
    solver: &'a dyn Solver<W>,
    runs: usize,
    answers: Vec<W::Answer>,
}

impl<W: Workload> AnyRuns for Runs<'_, W> {
    fn solve(&mut self, context: &Context) -> Result<(), Error> {
        for _ in 0..self.runs {
            self.answers.push(self.solver.solve(black_box(&self.input.item), context)?);
        }
        Ok(())
    }

    fn check(&self) -> Box<dyn Iterator<Item = CheckedAnswer> + '_> {
        Box::new(self.answers.iter().map(|answer| self.input.check(answer)))
    }
}
