//! The matching bound: a pigeonhole argument that refutes a board without search.
//!
//! Each open row needs a column of its own. Here three rows have only two columns between them, so
//! there is no solution:
//!
//! ```text
//! . . # #
//! . . # #
//! . . # #
//! . . . .
//! ```
//!
//! Backtracking and SAT solvers need exponential time to see this on a large board, as they try
//! every way to seat the rows. Bipartite matching sees it in polynomial time. Each row also needs
//! a rising and a falling diagonal of its own, so the test runs three times.

use std::collections::VecDeque;
use std::ops::Range;

use super::board::Board;
use crate::queens::Puzzle;
use crate::{Context, Error};

/// The board of `puzzle`; or `None` if its given queens or the matching bound rule out a solution.
pub(crate) fn feasible_board<'a>(
    puzzle: &'a Puzzle,
    context: &Context,
) -> Result<Option<Board<'a>>, Error> {
    let Some(board) = Board::new(puzzle, context)? else { return Ok(None) };
    for lines in board.crossing_lines() {
        if !matches_every_row(&board, lines, context)? {
            return Ok(None);
        }
    }
    Ok(Some(board))
}

/// Whether each open row can have one of `lines` to itself, crossing it on a free square.
///
/// The lines join one at a time. A breadth-first search goes from the new line to the rows that it
/// crosses, from a matched row to its line, and so on. If it reaches an unmatched row, each row on
/// that *augmenting path* takes the line that led to it, and one more row is matched.
fn matches_every_row(board: &Board, lines: Range<usize>, context: &Context) -> Result<bool, Error> {
    let rows = board.open_rows();
    let mut unmatched = rows;
    let mut line_of = vec![None; rows];
    // For a row that the search has seen, the row whose line reached it; `None` for the new line.
    let mut reached_from = vec![None; rows];
    // A bit for each row. It is kept after a failed search, as those rows still lead nowhere.
    let mut seen = vec![0u64; rows.div_ceil(64)];
    for new_line in lines.filter(|&line| board.bits(line).iter().any(|&word| word != 0)) {
        context.check()?;
        let mut queue = VecDeque::from([(new_line, None)]);
        'search: while let Some((line, from)) = queue.pop_front() {
            for (word, bits) in board.bits(line).iter().enumerate() {
                while bits & !seen[word] != 0 {
                    let bit = (bits & !seen[word]).trailing_zeros() as usize;
                    seen[word] |= 1 << bit;
                    let mut row = word * 64 + bit;
                    reached_from[row] = from;
                    if let Some(line) = line_of[row] {
                        queue.push_back((line, Some(row)));
                        continue;
                    }
                    // The row is unmatched: walk the path back.
                    while let Some(from) = reached_from[row] {
                        line_of[row] = line_of[from];
                        row = from;
                    }
                    line_of[row] = Some(new_line);
                    unmatched -= 1;
                    seen.fill(0);
                    break 'search;
                }
            }
        }
        if unmatched == 0 {
            break;
        }
    }
    Ok(unmatched == 0)
}
