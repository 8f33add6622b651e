//! Counting the solutions of a puzzle, by whichever search promises to be quicker.
//!
//! `frontier` takes a fraction of a nanosecond for a node, but must go row by row. `backtrack`
//! takes hundreds of times as long, but on a tight board its tree is smaller by more than that.
//! Both trees are sized by sampling, the first from each of the board's four sides.

use oorandom::Rand32;

use super::backtrack::{self, Board};
use super::open::Open;
use crate::queens::count::frontier::count_within;
use crate::queens::{self, MAX_COUNT_SIZE, Puzzle};
use crate::{Context, Error};

/// How many nodes of `frontier` take as long as one of `backtrack`.
const NODE_RATIO: f64 = 200.0;
/// The boards of each row that stand for all the others.
const SAMPLE: usize = 256;

pub(crate) fn count_completions(puzzle: &Puzzle, context: &Context) -> Result<u128, Error> {
    if puzzle.is_plain() {
        return queens::count(puzzle.size(), context);
    }
    let mut board = match Board::new(puzzle, context)? {
        Some(board) if backtrack::has_room(&board, context)? => board,
        _ => return Ok(0),
    };
    if puzzle.size() <= MAX_COUNT_SIZE
        && let Some(open) = Open::new(puzzle)
        && let Some((nodes, allowed)) = views(&open)
            .map(|allowed| (estimate_nodes(&allowed), allowed))
            .min_by(|a, b| a.0.total_cmp(&b.0))
        && nodes < NODE_RATIO * backtrack::estimate_nodes(&mut board)
    {
        return count_within(&allowed, context);
    }
    backtrack::count(&board, context)
}

/// The squares that may have a queen, a word for each row, with each side of the board on top.
fn views(open: &Open) -> impl Iterator<Item = Vec<u32>> {
    let size = open.puzzle.size() as usize;
    let (mut rows, mut columns) = (vec![0; size], vec![0; size]);
    let free = open.rows.iter().flat_map(|&row| open.free_in(row)).map(|(_, square)| square);
    for square in free.chain(open.puzzle.queens()) {
        rows[square.row as usize] |= 1 << square.column;
        columns[square.column as usize] |= 1 << square.row;
    }
    [rows, columns].into_iter().flat_map(|view| [view.iter().rev().copied().collect(), view])
}

/// The size of the row-by-row tree, from a random sample of each of its levels.
fn estimate_nodes(allowed: &[u32]) -> f64 {
    let mut random = Rand32::new(0);
    // A board is its taken columns and the squares attacked along each diagonal.
    let (mut boards, mut level, mut nodes) = (vec![[0u32; 3]], 1.0, 0.0);
    for row in allowed {
        let mut children = Vec::new();
        for &[taken, left, right] in &boards {
            let safe = row & !(taken | left | right);
            let queens =
                (0..allowed.len()).map(|column| safe & 1 << column).filter(|&bit| bit != 0);
            children.extend(queens.map(|q| [taken | q, (left | q) << 1, (right | q) >> 1]));
        }
        level *= children.len() as f64 / boards.len().max(1) as f64;
        nodes += level;
        let draw = |_| children[random.rand_range(0..children.len() as u32) as usize];
        boards = if children.len() > SAMPLE { (0..SAMPLE).map(draw).collect() } else { children };
    }
    nodes
}
