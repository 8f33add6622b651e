//! Checking a stream of boards: each must be a solution, and no two the same.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::path::Path;

use super::board::{Content, Hints, Purpose, SizedBoard};
use super::error::ParseError;
use super::read::Reader;
use crate::queens::verify::verify_squares;
use crate::queens::{Puzzle, Square};

/// What is wrong with the board that begins on `line`.
pub(crate) enum Problem {
    Invalid {
        line: u64,
        reason: String,
    },
    /// If the notation differs, one solution may only be shown in two ways.
    Duplicate {
        line: u64,
        first_line: u64,
        is_other_notation: bool,
    },
}

/// How many boards of a stream were right, invalid, or right but seen before.
#[derive(Default)]
pub(crate) struct Totals {
    pub(crate) right: u64,
    pub(crate) invalid: u64,
    pub(crate) duplicates: u64,
    /// The least and the greatest size of a right board, once there is one.
    pub(crate) smallest: u32,
    pub(crate) largest: u32,
    /// Whether a board was a list of numbers, so that a base mattered.
    pub(crate) has_base: bool,
    /// What to tell the user of the prose that was skipped.
    pub(crate) note: Option<String>,
}

/// Checks each board in a file, or on standard input for `-`, and passes each problem to `report`.
/// Only a fingerprint of each board is kept, to find duplicates.
///
/// Every board must solve `puzzle`, if there is one. The check ends early if `report` says so.
pub(crate) fn verify_stream(
    path: &Path,
    puzzle: Option<&Puzzle>,
    hints: Hints,
    mut report: impl FnMut(Problem) -> ControlFlow<()>,
) -> Result<Totals, ParseError> {
    let mut reader = Reader::open(path, Purpose::Solutions, hints)?;
    let mut totals = Totals { smallest: u32::MAX, ..Totals::default() };
    let mut first_lines = HashMap::new();
    while let Some(board) = reader.next()? {
        let line = board.place.line;
        let is_list = matches!(board.content, Content::Listed(_));
        totals.has_base |= board.content.has_base();
        let required_size = puzzle.map(Puzzle::size).or(board.stated_size);
        let problem = match check(board.content, required_size, puzzle, hints.base) {
            Err(reason) => {
                totals.invalid += 1;
                Problem::Invalid { line, reason }
            }
            Ok(Solution { size, fingerprint }) => match first_lines.entry(fingerprint) {
                Entry::Occupied(first) => {
                    totals.duplicates += 1;
                    let &(first_line, was_list) = first.get();
                    Problem::Duplicate { line, first_line, is_other_notation: was_list != is_list }
                }
                Entry::Vacant(entry) => {
                    entry.insert((line, is_list));
                    totals.right += 1;
                    totals.smallest = totals.smallest.min(size);
                    totals.largest = totals.largest.max(size);
                    continue;
                }
            },
        };
        if report(problem).is_break() {
            break;
        }
    }
    Ok(Totals { note: reader.items.prose.note(), ..totals })
}

/// What is kept of a board that was found right.
struct Solution {
    size: u32,
    /// The sum of a hash of each queen, and so the same in any notation and order.
    fingerprint: u128,
}

/// Checks `board` as a solution, of `puzzle` if there is one. The error says what is wrong.
fn check(
    board: Content,
    required_size: Option<u32>,
    puzzle: Option<&Puzzle>,
    base: Option<u32>,
) -> Result<Solution, String> {
    match board {
        Content::Listed(list) => {
            let size = required_size.unwrap_or_else(|| list.min_size(base).max(list.len() as u32));
            let empty = Puzzle::new(size).map_err(|error| error.to_string())?;
            // A list whose base is not evident is no solution in either base.
            let base = list.base(base, size).unwrap_or(1);
            list.check_names(size)?;
            check_queens(puzzle.unwrap_or(&empty), list.queens(size, base), base)
        }
        Content::Sized(board) => {
            let SizedBoard { mut constraints, queens, diagonals, base, .. } = *board;
            let size = constraints.size();
            if let Some(other) = required_size.filter(|&required| required != size) {
                return Err(format!("the board is {size} by {size}, not {other} by {other}"));
            }
            for diagonal in diagonals.into_iter().flatten() {
                constraints.exclude(diagonal).map_err(|error| error.to_string())?;
            }
            // The board must keep its own constraints, as well as the puzzle's.
            let solution = check_queens(&constraints, queens.iter().copied(), base)?;
            puzzle.map_or(Ok(solution), |puzzle| check_queens(puzzle, queens.iter().copied(), base))
        }
    }
}

fn check_queens(
    puzzle: &Puzzle,
    queens: impl Iterator<Item = Square> + Clone,
    base: u32,
) -> Result<Solution, String> {
    verify_squares(puzzle, queens.clone())
        .map_err(|fault| fault.counting_from(base).to_string())?;
    Ok(Solution { size: puzzle.size(), fingerprint: queens.map(hash).fold(0, u128::wrapping_add) })
}

/// 128 bits that look random. Multiplying mixes low bits into high ones, and the shift mixes back.
fn hash(square: Square) -> u128 {
    /// An odd number near 2^128 divided by the golden ratio.
    const MULTIPLIER: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    // Bit 64 keeps the top left square from hashing to 0.
    let mut bits = u128::from(square.row) << 32 | u128::from(square.column) | 1 << 64;
    for _ in 0..3 {
        bits = bits.wrapping_mul(MULTIPLIER);
        bits ^= bits >> 67;
    }
    bits
}
