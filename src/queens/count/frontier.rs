//! `frontier`: backtracking with a board in each lane of a vector register.
//!
//! Plain backtracking asks of every board, "Is there another safe square in this row?" The CPU
//! cannot predict the answers, and its wrong guesses take most of the time. This strategy visits
//! the same boards as `bitboard`, but many at once, and never branches on any one of them. The only
//! wrong guess that is left is at the end of each batch of boards.
//!
//! A vector register holds several numbers side by side, each in its own *lane*, and one instruction
//! works on all lanes at once.
//!
//! # The idea
//!
//! A partly filled board is four bit masks, with a bit for each column. They describe its first
//! empty row: `open` has the columns without a queen, `left` and `right` have the squares attacked
//! along each kind of diagonal, and `untried` has the safe squares that are still to be tried.
//!
//! Each row has a *level*: a stack of the boards that have a square to try in that row. A level
//! keeps an array for each mask, so one vector load gets the same mask of 4, 8 or 16 boards, and
//! one instruction works on them all. In place of an `if` there is a *compress*: an instruction
//! that stores only the chosen lanes of a vector, side by side.
//!
//! # An example
//!
//! On the 4 by 4 board, write a board as the columns of its queens, from the top. Level 1 holds the
//! four boards with one queen. Each gets a second queen on its lowest untried square:
//!
//! ```text
//! board                 [0]     [1]     [2]     [3]
//! untried               2 3     3       0       0 1
//! new queen             2       3       0       0
//! still untried         3       none    none    1        [0] and [3] stay in level 1
//!
//! child                 [0 2]   [1 3]   [2 0]   [3 0]
//! its safe squares      none    0       3       2        the last three go on to level 2
//! ```
//!
//! # The algorithm
//!
//! ```text
//! level[0] = the starting board
//! while some level has boards:
//!     d = the deepest level with a full batch, or else the shallowest that has boards
//!     take a batch of boards off level[d], and for a vector of them at a time:
//!         queen    = the lowest bit of untried
//!         untried -= queen
//!         compress the boards with untried != 0 back onto level[d]
//!         child    = the board with the queen, moved on by one row
//!         if the child's row is the last:
//!             solutions += the number of children with a safe square
//!         else:
//!             compress the children with a safe square onto level[d + 1]
//! ```
//!
//! Waiting for a full batch keeps the lanes busy, as a breadth-first search would. Taking the
//! deepest level first keeps memory small, as a depth-first search would.

use super::bitboard::{Masks, squares};
use crate::queens::Queens;
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error, Simd, Solver, Tree};

/// Boards that are expanded in one go. The end of that loop is mispredicted once for each batch,
/// so batches should be large; the levels should stay in the cache, so not too large.
const BATCH: usize = 256;
/// A level always holds fewer boards than this: it gets at most a batch of children at a time, and
/// only while it has less than a batch.
const ROOM: usize = 2 * BATCH;
/// A subtree with fewer rows to fill is counted without checking for cancellation.
const POLL_ROWS: u32 = 14;

/// The `frontier` solver.
pub(crate) struct Frontier;

/// Counts the solutions whose queen in row `r` stands on a bit of `allowed[r]`, for up to 32 rows.
pub(crate) fn count_within(allowed: &[u32], context: &Context) -> Result<u128, Error> {
    let n = u32::try_from(allowed.len()).unwrap_or(u32::MAX);
    super::admit(n)?;
    context.count_tree(&FrontierTree { allowed, simd: context.simd() }, vec![Masks::empty(n)])
}

/// The search as a scheduler sees it. The top rows are filled a board at a time, to make tasks,
/// and each subtree below them is counted with vectors.
struct FrontierTree<'a> {
    /// For each row, the squares on which a queen may stand.
    allowed: &'a [u32],
    simd: Simd,
}

impl FrontierTree<'_> {
    /// The allowed squares of each row of `board` that is still empty.
    fn empty_rows(&self, board: Masks) -> &[u32] {
        &self.allowed[self.allowed.len() - board.rows_left() as usize..]
    }

    /// The squares of the first empty row that are both allowed and safe.
    fn choices(&self, board: Masks) -> u32 {
        self.empty_rows(board).first().map_or(0, |allowed| board.safe() & allowed)
    }

    /// Searches the whole subtree of `board`, on this thread.
    fn search(&self, board: Masks) -> Counts {
        let rows = self.empty_rows(board);
        let untried = self.choices(board);
        let root = [untried, board.open, board.left, board.right];
        match rows.len() {
            0 => Counts { solutions: 1, nodes: 1 },
            _ if untried == 0 => Counts { solutions: 0, nodes: 1 },
            1 => Counts { solutions: 1, nodes: 2 },
            _ => simd::dispatch(self.simd, CountSubtree { rows, root }),
        }
    }

    /// The nodes of the subtree of `board`, with a poll before each part that is small.
    fn nodes(&self, board: Masks, context: &Context) -> Result<u64, Error> {
        context.check()?;
        if self.is_small(&board) {
            return Ok(self.search(board).nodes);
        }
        let children = squares(self.choices(board)).map(|queen| board.place(queen));
        Ok(1 + children.map(|child| self.nodes(child, context)).sum::<Result<u64, _>>()?)
    }
}

impl Tree for FrontierTree<'_> {
    type Node = Masks;

    fn default_cutoff(&self) -> u32 {
        // A subtree must be large to keep the lanes full. So boards up to N = 11 are one task, and
        // every two rows beyond that add a row of tasks, up to four.
        (self.allowed.len() as u32).saturating_sub(11).div_ceil(2).min(4)
    }

    fn split(&self, &board: &Masks, mut spawn: impl FnMut(Masks)) {
        squares(self.choices(board)).for_each(|queen| spawn(board.place(queen)));
    }

    fn is_small(&self, board: &Masks) -> bool {
        board.rows_left() < POLL_ROWS
    }

    fn count(&self, board: Masks) -> u64 {
        self.search(board).solutions
    }
}

/// What the search of a subtree found.
struct Counts {
    solutions: u64,
    /// The boards that it visited, the first one and the solutions included.
    nodes: u64,
}

/// The boards that have a square to try in one row.
#[derive(Clone)]
struct Level {
    /// An array each for `untried`, `open`, `left` and `right`. Board `i` is word `i` of all four.
    /// The spare words let the last vector reach past the last board.
    masks: [[u32; ROOM + MAX_LANES]; 4],
    len: usize,
}

impl Level {
    /// The four masks of a vector of boards, from board `at` on.
    #[inline(always)]
    fn load<V: Vector>(&self, at: usize) -> [V; 4] {
        // `at < ROOM` always; `% ROOM` lets the compiler drop the bounds checks.
        let at = at % ROOM;
        let [untried, open, left, right] = &self.masks;
        [V::load(&untried[at..]), V::load(&open[at..]), V::load(&left[at..]), V::load(&right[at..])]
    }

    /// Stores, from `at` on, those of `boards` that are in the mask `lanes` and have a square to
    /// try. Returns the index after the last one.
    #[inline(always)]
    fn store<V: Vector>(&mut self, at: usize, lanes: u32, boards: [V; 4]) -> usize {
        let [untried, ..] = boards;
        let alive = lanes & untried.nonzero_mask();
        for (array, mask) in self.masks.iter_mut().zip(boards) {
            mask.compress_store(alive, &mut array[at % ROOM..]);
        }
        at + alive.count_ones() as usize
    }

    /// Places one queen on each board of the top batch. The children go to `next`, whose row has
    /// the squares `allowed`. If that row `IS_LAST`, returns how many solutions they give instead.
    #[inline(always)]
    fn expand<V: Vector, const IS_LAST: bool>(&mut self, next: &mut Level, allowed: u32) -> u64 {
        let (start, end) = (self.len.saturating_sub(BATCH), self.len);
        // The boards that stay are written over those already read.
        let (mut own_len, mut next_len) = (start, next.len);
        let mut solutions = 0;
        for at in (start..end).step_by(V::LANES) {
            // The last vector may have lanes that hold no board.
            let lanes = V::first_lanes(end - at);
            let [untried, open, left, right] = self.load::<V>(at);
            let queen = untried.lowest_bit();
            own_len = self.store(own_len, lanes, [untried.xor(queen), open, left, right]);

            // The children. One row further down, each diagonal attacks one column further out.
            let open = open.xor(queen);
            let (left, right) = (left.or(queen).shl(1), right.or(queen).shr(1));
            let safe = open.and(V::splat(allowed)).and_not(left.or(right));
            if IS_LAST {
                // One column is open, so a child has one solution or none.
                solutions += u64::from((lanes & safe.nonzero_mask()).count_ones());
            } else {
                next_len = next.store(next_len, lanes, [safe, open, left, right]);
            }
        }
        (self.len, next.len) = (own_len, next_len);
        solutions
    }
}

/// The kernel: counts the solutions that extend one board, which has two or more empty rows.
struct CountSubtree<'a> {
    /// The allowed squares of each empty row.
    rows: &'a [u32],
    /// The board's masks, in the order of [`Level::masks`].
    root: [u32; 4],
}

impl Kernel for CountSubtree<'_> {
    type Output = Counts;

    #[inline(always)]
    fn run<V: Vector>(self) -> Counts {
        let mut levels = vec![Level { masks: [[0; ROOM + MAX_LANES]; 4], len: 0 }; self.rows.len()];
        levels[0].masks.iter_mut().zip(self.root).for_each(|(array, mask)| array[0] = mask);
        levels[0].len = 1;

        let last = self.rows.len() - 1;
        let mut solutions = 0;
        let mut children = 0;
        // The levels above `shallowest` are empty. No more boards can reach it, so it alone does
        // not wait for a full batch.
        for shallowest in 0..last {
            let mut depth = shallowest;
            while depth > shallowest || levels[depth].len > 0 {
                let [level, next, ..] = &mut levels[depth..] else {
                    unreachable!("the last level stays empty")
                };
                children += level.len.min(BATCH) as u64;
                solutions += if depth + 1 == last {
                    level.expand::<V, true>(next, self.rows[last])
                } else {
                    level.expand::<V, false>(next, self.rows[depth + 1])
                };
                // Find the deepest full batch. Only the next level has grown, so start there.
                depth += 1;
                while depth > shallowest && levels[depth].len < BATCH {
                    depth -= 1;
                }
            }
        }
        Counts { solutions, nodes: 1 + children + solutions }
    }
}

impl Solver<Queens> for Frontier {
    fn name(&self) -> &str {
        "frontier"
    }

    fn description(&self) -> &str {
        "Vector backtracking, many boards to a register"
    }

    fn builds_on(&self) -> Option<&str> {
        Some("bitboard")
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        count_within(&vec![!0; n as usize], context)
    }

    fn nodes(&self, &n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        super::admit(n)?;
        if context.wants_walk() {
            return super::Bitboard.nodes(&n, context);
        }
        let tree = FrontierTree { allowed: &vec![!0; n as usize], simd: context.simd() };
        tree.nodes(Masks::empty(n), context).map(Some)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(15)
    }
}
