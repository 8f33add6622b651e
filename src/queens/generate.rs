//! Random puzzles near the point where solutions run out, which is where they are hardest.
//! The densities are fitted so that about half of the boards of any size can be completed.

use fixedbitset::FixedBitSet;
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
            Family::Blocked => block(&mut puzzle, &mut random)?,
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
fn block(puzzle: &mut Puzzle, random: &mut Rand32) -> Result<(), Error> {
    let size = puzzle.size();
    for square in (0..size).flat_map(|row| (0..size).map(move |column| Square { row, column })) {
        if random.rand_range(0..10 * size) >= tenths_kept(BLOCKED_TENTHS, size) {
            puzzle.block(square)?;
        }
    }
    Ok(())
}

/// Adds queens until the open rows have few free squares left, on average.
fn give_queens(puzzle: &mut Puzzle, random: &mut Rand32) -> Result<(), Error> {
    let size = puzzle.size();
    let mut taken = FixedBitSet::with_capacity(line_count(size));
    let is_free = |taken: &FixedBitSet, square: Square| {
        !square.lines(size).iter().any(|&line| taken.contains(line))
    };
    let mut free = (size * size) as usize;
    while 10 * free > tenths_kept(GIVEN_TENTHS, size) as usize * puzzle.open_rows() {
        let queen = Square::new(random.rand_range(0..size), random.rand_range(0..size));
        if !is_free(&taken, queen) {
            continue;
        }
        // Each square of her four lines. A column that wraps round is off the board.
        let attacked = (0..size).flat_map(|index| {
            let rising = (queen.column + queen.row).wrapping_sub(index);
            let falling = (queen.column + index).wrapping_sub(queen.row);
            let in_row = Square::new(queen.row, index);
            [queen.column, rising, falling]
                .map(|column| Square::new(index, column))
                .into_iter()
                .chain([in_row])
        });
        free -=
            1 + attacked.filter(|&at| at != queen && at.is_on(size) && is_free(&taken, at)).count();
        taken.extend(queen.lines(size));
        puzzle.add_queen(queen)?;
    }
    Ok(())
}
