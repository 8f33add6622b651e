//! `permutations`: generate and test.
//!
//! A solution has one queen in each row and one in each column. So if we list the queens' columns
//! from the top row down, we get a permutation of `0..N`. Generate all N! permutations, and test
//! each for two queens on one diagonal:
//!
//! ```text
//! [1, 3, 0, 2]     [1, 3, 2, 0]
//!   . Q . .          . Q . .
//!   . . . Q          . . . Q      Rows 1 and 2 are one apart, and so are
//!   Q . . .          . . Q .      their columns: they share a diagonal.
//!   . . Q .          Q . . .
//! a solution       no solution
//! ```
//!
//! To generate them, keep all the columns in one array. Swap each unused column in turn into the
//! first empty row, arrange the rest in every way, and swap it back.
//!
//! Nothing is tested until the board is full, so a clash in the first two rows is found again in
//! each of the (N - 2)! boards that start with it. `matrix`, the next strategy, finds it once.

use super::limits::admit_up_to;
use crate::queens::Queens;
use crate::{Context, Error, Solver, Tree};

/// From 21 on, the number of permutations does not fit 64 bits.
const LARGEST: u32 = 20;
/// Beyond this there are over ten billion nodes.
const LARGEST_WALKED: u32 = 12;
/// A subtree with fewer rows to fill takes milliseconds, and is counted without checking for
/// cancellation.
const POLL_ROWS: usize = 10;

pub(crate) struct Permutations;

#[derive(Clone)]
struct Board {
    n: usize,
    /// The first empty row.
    row: usize,
    /// The columns of the queens in the rows before `row`, and then the unused columns.
    columns: [u8; LARGEST as usize],
}

impl Board {
    fn empty(n: u32) -> Board {
        Board { n: n as usize, row: 0, columns: std::array::from_fn(|column| column as u8) }
    }

    /// Whether no two queens of a full board share a diagonal.
    fn is_solution(&self) -> bool {
        let columns = &self.columns[..self.n];
        for lower in 1..columns.len() {
            for upper in 0..lower {
                if usize::from(columns[upper].abs_diff(columns[lower])) == lower - upper {
                    return false;
                }
            }
        }
        true
    }

    /// Calls `visit` with each unused column in turn in the next row, attacked or not.
    fn for_each_child(&mut self, mut visit: impl FnMut(&mut Board)) {
        let row = self.row;
        for unused in row..self.n {
            self.columns.swap(row, unused);
            self.row = row + 1;
            visit(self);
            self.row = row;
            self.columns.swap(row, unused);
        }
    }

    /// The number of ways to fill the empty rows.
    fn solutions(&mut self) -> u64 {
        if self.row == self.n {
            return self.is_solution().into();
        }
        let mut found = 0;
        self.for_each_child(|child| found += child.solutions());
        found
    }
}

// That is the whole algorithm. The rest lets it run in parallel, and enters it in the benchmarks.

/// The search on an `n` by `n` board, as a tree that a scheduler can split into tasks.
/// `runtime/tree.rs` says how these methods are used.
struct PermutationTree {
    n: u32,
}

impl Tree for PermutationTree {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        // Three rows give a thousand tasks or more, and seven rows make a task worth spawning.
        self.n.saturating_sub(7).min(3)
    }

    fn split(&self, board: &Board, mut spawn: impl FnMut(Board)) {
        board.clone().for_each_child(|child| spawn(child.clone()));
    }

    fn is_small(&self, board: &Board) -> bool {
        board.n - board.row < POLL_ROWS
    }

    fn count(&self, mut board: Board) -> u64 {
        board.solutions()
    }
}

impl Solver<Queens> for Permutations {
    fn name(&self) -> &str {
        "permutations"
    }

    fn description(&self) -> &str {
        "Generates every permutation of the columns, and tests it"
    }

    fn admit(&self, &n: &u32) -> Result<(), Error> {
        admit_up_to(LARGEST, self.name(), n)
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        self.admit(&n)?;
        context.count_tree(&PermutationTree { n }, vec![Board::empty(n)])
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        self.admit(&n)?;
        if context.wants_walk() {
            admit_up_to(LARGEST_WALKED, "a walk of the permutations", n)?;
            return context.count_nodes(&PermutationTree { n }, vec![Board::empty(n)]).map(Some);
        }
        // Nothing is pruned, so a board with k empty rows has k children, all alike.
        Ok(Some((1..=u64::from(n)).fold(1, |nodes_of_child, k| 1 + k * nodes_of_child)))
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(11)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formula_for_the_nodes_agrees_with_a_walk_of_the_tree() {
        let context = Context::builder().threads(1).build().unwrap();
        for n in 0..=7 {
            let walked = context.count_nodes(&PermutationTree { n }, vec![Board::empty(n)]);
            assert_eq!(Permutations.nodes(&n, &context).unwrap(), Some(walked.unwrap()), "N = {n}");
        }
    }
}
