//! Random puzzles near the point where solutions run out, which is where they are hardest.
//! The densities are fitted so that about half of the boards of any size can be completed.

use oorandom::Rand32;

use super::bits::Bits;
use super::square::line_count;
use super::{Puzzle, Square};
use crate::Error;

/// Generating takes time that grows with the square of this.
const MAX_SIZE: u32 = 5000;

#[derive(Clone, Copy)]
pub(super) enum Family {
    /// Squares blocked at random.
    Blocked,
    /// Queens given at random, of which none attacks another.
    Given,
}

pub(super) fn admit(size: u32) -> Result<(), Error> {
    (1..=MAX_SIZE).contains(&size).then_some(()).ok_or_else(|| {
        Error::Input(format!("generated boards have sizes from 1 to {MAX_SIZE}, not {size}"))
    })
}

impl Family {
    pub(super) const ALL: [Family; 2] = [Family::Blocked, Family::Given];

    pub(super) fn name(self) -> &'static str {
        match self {
            Family::Blocked => "blocked",
            Family::Given => "given",
        }
    }

    pub(super) fn generate(self, size: u32, seed: u64) -> Result<Puzzle, Error> {
        let (mut puzzle, mut random) = (Puzzle::new(size)?, Rand32::new_inc(seed, size.into()));
        match self {
            Family::Blocked => block(&mut puzzle, &mut random)?,
            Family::Given => give_queens(&mut puzzle, &mut random)?,
        }
        puzzle.set_seed(seed);
        Ok(puzzle)
    }
}

/// Q(n) grows like (n/7)^n, so solutions run out when a row keeps about 7 squares.
fn block(puzzle: &mut Puzzle, random: &mut Rand32) -> Result<(), Error> {
    let size = puzzle.size();
    let tenths_kept = 76 * size / (size + 3);
    for square in (0..size).flat_map(|row| (0..size).map(move |column| Square { row, column })) {
        if random.rand_range(0..10 * size) >= tenths_kept {
            puzzle.block(square)?;
        }
    }
    Ok(())
}

/// Adds queens until the open rows have few free squares left, on average.
fn give_queens(puzzle: &mut Puzzle, random: &mut Rand32) -> Result<(), Error> {
    let size = puzzle.size();
    let tenths_kept = (55 * size / (size + 3)) as usize;
    let mut taken = Bits::new(line_count(size));
    let is_free =
        |taken: &Bits, square: Square| !square.lines(size).iter().any(|&line| taken.contains(line));
    let mut free = (size * size) as usize;
    while 10 * free > tenths_kept * (size as usize - puzzle.queens().len()) {
        let queen = Square::new(random.rand_range(0..size), random.rand_range(0..size));
        if !is_free(&taken, queen) {
            continue;
        }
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
        queen.lines(size).into_iter().for_each(|line| _ = taken.insert(line));
        puzzle.add_queen(queen)?;
    }
    Ok(())
}
