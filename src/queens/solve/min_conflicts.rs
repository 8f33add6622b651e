//! `min-conflicts`: local search, which repairs a full board instead of building up a right one.
//!
//! The open rows always hold a permutation of the open columns, so two queens can only *conflict*
//! on a diagonal. A count of the queens on each diagonal gives the cost of a move in constant time.
//!
//! Following Sosič and Gu, each row first draws random columns until it finds a safe one. That
//! leaves a few dozen conflicts on a board of any size. Then a queen in conflict swaps columns with
//! another, until no conflict is left. Here the two middle queens conflict, and swapping the
//! columns of the last two rows solves the board:
//!
//! ```text
//! . Q . .      . Q . .
//! . . . Q      . . . Q
//! . . Q .  ->  Q . . .
//! Q . . .      . . Q .
//! ```
//!
//! The search cannot prove that there is no solution, so after a bounded effort it gives up.

use oorandom::Rand32;

use super::Answer;
use super::reduced::{ReducedPuzzle, require_memory};
use super::resumable::{Effort, Resumable, Step};
use crate::queens::{Completion, Puzzle, Square};
use crate::{Context, Error, Solver};

/// How many columns a row draws before it settles for a conflict.
const DRAWS: u32 = 128;
/// One repair in this many that finds no gain makes a random swap, to leave a local minimum.
const NOISE: u32 = 16;
/// The effort of evaluating one move.
const MOVE_EFFORT: Effort = 8;
/// A `u32` each in the open rows, the open columns and the solution; four diagonal counters; and six
/// bits of the set of taken lines.
const BYTES_PER_ROW: u64 = 17;

/// The search gives up after this many moves for each open row, which suffices on a huge board.
const MOVES_PER_ROW: u64 = 200;
/// A small board has more local minima, so it also gets about this many repairs of each queen.
const REPAIRS_PER_ROW: u64 = 2000;
/// The most moves that those repairs may add.
const MAX_EXTRA_MOVES: u64 = 200_000_000;

/// The solver `min-conflicts`.
pub(crate) struct MinConflicts;

/// A board under repair. Queen `i` is the queen of the open row with that index.
pub(super) struct LocalSearch<'a> {
    /// Its `columns` are permuted: queen `i` stands in `rows[i]` and `columns[i]`.
    reduced: ReducedPuzzle<'a>,
    /// How many queens each diagonal has. An excluded one counts as having a queen.
    counts: Vec<u8>,
    /// How many rows have drawn their first column.
    placed: usize,
    /// At least one queen of each conflict, and perhaps some that have none any more.
    suspects: Vec<usize>,
    random: Rand32,
}

impl<'a> LocalSearch<'a> {
    /// `None` if the given queens already break a rule.
    pub(super) fn new(puzzle: &'a Puzzle, context: &Context) -> Result<Option<Self>, Error> {
        let size = puzzle.size();
        require_memory("min-conflicts", BYTES_PER_ROW * u64::from(size), context)?;
        let Some(reduced) = ReducedPuzzle::new(puzzle) else { return Ok(None) };
        let mut counts = vec![0; 4 * size as usize];
        let given = puzzle.queens().flat_map(|queen| queen.diagonals(size));
        for diagonal in given.chain(puzzle.excluded_diagonals()) {
            counts[diagonal.line(size) - 2 * size as usize] = 1;
        }
        let random = Rand32::new(puzzle.seed().unwrap_or(0));
        Ok(Some(LocalSearch { reduced, counts, placed: 0, suspects: Vec::new(), random }))
    }

    /// The row of queen `i` in the column of queen `j`.
    #[inline]
    fn square(&self, i: usize, j: usize) -> Square {
        Square { row: self.reduced.rows[i], column: self.reduced.columns[j] }
    }

    /// The indices in `counts` of the two diagonals through `square`.
    #[inline]
    fn diagonals(&self, square: Square) -> [usize; 2] {
        let size = self.reduced.puzzle.size();
        square.diagonals(size).map(|diagonal| diagonal.line(size) - 2 * size as usize)
    }

    /// The conflicts that one more queen on `square` would have. A blocked square is one too.
    #[inline]
    fn cost(&self, square: Square) -> i32 {
        let [rising, falling] = self.diagonals(square).map(|line| i32::from(self.counts[line]));
        rising + falling + i32::from(self.reduced.puzzle.is_blocked(square))
    }

    /// The conflicts of queen `i`, who is herself counted on both her diagonals.
    #[inline]
    fn conflicts(&self, i: usize) -> i32 {
        self.cost(self.square(i, i)) - 2
    }

    /// Adds `change` to the counts of the diagonals of queen `i`.
    fn add_to_counts(&mut self, i: usize, change: i8) {
        for line in self.diagonals(self.square(i, i)) {
            self.counts[line] = self.counts[line].wrapping_add_signed(change);
        }
    }

    /// A random number in `from..to`.
    fn draw(&mut self, from: usize, to: usize) -> usize {
        self.random.rand_range(from as u32..to as u32) as usize
    }

    /// Gives the next row one of the columns that are left. Returns how many it evaluated.
    fn place_next(&mut self) -> u64 {
        let i = self.placed;
        let rows = self.reduced.rows.len();
        let mut j = self.draw(i, rows);
        let mut draws = 1;
        while self.cost(self.square(i, j)) > 0 {
            if draws == DRAWS {
                self.suspects.push(i);
                break;
            }
            j = self.draw(i, rows);
            draws += 1;
        }
        self.reduced.columns.swap(i, j);
        self.add_to_counts(i, 1);
        self.placed += 1;
        draws.into()
    }

    /// By how much the conflicts grow if queens `i` and `j` swap columns.
    #[inline]
    fn swap_cost(&self, i: usize, j: usize) -> i32 {
        let (a, b) = (self.square(i, i), self.square(j, j));
        // Queens that share a diagonal share the other one after the swap.
        let mutual = i32::from(a.row.abs_diff(b.row) == a.column.abs_diff(b.column));
        let after = self.cost(self.square(i, j)) + self.cost(self.square(j, i)) + 2 * mutual;
        after - self.conflicts(i) - self.conflicts(j)
    }

    /// Swaps the columns of queen `i` and the first partner with whom that lessens the conflicts.
    /// Failing that, it takes a swap that changes nothing, or at times a random one. Returns how
    /// many moves it evaluated.
    fn repair(&mut self, i: usize) -> u64 {
        let rows = self.reduced.rows.len();
        let start = self.draw(0, rows);
        let mut best_cost = i32::MAX;
        let mut partner = i;
        let mut evaluated = 1;
        for j in (start..rows).chain(0..start).filter(|&j| j != i) {
            evaluated += 1;
            let cost = self.swap_cost(i, j);
            if cost < best_cost {
                (best_cost, partner) = (cost, j);
                if cost < 0 {
                    break;
                }
            }
        }
        if best_cost >= 0 && self.random.rand_range(0..NOISE) == 0 {
            partner = self.draw(0, rows);
        } else if best_cost > 0 {
            partner = i;
        }
        if partner != i {
            self.add_to_counts(i, -1);
            self.add_to_counts(partner, -1);
            self.reduced.columns.swap(i, partner);
            self.add_to_counts(i, 1);
            self.add_to_counts(partner, 1);
            self.suspects.push(partner);
        }
        if best_cost >= 0 {
            // No gain: let the other queen of each conflict have a turn too.
            let mut suspects = std::mem::take(&mut self.suspects);
            suspects.clear();
            suspects.extend((0..rows).filter(|&queen| self.conflicts(queen) > 0));
            self.suspects = suspects;
        }
        evaluated
    }
}

impl Resumable for LocalSearch<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        let rows = self.reduced.rows.len();
        while *effort > 0 {
            let evaluated = if self.placed < rows {
                self.place_next()
            } else if self.suspects.is_empty() {
                return Step::Found(self.reduced.complete((0..rows).map(|i| self.square(i, i))));
            } else {
                let drawn = self.draw(0, self.suspects.len());
                if self.conflicts(self.suspects[drawn]) > 0 {
                    self.repair(self.suspects[drawn])
                } else {
                    self.suspects.swap_remove(drawn);
                    1
                }
            };
            *effort = effort.saturating_sub(evaluated * MOVE_EFFORT);
        }
        Step::Paused
    }
}

impl Solver<Completion> for MinConflicts {
    fn name(&self) -> &str {
        "min-conflicts"
    }

    fn description(&self) -> &str {
        "Local search in linear memory; finds a solution or gives up"
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        let Some(mut search) = LocalSearch::new(puzzle, context)? else {
            return Ok(Answer::Unknown);
        };
        let rows = puzzle.open_rows() as u64;
        // The last move is for a board with no open row, which takes one to be found solved.
        let moves = MOVES_PER_ROW * rows + MAX_EXTRA_MOVES.min(REPAIRS_PER_ROW * rows * rows) + 1;
        search.run(moves * MOVE_EFFORT, context)
    }
}
