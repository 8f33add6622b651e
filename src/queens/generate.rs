//! Random puzzles near the point where solutions run out, which is where they are hardest.
//! The densities are fitted so that about half of the boards of any size can be completed.

use oorandom::Rand32;

use super::square::line_count;
use super::{Puzzle, Square};
use crate::Error;

/// Generating takes time that grows with the square of this.
const MAX_SIZE: u32 = 5000;

/// The free squares that a row keeps on a large board, in tenths. Q(n) grows like (n/7)^n, so
/// solutions run out when a row keeps about 7 squares.
const BLOCKED_TENTHS: u32 = 76;
/// The same for an open row among given queens.
const GIVEN_TENTHS: u32 = 55;

/// A kind of random puzzle.
#[derive(Clone, Copy)]
pub(super) enum Family {
    /// Squares blocked at random.
    Blocked,
    /// Queens given at random, of which none attacks another.
    Given,
}

/// Refuses a size that cannot be generated.
pub(super) fn admit(size: u32) -> Result<(), Error> {
    match size {
        1..=MAX_SIZE => Ok(()),
        _ => Err(Error::Input(format!(
            "generated boards have sizes from 1 to {MAX_SIZE}, not {size}"
        ))),
    }
}

impl Family {
    pub(super) const ALL: [Family; 2] = [Family::Blocked, Family::Given];

    /// The start of its cases' names.
    pub(super) fn name(self) -> &'static str {
        match self {
            Family::Blocked => "blocked",
            Family::Given => "given",
        }
    }

    /// The puzzle of this size and seed. Stored results name it, so it must never change.
    pub(super) fn generate(self, size: u32, seed: u64) -> Result<Puzzle, Error> {
        let mut puzzle = Puzzle::new(size)?;
        let mut random = Rand32::new_inc(seed, size.into());
        match self {
            Family::Blocked => block(&mut puzzle, &mut random),
            Family::Given => give_queens(&mut puzzle, &mut random)?,
        }
        puzzle.set_seed(seed);
        Ok(puzzle)
    }
}

/// The tenths of a square that a row keeps. A small board keeps fewer than a `large` one.
fn tenths_kept(large: u32, size: u32) -> u32 {
    large * size / (size + 3)
}

/// Blocks each square with the same probability.
fn block(puzzle: &mut Puzzle, random: &mut Rand32) {
    let size = puzzle.size();
    let tenths = tenths_kept(BLOCKED_TENTHS, size);
    let mut kept = Vec::new();
    for row in 0..size {
        for column in 0..size {
            if random.rand_range(0..10 * size) < tenths {
                kept.push(Square { row, column });
            }
        }
    }
    puzzle.block_all_but(&kept);
}

/// Adds queens until the open rows have few free squares left, on average.
fn give_queens(puzzle: &mut Puzzle, random: &mut Rand32) -> Result<(), Error> {
    let size = puzzle.size();
    let mut board = FreeSquares::new(size);
    while 10 * board.count > tenths_kept(GIVEN_TENTHS, size) as usize * puzzle.open_rows() {
        let queen = Square::new(random.rand_range(0..size), random.rand_range(0..size));
        if board.is_free(queen) {
            board.add_queen(queen);
            puzzle.add_queen(queen)?;
        }
    }
    Ok(())
}

/// The squares of a board that no queen attacks.
struct FreeSquares {
    size: u32,
    count: usize,
    /// Whether each line has no queen, numbered as in [`Square::lines`].
    is_open: Vec<bool>,
    open_rows: Vec<u32>,
    open_columns: Vec<u32>,
}

impl FreeSquares {
    fn new(size: u32) -> FreeSquares {
        FreeSquares {
            size,
            count: (size * size) as usize,
            is_open: vec![true; line_count(size)],
            open_rows: (0..size).collect(),
            open_columns: (0..size).collect(),
        }
    }

    fn is_free(&self, square: Square) -> bool {
        let [row, column, rising, falling] = square.lines(self.size);
        // Not `&&`, whose branches the CPU could not predict.
        self.is_open[row] & self.is_open[column] & self.is_open[rising] & self.is_open[falling]
    }

    /// Takes away her own square, which must be free, and those that she attacks.
    fn add_queen(&mut self, queen: Square) {
        self.open_rows.retain(|&row| row != queen.row);
        self.open_columns.retain(|&column| column != queen.column);
        let mut attacked = 0;
        for &column in &self.open_columns {
            attacked += usize::from(self.is_free(Square::new(queen.row, column)));
        }
        for &row in &self.open_rows {
            // A column that wraps round is off the board.
            let distance = row.abs_diff(queen.row);
            for column in
                [queen.column.wrapping_sub(distance), queen.column, queen.column + distance]
            {
                attacked += usize::from(column < self.size && self.is_free(Square { row, column }));
            }
        }
        self.count -= 1 + attacked;
        for line in queen.lines(self.size) {
            self.is_open[line] = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_of_free_squares_is_exact() {
        for size in [1, 2, 7, 40] {
            let squares = || (0..size * size).map(|index| Square::new(index / size, index % size));
            let mut board = FreeSquares::new(size);
            let mut random = Rand32::new(1);
            while board.count > 0 {
                let chosen = random.rand_range(0..board.count as u32) as usize;
                board.add_queen(squares().filter(|&it| board.is_free(it)).nth(chosen).unwrap());
                assert_eq!(board.count, squares().filter(|&it| board.is_free(it)).count());
            }
        }
    }
}
