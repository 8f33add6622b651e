//! `frontier`: many boards to a register.
//!
//! `bitboard` spends most of its time on branches that no predictor can learn. Here the same tree
//! is walked with no branch on any board. Each row has a level: the boards that still have a square
//! to try in that row, as an array for each of their masks. A turn takes a batch from one level and
//! places a queen on every board. Vector compresses then pack what is still alive:
//!
//! ```text
//! batch               A  B  C  D
//! squares to try      A  .  C  .     back to this level as  A C
//! children with one   a  b  .  d     on to the next as      a b d
//! ```
//!
//! The deepest level with a full batch goes first, which keeps the lanes full and the levels small.

use super::bitboard::{Masks, squares};
use crate::queens::Queens;
use crate::runtime::tree::{self, Tree};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error, Simd, Solver};

/// Boards in a turn: enough to hide its mispredicted end, few enough for the levels to stay cached.
const BATCH: usize = 256;
/// A level gets up to a batch of children only while it holds less than a batch.
const ROOM: usize = 2 * BATCH;
/// Subtrees with fewer rows to fill run without polling.
const POLL_ROWS: u32 = 14;

pub(crate) struct Frontier;

/// The solutions whose queen in row `r` stands on a bit of `allowed[r]`, for up to 32 rows.
pub(crate) fn count_within(allowed: &[u32], context: &Context) -> Result<u128, Error> {
    let n = u32::try_from(allowed.len()).unwrap_or(u32::MAX);
    super::admit(n)?;
    tree::count(&Search { allowed, simd: context.simd() }, vec![Masks::empty(n)], context)
}

struct Search<'a> {
    allowed: &'a [u32],
    simd: Simd,
}

impl Search<'_> {
    /// What each empty row allows.
    fn rows_left(&self, board: Masks) -> &[u32] {
        &self.allowed[self.allowed.len() - board.rows_left() as usize..]
    }

    fn choices(&self, board: Masks) -> u32 {
        self.rows_left(board).first().map_or(0, |allowed| board.safe() & allowed)
    }
}

impl Tree for Search<'_> {
    type Node = Masks;

    fn default_cutoff(&self) -> u32 {
        // A subtree must be large to keep the lanes full.
        (self.allowed.len() as u32).saturating_sub(11).div_ceil(2).min(4)
    }

    fn split(&self, &board: &Masks, spawn: &mut dyn FnMut(Masks)) {
        squares(self.choices(board)).for_each(|queen| spawn(board.place(queen)));
    }

    fn is_small(&self, board: &Masks) -> bool {
        board.rows_left() < POLL_ROWS
    }

    fn count(&self, root: Masks) -> u64 {
        let (rows, choices) = (self.rows_left(root), self.choices(root));
        match (rows.len(), choices) {
            (0, _) => 1,
            (1, _) | (_, 0) => choices.count_ones().into(),
            _ => simd::dispatch(
                self.simd,
                Walk { rows, root: [choices, root.open, root.left, root.right] },
            ),
        }
    }
}

/// The boards with a square to try in one row.
#[derive(Clone)]
struct Level {
    /// The squares still to try, and the three masks.
    fields: [[u32; ROOM + MAX_LANES]; 4],
    len: usize,
}

impl Level {
    #[inline(always)]
    fn load<V: Vector>(&self, at: usize) -> [V; 4] {
        // The remainder changes nothing, and spares the bounds checks.
        let ([a, b, c, d], at) = (&self.fields, at % ROOM);
        [V::load(&a[at..]), V::load(&b[at..]), V::load(&c[at..]), V::load(&d[at..])]
    }

    /// Writes those of the `lanes` of `boards` that have a square to try; returns their end.
    #[inline(always)]
    fn store<V: Vector>(&mut self, at: usize, lanes: u32, boards: [V; 4]) -> usize {
        let lanes = lanes & boards[0].nonzeros();
        for (words, field) in self.fields.iter_mut().zip(boards) {
            field.store_selected(lanes, &mut words[at % ROOM..]);
        }
        at + lanes.count_ones() as usize
    }

    /// Places a queen on the last batch of boards. The children go to `next`, whose row has the
    /// squares `allowed`; if that is the last row, they are only counted.
    #[inline(always)]
    fn turn<V: Vector, const IS_LAST: bool>(&mut self, next: &mut Level, allowed: u32) -> u64 {
        let (start, end) = (self.len.saturating_sub(BATCH), self.len);
        let (mut kept, mut children, mut found) = (start, next.len, 0);
        for at in (start..end).step_by(V::LANES) {
            let (lanes, [choices, open, left, right]) =
                (V::first_lanes(end - at), self.load::<V>(at));
            let queen = choices.lowest_bit();
            kept = self.store(kept, lanes, [choices.xor(queen), open, left, right]);

            let (open, left, right) =
                (open.xor(queen), left.or(queen).shl(1), right.or(queen).shr(1));
            let choices = open.and(V::splat(allowed)).and_not(left.or(right));
            if IS_LAST {
                found += u64::from((lanes & choices.nonzeros()).count_ones());
            } else {
                children = next.store(children, lanes, [choices, open, left, right]);
            }
        }
        (self.len, next.len) = (kept, children);
        found
    }
}

/// Counts the completions of one board that has two or more empty rows.
struct Walk<'a> {
    rows: &'a [u32],
    root: [u32; 4],
}

impl Kernel for Walk<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let mut levels =
            vec![Level { fields: [[0; ROOM + MAX_LANES]; 4], len: 0 }; self.rows.len()];
        levels[0].fields.iter_mut().zip(self.root).for_each(|(words, field)| words[0] = field);
        levels[0].len = 1;

        let (last, mut found) = (self.rows.len() - 1, 0);
        // No more boards reach the shallowest level, so it does not wait for a full batch.
        for shallowest in 0..last {
            let mut depth = shallowest;
            while depth > shallowest || levels[depth].len > 0 {
                let [level, next, ..] = &mut levels[depth..] else {
                    unreachable!("the last level stays empty")
                };
                found += if depth + 1 == last {
                    level.turn::<V, true>(next, self.rows[last])
                } else {
                    level.turn::<V, false>(next, self.rows[depth + 1])
                };
                depth += 1;
                while depth > shallowest && levels[depth].len < BATCH {
                    depth -= 1;
                }
            }
        }
        found
    }
}

impl Solver<Queens> for Frontier {
    fn name(&self) -> &str {
        "frontier"
    }

    fn description(&self) -> &str {
        "Vector backtracking, many boards to a register"
    }

    fn solve(&self, &n: &u32, context: &Context) -> Result<u128, Error> {
        super::admit(n)?;
        count_within(&vec![!0; n as usize], context)
    }

    fn nodes(&self, n: &u32, context: &Context) -> Result<Option<u64>, Error> {
        // The same tree, a board at a time.
        super::Bitboard.nodes(n, context)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        Some(16)
    }
}
