//! `symmetry`: bitboards that find each solution in only one of its eight orientations.
//!
//! Every edge of the board holds one queen, at some distance from its nearer corner. Turning and
//! mirroring a solution can bring any edge to the top, with its queen in the left half. So keep
//! only the boards whose top queen is in the left half and is the farthest of the four:
//!
//! ```text
//! + Q . . . + +     The top queen is 1 from its corner, so the other
//! +           +     edges may have theirs only on a `+`. That closes
//! .           .     the side columns in the middle rows, and about a
//! .           .     fifth of `bitboard`'s tree is left.
//! +           +
//! + + . . . + +
//! ```
//!
//! If `t` edges tie for farthest, `t` of a solution's eight images are kept, and each counts `8 / t`.

use super::POLL_ROWS;
use super::bitboard::{Masks, squares};
use crate::queens::Queens;
use crate::runtime::tree::{self, Tree};
use crate::{Context, Error, Scheduler, Solver};

/// Weights are in thirds, so that `8 / t` is whole.
const THIRDS: u64 = 3;
/// A solution's weight, by how many of its eight images are kept.
const WEIGHTS: [u64; 5] = [0, 8 * THIRDS, 4 * THIRDS, 8, 2 * THIRDS];

pub(crate) struct Symmetry;

/// What the top queen leaves of one row.
#[derive(Clone, Copy)]
struct Row {
    allowed: u32,
    /// The edge squares that are as far from a corner as the top queen.
    tying: u32,
}

#[derive(Clone, Copy)]
struct Board {
    masks: Masks,
    /// The top queen's column.
    top: usize,
    ties: usize,
}

struct Search {
    n: u32,
    /// The rows from the top down, for each column of the top queen.
    rows: Vec<Vec<Row>>,
}

impl Search {
    fn new(n: u32) -> Search {
        let rows = (0..n.div_ceil(2)).map(|top| (0..n).map(|row| Row::new(n, top, row)).collect());
        Search { n, rows: rows.collect() }
    }

    fn roots(&self) -> Vec<Board> {
        (0..self.rows.len())
            .map(|top| Board { masks: Masks::empty(self.n), top, ties: 0 })
            .collect()
    }

    fn rows_left(&self, board: &Board) -> &[Row] {
        &self.rows[board.top][(self.n - board.masks.rows_left()) as usize..]
    }
}

impl Row {
    fn new(n: u32, top: u32, row: u32) -> Row {
        let last = n - 1;
        let from_corner = |line: u32| line.min(last - line);
        let (sides, as_far) = (1 | 1 << last, 1 << top | 1 << (last - top));
        if row == 0 {
            Row { allowed: 1 << top, tying: as_far }
        } else if row == last {
            let near = (0..n).filter(|&column| from_corner(column) <= top);
            Row { allowed: near.map(|column| 1 << column).sum(), tying: as_far }
        } else {
            let allowed = if from_corner(row) > top { !sides } else { !0 };
            Row { allowed, tying: if from_corner(row) == top { sides } else { 0 } }
        }
    }

    #[inline(always)]
    fn ties(self, queen: u32) -> usize {
        usize::from(self.tying & queen != 0)
    }
}

impl Tree for Search {
    type Node = Board;

    fn default_cutoff(&self) -> u32 {
        super::row_cutoff(self.n)
    }

    fn split(&self, board: &Board, spawn: &mut dyn FnMut(Board)) {
        let Some(row) = self.rows_left(board).first() else { return };
        for queen in squares(board.masks.safe() & row.allowed) {
            spawn(Board {
                masks: board.masks.place(queen),
                ties: board.ties + row.ties(queen),
                ..*board
            });
        }
    }

    fn is_small(&self, board: &Board) -> bool {
        board.masks.rows_left() < POLL_ROWS
    }

    fn count(&self, board: Board) -> u64 {
        let Masks { open, left, right } = board.masks;
        let weight = weigh(self.rows_left(&board), open, left, right, board.ties);
        // A top queen on the middle column stays there in the mirror, so both images were kept.
        if 2 * board.top as u32 + 1 == self.n { weight / 2 } else { weight }
    }
}

/// The weights of all completions. The masks are separate arguments so that they stay in registers.
fn weigh(rows: &[Row], open: u32, left: u32, right: u32, ties: usize) -> u64 {
    let Some((row, below)) = rows.split_first() else { return WEIGHTS[ties] };
    let board = Masks { open, left, right };
    let mut weight = 0;
    for queen in squares(board.safe() & row.allowed) {
        let next = board.place(queen);
        weight += weigh(below, next.open, next.left, next.right, ties + row.ties(queen));
    }
    weight
}

impl Solver<Queens> for Symmetry {
    fn name(&self) -> &str {
        "symmetry"
    }

    fn description(&self) -> &str {
        "Bitboards, with the eight-fold symmetry of the board"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        if n < 2 {
            // These boards have no four distinct edges.
            return super::Bitboard.solve(&n, context);
        }
        let search = Search::new(n);
        Ok(tree::count(&search, search.roots(), context)? / u128::from(THIRDS))
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        super::admit(n)?;
        let search = Search::new(n);
        tree::nodes(&search, search.roots(), context).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn all_core_rows(&self) -> &[Scheduler] {
        &[Scheduler::Rayon, Scheduler::Steal]
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(16)
    }
}
