//! Counting the solutions of a puzzle, by whichever method promises to be quickest.
//!
//! An empty board goes to the fastest counter. For one with constraints there are two searches.
//! `frontier` is very quick for each node, but must go row by row. `backtrack` takes hundreds of
//! times as long for a node, but on a tight board its tree is smaller by more than that. So the
//! size of each tree is estimated first, and that of `frontier` from each side of the board.

use oorandom::Rand32;

use super::reduced::ReducedPuzzle;
use super::{Listing, Step, Wanted, backtrack};
use crate::queens::count::Symmetric;
use crate::queens::count::frontier::count_within;
use crate::queens::{self, MAX_COUNT_SIZE, Puzzle};
use crate::{Context, Error};

/// How many nodes of `frontier` take as long as one of `backtrack`.
const NODE_RATIO: f64 = 200.0;
/// An estimate follows this many random boards of each level of the tree.
const SAMPLE: usize = 256;

/// The number of solutions that a [`Listing`] would give, without listing them if possible.
pub(crate) fn count_solutions(
    puzzle: &Puzzle,
    wanted: Wanted,
    context: &Context,
) -> Result<u128, Error> {
    match wanted {
        Wanted { one_per_class: false, max: None } => count_all(puzzle, context),
        Wanted { one_per_class: true, max: None } if puzzle.is_unconstrained() => {
            let total = count_all(puzzle, context)?;
            let classes =
                Symmetric::count(puzzle.size(), context)?.fundamental(puzzle.size(), total);
            classes.ok_or_else(|| Error::Failed(format!("{total} solutions make no whole classes")))
        }
        _ => {
            let mut listing = Listing::new(puzzle, wanted, context)?;
            while !matches!(listing.step()?, Step::Exhausted) {}
            Ok(listing.found().into())
        }
    }
}

fn count_all(puzzle: &Puzzle, context: &Context) -> Result<u128, Error> {
    if puzzle.is_unconstrained() {
        return queens::count(puzzle.size(), context);
    }
    let Some(mut board) = backtrack::feasible_board(puzzle, context)? else { return Ok(0) };
    if puzzle.size() <= MAX_COUNT_SIZE
        && let Some(reduced) = ReducedPuzzle::new(puzzle)
        && let Some((nodes, allowed)) = orientations(&reduced)
            .map(|allowed| (estimate_frontier_nodes(&allowed), allowed))
            .min_by(|a, b| a.0.total_cmp(&b.0))
        && nodes < NODE_RATIO * backtrack::estimate_nodes(&mut board)
    {
        return count_within(&allowed, context);
    }
    backtrack::count(&board, context)
}

/// The board with each of its four sides on top, as a mask of the allowed squares for each row.
fn orientations(reduced: &ReducedPuzzle) -> impl Iterator<Item = Vec<u32>> {
    let mut rows = vec![0; reduced.puzzle.size() as usize];
    let mut columns = rows.clone();
    for square in reduced.free_squares().chain(reduced.puzzle.queens()) {
        rows[square.row as usize] |= 1 << square.column;
        columns[square.column as usize] |= 1 << square.row;
    }
    [rows, columns].into_iter().flat_map(|masks| [masks.iter().rev().copied().collect(), masks])
}

/// The size of the row-by-row tree. Each level is larger than the one above by the mean number of
/// children in a random sample of that one.
fn estimate_frontier_nodes(allowed: &[u32]) -> f64 {
    let mut random = Rand32::new(0);
    // A board is three masks: the squares of the next row that are attacked along a column, and
    // along each diagonal.
    let mut boards = vec![[0u32; 3]];
    let mut level_size = 1.0;
    let mut nodes = 0.0;
    for row in allowed {
        let mut children = Vec::new();
        for &[taken, left, right] in &boards {
            let safe = row & !(taken | left | right);
            let queens =
                (0..allowed.len()).map(|column| safe & 1 << column).filter(|&bit| bit != 0);
            children.extend(queens.map(|q| [taken | q, (left | q) << 1, (right | q) >> 1]));
        }
        level_size *= children.len() as f64 / boards.len().max(1) as f64;
        nodes += level_size;
        let draw = |_| children[random.rand_range(0..children.len() as u32) as usize];
        boards = if children.len() > SAMPLE { (0..SAMPLE).map(draw).collect() } else { children };
    }
    nodes
}
