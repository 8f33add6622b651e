//! `min-conflicts`: local search, which repairs a full board instead of building up a right one.
//!
//! The open rows always hold a permutation of the open columns, so only diagonals can conflict,
//! and a counter for each diagonal prices any move in constant time. Following Sosič and Gu, each
//! row first draws columns until it finds a safe one, which leaves a few dozen conflicts on a board
//! of any size. Then a queen in conflict trades columns with whichever other helps most.

use oorandom::Rand32;

use super::open::{Open, open_rows};
use super::{Answer, Effort, Resumable, Step, require_memory};
use crate::queens::{Completion, Puzzle, Square};
use crate::{Context, Error, Solver};

/// How many columns a row draws before it settles for a conflict.
const DRAWS: u32 = 128;
/// One repair in this many that finds no gain makes a random trade, to leave a local minimum.
const NOISE: u32 = 16;
/// The effort of pricing one move.
const MOVE_EFFORT: Effort = 8;
const BYTES_PER_ROW: u64 = 17;

pub(crate) struct MinConflicts;

pub(super) struct Repair<'a> {
    /// Its `columns` are permuted: the queen of `rows[i]` stands in `columns[i]`.
    open: Open<'a>,
    /// The queens on each diagonal. An excluded one counts as having a queen.
    loads: Vec<u8>,
    /// How many rows have drawn their first column.
    placed: usize,
    /// At least one queen of each conflict, and perhaps some that have none any more.
    suspects: Vec<usize>,
    random: Rand32,
}

impl<'a> Repair<'a> {
    /// `None` if the given queens already break a rule.
    pub(super) fn new(puzzle: &'a Puzzle, context: &Context) -> Result<Option<Self>, Error> {
        let size = puzzle.size();
        require_memory("min-conflicts", BYTES_PER_ROW * u64::from(size), context)?;
        let Some(open) = Open::new(puzzle) else { return Ok(None) };
        let mut loads = vec![0; 4 * size as usize];
        let given = puzzle.queens().flat_map(|queen| queen.diagonals(size));
        for diagonal in given.chain(puzzle.excluded()) {
            loads[diagonal.line(size) - 2 * size as usize] = 1;
        }
        let random = Rand32::new(puzzle.seed().unwrap_or(0));
        Ok(Some(Repair { open, loads, placed: 0, suspects: Vec::new(), random }))
    }

    /// The row of queen `i` in the column of queen `j`.
    #[inline]
    fn square(&self, i: usize, j: usize) -> Square {
        Square { row: self.open.rows[i], column: self.open.columns[j] }
    }

    #[inline]
    fn diagonals(&self, square: Square) -> [usize; 2] {
        let size = self.open.puzzle.size();
        square.diagonals(size).map(|diagonal| diagonal.line(size) - 2 * size as usize)
    }

    /// The conflicts that one more queen on `square` would have.
    #[inline]
    fn price(&self, square: Square) -> i32 {
        let [rising, falling] = self.diagonals(square).map(|line| i32::from(self.loads[line]));
        rising + falling + i32::from(self.open.puzzle.is_blocked(square))
    }

    #[inline]
    fn conflicts(&self, i: usize) -> i32 {
        self.price(self.square(i, i)) - 2
    }

    fn load(&mut self, i: usize, change: i8) {
        for line in self.diagonals(self.square(i, i)) {
            self.loads[line] = self.loads[line].wrapping_add_signed(change);
        }
    }

    fn draw(&mut self, from: usize, to: usize) -> usize {
        self.random.rand_range(from as u32..to as u32) as usize
    }

    /// Gives the next row a column. Returns how many it priced.
    fn place_next(&mut self) -> u64 {
        let (i, side) = (self.placed, self.open.rows.len());
        let (mut j, mut draws) = (self.draw(i, side), 1);
        while self.price(self.square(i, j)) > 0 {
            if draws == DRAWS {
                self.suspects.push(i);
                break;
            }
            (j, draws) = (self.draw(i, side), draws + 1);
        }
        self.open.columns.swap(i, j);
        self.load(i, 1);
        self.placed += 1;
        draws.into()
    }

    /// By how much the conflicts grow if queens `i` and `j` trade columns.
    #[inline]
    fn trade_price(&self, i: usize, j: usize) -> i32 {
        let (a, b) = (self.square(i, i), self.square(j, j));
        // Queens that share a diagonal share the other one after the trade.
        let mutual = i32::from(a.row.abs_diff(b.row) == a.column.abs_diff(b.column));
        let after = self.price(self.square(i, j)) + self.price(self.square(j, i)) + 2 * mutual;
        after - self.conflicts(i) - self.conflicts(j)
    }

    /// Trades the column of queen `i`. Returns how many moves it priced.
    fn repair(&mut self, i: usize) -> u64 {
        let side = self.open.rows.len();
        let start = self.draw(0, side);
        let (mut best_price, mut partner, mut priced) = (i32::MAX, i, 1);
        for j in (start..side).chain(0..start).filter(|&j| j != i) {
            priced += 1;
            let price = self.trade_price(i, j);
            if price < best_price {
                (best_price, partner) = (price, j);
                if price < 0 {
                    break;
                }
            }
        }
        if best_price >= 0 && self.random.rand_range(0..NOISE) == 0 {
            partner = self.draw(0, side);
        } else if best_price > 0 {
            partner = i;
        }
        if partner != i {
            [i, partner].into_iter().for_each(|queen| self.load(queen, -1));
            self.open.columns.swap(i, partner);
            [i, partner].into_iter().for_each(|queen| self.load(queen, 1));
            self.suspects.push(partner);
        }
        if best_price >= 0 {
            // Stuck: let the other queen of each conflict have a turn too.
            let mut suspects = std::mem::take(&mut self.suspects);
            suspects.clear();
            suspects.extend((0..side).filter(|&queen| self.conflicts(queen) > 0));
            self.suspects = suspects;
        }
        priced
    }
}

impl Resumable for Repair<'_> {
    fn step(&mut self, effort: &mut Effort) -> Step {
        let side = self.open.rows.len();
        while *effort > 0 {
            let priced = if self.placed < side {
                self.place_next()
            } else if self.suspects.is_empty() {
                return Step::Found(self.open.complete((0..side).map(|i| self.square(i, i))));
            } else {
                let drawn = self.draw(0, self.suspects.len());
                if self.conflicts(self.suspects[drawn]) > 0 {
                    self.repair(self.suspects[drawn])
                } else {
                    self.suspects.swap_remove(drawn);
                    1
                }
            };
            *effort = effort.saturating_sub(priced * MOVE_EFFORT);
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
        let Some(mut repair) = Repair::new(puzzle, context)? else { return Ok(Answer::Unknown) };
        // Linear for a huge board, and a few thousand repairs of each queen for a small one.
        let side = open_rows(puzzle) as u64;
        let moves = 200 * side + (2000 * side * side).min(200_000_000) + 1;
        repair.run(moves * MOVE_EFFORT, context)
    }
}
