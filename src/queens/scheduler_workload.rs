//! The `schedulers` workload: one count, cut into ever smaller tasks, on every scheduler.
//!
//! The work is the same in every row, so whatever differs is the scheduler's doing.

use super::Queens;
use super::count::Bitboard;
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

/// Small enough for a task at every node to take a fraction of a second.
const DEFAULT_SIZE: u32 = 11;
/// At that size: about a hundred tasks, ten thousand, and one for each of the 166,926 nodes.
const DEFAULT_CUTOFFS: [u32; 3] = [2, 5, DEFAULT_SIZE];

pub(crate) struct SchedulerWorkload;

impl Workload for SchedulerWorkload {
    type Input = u32;
    type Answer = u128;

    fn name(&self) -> &str {
        "schedulers"
    }

    fn description(&self) -> &str {
        "Count N-Queens in ever smaller tasks, on every scheduler"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<u32>>, Error> {
        selection.refuse_puzzles(self.name())?;
        let sizes = selection.sizes.clone().or(Some(vec![DEFAULT_SIZE]));
        Queens.cases(&Selection { sizes, ..Selection::default() })
    }

    fn check(&self, n: &u32, answer: &u128) -> Verdict {
        Queens.check(n, answer)
    }

    fn summary(&self, answer: &u128) -> String {
        Queens.summary(answer)
    }

    fn default_cutoffs(&self) -> &[u32] {
        &DEFAULT_CUTOFFS
    }
}

/// `bitboard`, whose nodes are so cheap that they hide no overhead.
pub(crate) struct BitboardTasks;

impl Solver<SchedulerWorkload> for BitboardTasks {
    fn name(&self) -> &str {
        Bitboard.name()
    }

    fn description(&self) -> &str {
        Bitboard.description()
    }

    fn solve(&self, n: &u32, context: &Context) -> Result<u128, Error> {
        Bitboard.solve(n, context)
    }

    fn nodes(&self, n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        Bitboard.nodes(n, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }
}
