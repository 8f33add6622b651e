//! Checking a placement in linear time, and saying what is wrong with it.
//!
//! Each queen marks her row, her column and her two diagonals in one bit set. A queen who finds one
//! of them marked is attacked, or stands on a diagonal that the puzzle excludes.

use std::collections::HashSet;
use std::fmt;

use fixedbitset::FixedBitSet;

use super::square::line_count;
use super::{Placement, Puzzle, Square};

/// Why queens are no solution. Its text names the squares or the row at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    kind: Kind,
    size: u32,
    /// The number by which the text calls the first row and column.
    base: u32,
}

/// The rule that is broken, with the queens or the row that break it.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Kind {
    OffBoard(Square),
    Attack(Square, Square),
    Blocked(Square),
    Excluded(Square),
    EmptyRow(u32),
    GivenMissing(Square),
}

/// Checks that `placement` solves `puzzle`.
///
/// # Errors
/// The first fault, from the top of the board.
pub fn verify(puzzle: &Puzzle, placement: &Placement) -> Result<(), Fault> {
    // A placement has one queen in each of its rows. Leaving them out saves a sixth of the memory.
    mark_lines::<false>(puzzle, placement.squares())?;
    if placement.size() < puzzle.size() {
        return Err(Fault::new(puzzle, Kind::EmptyRow(placement.size())));
    }
    require_givens(puzzle, placement.squares())
}

/// As [`verify`], for queens that may leave out or share a row.
pub(crate) fn verify_squares(
    puzzle: &Puzzle,
    queens: impl Iterator<Item = Square> + Clone,
) -> Result<(), Fault> {
    let taken = taken_lines(puzzle, queens.clone())?;
    if let Some(row) = (0..puzzle.size()).find(|&row| !taken.contains(row as usize)) {
        return Err(Fault::new(puzzle, Kind::EmptyRow(row)));
    }
    require_givens(puzzle, queens)
}

/// Checks that each given queen is among `queens`.
fn require_givens(puzzle: &Puzzle, queens: impl Iterator<Item = Square>) -> Result<(), Fault> {
    if puzzle.queens().len() > 0 {
        let kept: HashSet<_> = queens.filter(|&queen| puzzle.is_given(queen)).collect();
        if let Some(given) = puzzle.queens().find(|given| !kept.contains(given)) {
            return Err(Fault::new(puzzle, Kind::GivenMissing(given)));
        }
    }
    Ok(())
}

/// Checks that the given queens break no rule among themselves.
pub(crate) fn verify_givens(puzzle: &Puzzle) -> Result<(), Fault> {
    // Most huge boards have none, and are spared the bit set.
    if puzzle.queens().len() > 0 {
        taken_lines(puzzle, puzzle.queens())?;
    }
    Ok(())
}

/// The lines that `queens` stand on or `puzzle` excludes, if no queen breaks a rule.
pub(super) fn taken_lines(
    puzzle: &Puzzle,
    queens: impl Iterator<Item = Square> + Clone,
) -> Result<FixedBitSet, Fault> {
    mark_lines::<true>(puzzle, queens)
}

/// As [`taken_lines`]. Without `ROWS`, the set has no bits for them, and begins at the columns.
fn mark_lines<const ROWS: bool>(
    puzzle: &Puzzle,
    queens: impl Iterator<Item = Square> + Clone,
) -> Result<FixedBitSet, Fault> {
    let size = puzzle.size();
    let first = if ROWS { 0 } else { size as usize };
    let mut taken = FixedBitSet::with_capacity(line_count(size) - first);
    taken.extend(puzzle.excluded_diagonals().map(|diagonal| diagonal.line(size) - first));
    for (earlier, queen) in queens.clone().enumerate() {
        if !queen.is_on(size) {
            return Err(Fault::new(puzzle, Kind::OffBoard(queen)));
        }
        if puzzle.is_blocked(queen) {
            return Err(Fault::new(puzzle, Kind::Blocked(queen)));
        }
        let lines = &queen.lines(size)[usize::from(!ROWS)..];
        // `put` marks a line, and says whether it was marked before.
        if let Some(&line) = lines.iter().find(|&&line| taken.put(line - first)) {
            let other = queens.take(earlier).find(|other| other.lines(size).contains(&line));
            let kind = other.map_or(Kind::Excluded(queen), |other| Kind::Attack(other, queen));
            return Err(Fault::new(puzzle, kind));
        }
    }
    Ok(taken)
}

impl Fault {
    fn new(puzzle: &Puzzle, kind: Kind) -> Fault {
        Fault { kind, size: puzzle.size(), base: 1 }
    }

    /// Makes the text number rows and columns from `base`, as the user's file does.
    pub(crate) fn counting_from(self, base: u32) -> Fault {
        Fault { base, ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size;
        // Wrapping, since a list that counts from 1 has its column 0 at `u32::MAX`.
        let number = |index: u32| index.wrapping_add(self.base);
        let place = |square: Square| {
            format!("row {}, column {}", number(square.row), number(square.column))
        };
        let name = |square: Square| format!("{} ({})", square.algebraic(size), place(square));
        match self.kind {
            Kind::OffBoard(queen) => {
                write!(f, "the queen in {} is off the {size} by {size} board", place(queen))
            }
            Kind::Attack(a, b) if a == b => write!(f, "two queens stand on {}", name(a)),
            Kind::Attack(a, b) => {
                let line = match (a.row == b.row, a.column == b.column) {
                    (true, _) => "row",
                    (_, true) => "column",
                    _ => "diagonal",
                };
                write!(f, "the queens on {} and {} attack each other on a {line}", name(a), name(b))
            }
            Kind::Blocked(queen) => {
                write!(f, "the queen on {} is on a blocked square", name(queen))
            }
            Kind::Excluded(queen) => {
                write!(f, "the queen on {} is on an excluded diagonal", name(queen))
            }
            Kind::EmptyRow(row) => {
                write!(f, "row {} (rank {}) has no queen", number(row), size - row)
            }
            Kind::GivenMissing(given) => write!(f, "the given queen on {} is missing", name(given)),
        }?;
        if self.base == 0 { f.write_str(", counting rows and columns from 0") } else { Ok(()) }
    }
}

impl std::error::Error for Fault {}
