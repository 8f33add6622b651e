//! The pair of traits that every puzzle and every solver implements.

use std::path::PathBuf;

use crate::{Context, Error, Scheduler};

/// What a solver counts as its work, unless it names another unit.
pub(crate) const NODES: &str = "nodes";

/// A kind of problem, such as counting N-Queens. It lists the cases and checks the answers.
///
/// A *case* is one instance of the problem, such as N = 8.
pub trait Workload: Send + Sync + 'static {
    /// What a solver is given.
    type Input: Send + Sync + 'static;
    /// What a solver returns.
    type Answer: Send + 'static;

    /// The name on the command line and in results.
    fn name(&self) -> &str;

    /// One line for `queenside list`.
    fn description(&self) -> &str;

    /// The cases that `selection` asks for, smallest first. Costly set-up belongs in the closure
    /// of [`Case::new`], which runs only for a case that is timed.
    ///
    /// # Errors
    /// If the selection makes no sense for this workload.
    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Self::Input>>, Error>;

    /// Judges an answer.
    fn check(&self, input: &Self::Input, answer: &Self::Answer) -> Verdict;

    /// The part of an answer on which all solvers must agree, as short text: the count, say, or
    /// whether a puzzle has a solution, but not which one was found.
    fn summary(&self, answer: &Self::Answer) -> String;

    /// The solver that speed-ups are measured against; by default the first one registered.
    fn baseline(&self) -> Option<&str> {
        None
    }

    /// If there are any, a benchmark runs this workload's parallel solvers at each of these cutoffs
    /// and on every scheduler, unless the user chooses. Reports then show what a task costs.
    fn default_cutoffs(&self) -> &[u32] {
        &[]
    }

    /// The answer that an outside program means by printing `number`, if answers are numbers.
    fn answer_from_number(&self, number: u128) -> Option<Self::Answer> {
        let _ = number;
        None
    }
}

/// One way to answer the cases of workload `W`.
pub trait Solver<W: Workload>: Send + Sync + 'static {
    /// The name on the command line and in results.
    fn name(&self) -> &str;

    /// Its idea in a few words, for `queenside list` and the reports.
    fn description(&self) -> &str {
        ""
    }

    /// The name of the solver that this one improves on. Reports give its gain over that one.
    fn builds_on(&self) -> Option<&str> {
        None
    }

    /// Answers one case. It should call [`Context::check`] many times a second, which is how a
    /// timeout or Ctrl-C stops it.
    ///
    /// # Errors
    /// What `check` returns, or what [`admit`](Self::admit) would.
    fn solve(&self, input: &W::Input, context: &Context) -> Result<W::Answer, Error>;

    /// Refuses, at once, a case beyond this solver's own limits. Those that all solvers share are
    /// the workload's to enforce, and a case that is only slow is left to the timeout.
    ///
    /// # Errors
    /// [`Error::Input`], naming the limit.
    fn admit(&self, input: &W::Input) -> Result<(), Error> {
        let _ = input;
        Ok(())
    }

    /// How many nodes the search visits on this case. It is called apart from the timed runs, so
    /// counting need not slow [`solve`](Self::solve).
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    fn nodes(&self, input: &W::Input, context: &Context) -> Result<Option<u64>, Error> {
        let _ = (input, context);
        Ok(None)
    }

    /// What [`nodes`](Self::nodes) counts, as a plural noun. A solver that walks no search tree
    /// counts the work that it does do, and names that here for the reports.
    fn work_unit(&self) -> &str {
        NODES
    }

    /// Whether the context's threads, scheduler and cutoff matter, and so are worth sweeping.
    fn is_parallel(&self) -> bool {
        false
    }

    /// Refuses a scheduler that this solver cannot run on. A benchmark then skips that row.
    ///
    /// # Errors
    /// [`Error::Input`], giving the reason.
    fn admit_scheduler(&self, scheduler: Scheduler) -> Result<(), Error> {
        let _ = scheduler;
        Ok(())
    }

    /// Whether it starts [`Context::threads`] threads of its own, and uses no scheduler of ours. Its
    /// rows are then swept by thread count, and labelled like `mine (4 threads)`.
    fn has_own_threads(&self) -> bool {
        false
    }

    /// Whether it is compiled into every scheduler, as only the built-in kernels can be.
    #[doc(hidden)]
    fn is_kernel(&self) -> bool {
        false
    }

    /// Whether [`Context::simd`] matters.
    fn is_vectorized(&self) -> bool {
        false
    }

    /// A default benchmark times every solver on one thread. For each scheduler named here, it
    /// also times this solver on all cores, as a further row of the tables.
    fn all_core_rows(&self) -> &[Scheduler] {
        &[]
    }

    /// The largest size that a benchmark gives this solver when the user names no sizes.
    fn largest_default_size(&self) -> Option<u32> {
        None
    }
}

/// What a workload says of an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The answer is known to be right.
    Right,
    /// The answer is wrong, for this reason.
    Wrong(String),
    /// There is no reference; only other solvers' answers can confirm it.
    Unchecked,
    /// The solver gave up.
    GaveUp,
}

impl Verdict {
    /// Compares a count with its reference value, if there is one.
    pub fn of_count(answer: u128, expected: Option<u128>) -> Verdict {
        match expected {
            None => Verdict::Unchecked,
            Some(expected) if expected == answer => Verdict::Right,
            Some(expected) => Verdict::Wrong(format!("answered {answer}, expected {expected}")),
        }
    }
}

/// Which cases the user asked for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Selection {
    /// Board sizes or depths; `None` leaves the choice to the workload.
    pub sizes: Option<Vec<u32>>,
    /// The seed of generated cases; `None` leaves the choice to the workload.
    pub seed: Option<u64>,
    /// Files to read cases from.
    pub puzzles: Vec<PathBuf>,
}

impl Selection {
    /// Fails if files were given, for a workload that reads none.
    pub(crate) fn refuse_puzzles(&self, workload: &str) -> Result<(), Error> {
        if self.puzzles.is_empty() {
            return Ok(());
        }
        Err(Error::Input(format!("the workload '{workload}' takes no puzzle files")))
    }
}

type Load<I> = Box<dyn Fn() -> Result<I, Error> + Send + Sync>;

/// A named input, which is made only when it is needed.
pub struct Case<I> {
    name: String,
    size: Option<u32>,
    load: Load<I>,
    /// What the user should know of how its file was read.
    pub(crate) notes: Vec<String>,
}

impl<I> Case<I> {
    /// A case whose input `load` makes. A seeded case's name should include its seed.
    pub fn new(
        name: impl Into<String>,
        load: impl Fn() -> Result<I, Error> + Send + Sync + 'static,
    ) -> Self {
        Case { name: name.into(), size: None, load: Box::new(load), notes: Vec::new() }
    }

    /// Gives the case a size: a board's side or a depth.
    #[must_use]
    pub fn sized(self, size: u32) -> Self {
        Case { size: Some(size), ..self }
    }

    /// The name in results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size, if it has one.
    pub fn size(&self) -> Option<u32> {
        self.size
    }

    /// Makes the input.
    ///
    /// # Errors
    /// If its file cannot be read, say.
    pub fn load(&self) -> Result<I, Error> {
        (self.load)()
    }
}
