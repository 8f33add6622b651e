//! The field's two kernels for comparing schedulers, as libfork, Lace, Taskflow and
//! tzcnt/runtime-benchmarks run them. Neither has a cutoff: every call is a task.

use super::count::MAX_COUNT_SIZE;
use crate::Tree;
use crate::runtime::kernel::Kernel;
use crate::runtime::styles::{Join, Serial};

/// N-Queens on a list of columns, which is copied for each child. Only the new queen is tested.
pub(crate) struct QueensList;

#[derive(Clone, Copy)]
pub(crate) struct List {
    n: u8,
    rows: u8,
    /// The column of the queen in each of those rows.
    columns: [u8; MAX_COUNT_SIZE as usize],
}

impl List {
    pub(crate) fn empty(n: u32) -> List {
        List { n: n as u8, rows: 0, columns: [0; _] }
    }

    /// The first safe column of the next row, from `start` on.
    #[inline(always)]
    fn safe_column(&self, start: u8) -> Option<u8> {
        let queens = || self.columns[..self.rows.into()].iter().zip((1..=self.rows).rev());
        let attacks = |column: u8| {
            queens().any(|(&it, distance)| it == column || it.abs_diff(column) == distance)
        };
        (start..self.n).find(|&column| self.rows < self.n && !attacks(column))
    }

    #[inline(always)]
    fn with_queen(mut self, column: u8) -> List {
        self.columns[usize::from(self.rows)] = column;
        self.rows += 1;
        self
    }

    /// Forks the child with a queen on `column` from its later siblings.
    fn fork_from<J: Join>(&self, worker: &mut J::Worker<'_>, column: u8) -> u64 {
        let child =
            |worker: &mut J::Worker<'_>| QueensList::fork::<J>(worker, self.with_queen(column), 0);
        let Some(next) = self.safe_column(column + 1) else { return child(worker) };
        let (first, rest) = J::join(worker, child, |worker| self.fork_from::<J>(worker, next));
        first + rest
    }
}

impl Kernel for QueensList {
    fn leaf_count(list: List) -> u64 {
        u64::from(list.rows == list.n)
    }

    #[inline(always)]
    fn fork<J: Join>(worker: &mut J::Worker<'_>, list: List, _: u32) -> u64 {
        match list.safe_column(0) {
            Some(column) => list.fork_from::<J>(worker, column),
            None => Self::leaf_count(list),
        }
    }
}

impl Tree for QueensList {
    type Node = List;

    fn default_cutoff(&self) -> u32 {
        u32::MAX
    }

    #[inline(always)]
    fn split(&self, list: &List, mut spawn: impl FnMut(List)) {
        let columns =
            std::iter::successors(list.safe_column(0), |column| list.safe_column(column + 1));
        columns.for_each(|column| spawn(list.with_queen(column)));
    }

    fn is_small(&self, list: &List) -> bool {
        list.n - list.rows <= 9
    }

    fn count(&self, list: List) -> u64 {
        Self::fork::<Serial>(&mut (), list, 0)
    }
}

/// The doubly recursive Fibonacci function, which is nearly all scheduling.
pub(crate) struct Fib;

impl Kernel for Fib {
    fn leaf_count(n: u32) -> u64 {
        n.into()
    }

    fn fork<J: Join>(worker: &mut J::Worker<'_>, n: u32, _: u32) -> u64 {
        fib::<J>(worker, n)
    }
}

fn fib<J: Join>(worker: &mut J::Worker<'_>, n: u32) -> u64 {
    if n < 2 {
        return n.into();
    }
    let (a, b) = J::join(worker, move |it| fib::<J>(it, n - 1), move |it| fib::<J>(it, n - 2));
    a + b
}

impl Tree for Fib {
    type Node = u32;

    fn default_cutoff(&self) -> u32 {
        u32::MAX
    }

    #[inline(always)]
    fn split(&self, &n: &u32, spawn: impl FnMut(u32)) {
        if n >= 2 {
            [n - 1, n - 2].into_iter().for_each(spawn);
        }
    }

    fn is_small(&self, &n: &u32) -> bool {
        n <= 22
    }

    fn count(&self, n: u32) -> u64 {
        fib::<Serial>(&mut (), n)
    }
}
