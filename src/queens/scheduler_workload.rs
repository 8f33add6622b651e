//! The three workloads that compare schedulers. Each has one solver, whose work is the same in
//! every row, so whatever differs is the scheduler's doing.

use super::count::{Bitboard, MAX_COUNT_SIZE};
use super::kernels::{Fib, List, QueensList};
use super::known;
use crate::{Case, Context, Error, Registry, Selection, Solver, Verdict, Workload};

/// What sets one of the three apart.
struct Spec {
    workload: &'static str,
    task: &'static str,
    solver: &'static str,
    idea: &'static str,
    /// Small enough for a task at every node to take a fraction of a second.
    default_size: u32,
    largest_size: u32,
    cutoffs: &'static [u32],
    expected: fn(u32) -> Option<u128>,
    solve: fn(u32, &Context) -> Result<u128, Error>,
    nodes: fn(u32, &Context) -> Result<Option<u64>, Error>,
}

const SPECS: [Spec; 3] = [
    Spec {
        workload: "schedulers",
        task: "Count N-Queens in ever smaller tasks, on every scheduler",
        solver: "bitboard",
        idea: "Backtracking with three bit masks",
        default_size: 11,
        largest_size: MAX_COUNT_SIZE,
        // About a hundred tasks, ten thousand, and one for each of the 166,926 nodes.
        cutoffs: &[2, 5, 11],
        expected: known::total,
        solve: |n, context| Bitboard.solve(&n, context),
        nodes: |n, context| Bitboard.nodes(&n, context),
    },
    Spec {
        workload: "queens-list",
        task: "Count N-Queens with a task for every node, on every scheduler",
        solver: "list",
        idea: "Backtracking on a list of columns, which each child copies",
        default_size: 10,
        largest_size: MAX_COUNT_SIZE,
        cutoffs: &[],
        expected: known::total,
        solve: |n, context| context.count_kernel(QueensList, List::empty(n)),
        nodes: |n, context| context.count_nodes(&QueensList, vec![List::empty(n)]).map(Some),
    },
    Spec {
        workload: "fib",
        task: "The Nth Fibonacci number with a task for every call, on every scheduler",
        solver: "recursive",
        idea: "fib(n - 1) + fib(n - 2)",
        default_size: 25,
        // The next does not fit 64 bits.
        largest_size: 93,
        cutoffs: &[],
        expected: |n| Some((0..n).fold((0, 1), |(a, b), _| (b, a + b)).0),
        solve: |n, context| context.count_kernel(Fib, n),
        nodes: |n, context| context.count_nodes(&Fib, vec![n]).map(Some),
    },
];

pub(crate) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.add_workload(Comparison::<0>)?.add_solver(Comparison::<0>)?;
    registry.add_workload(Comparison::<1>)?.add_solver(Comparison::<1>)?;
    registry.add_workload(Comparison::<2>)?.add_solver(Comparison::<2>)?;
    Ok(())
}

/// The workload `SPECS[INDEX]`, and also its solver. A registry tells workloads apart by type.
struct Comparison<const INDEX: usize>;

impl<const INDEX: usize> Workload for Comparison<INDEX> {
    type Input = u32;
    type Answer = u128;

    fn name(&self) -> &str {
        SPECS[INDEX].workload
    }

    fn description(&self) -> &str {
        SPECS[INDEX].task
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<u32>>, Error> {
        let Spec { workload, default_size, largest_size, .. } = SPECS[INDEX];
        selection.refuse_puzzles(workload)?;
        let case = |n: u32| match n <= largest_size {
            true => Ok(Case::new(n.to_string(), move || Ok(n)).sized(n)),
            false => {
                Err(Error::Input(format!("N = {n} is too large: the limit is {largest_size}")))
            }
        };
        selection.sizes.clone().unwrap_or(vec![default_size]).into_iter().map(case).collect()
    }

    fn check(&self, &n: &u32, &answer: &u128) -> Verdict {
        Verdict::of_count(answer, (SPECS[INDEX].expected)(n))
    }

    fn summary(&self, answer: &u128) -> String {
        answer.to_string()
    }

    fn default_cutoffs(&self) -> &[u32] {
        SPECS[INDEX].cutoffs
    }

    fn answer_from_number(&self, number: u128) -> Option<u128> {
        Some(number)
    }
}

impl<const INDEX: usize> Solver<Self> for Comparison<INDEX> {
    fn name(&self) -> &str {
        SPECS[INDEX].solver
    }

    fn description(&self) -> &str {
        SPECS[INDEX].idea
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        (SPECS[INDEX].solve)(n, context)
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        (SPECS[INDEX].nodes)(n, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_kernel(&self) -> bool {
        true
    }
}
