//! The pigeonhole argument, which takes backtracking and SAT solvers exponential time.
//!
//! Each open row needs a column of its own, and likewise a diagonal of each direction. If some
//! rows reach too few lines of one kind between them, there is no solution. That is bipartite
//! matching, by augmenting paths.

use std::collections::VecDeque;
use std::ops::Range;

use super::board::Board;
use crate::{Context, Error};

/// False only if there is no solution. `board` must have no queens of its own yet.
pub(in crate::queens::solve) fn has_room(board: &Board, context: &Context) -> Result<bool, Error> {
    for lines in board.crossing_lines() {
        if !matches_every_row(board, lines, context)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn matches_every_row(board: &Board, lines: Range<usize>, context: &Context) -> Result<bool, Error> {
    let side = board.side();
    let (mut unmatched, mut line_of) = (side, vec![None; side]);
    // For a row that the search has seen, the row whose line reached it; `None` for the new line.
    let mut reached_from = vec![None; side];
    // Kept after a failed search, as those rows still lead nowhere.
    let mut seen = vec![0u64; side.div_ceil(64)];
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
                    while let Some(from) = reached_from[row] {
                        (line_of[row], row) = (line_of[from], from);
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
