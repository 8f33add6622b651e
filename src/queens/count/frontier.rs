//! `frontier`: many boards to a register.
//!
//! `bitboard` spends most of its time on branches that no predictor can learn. Here the same tree
//! is walked with no branch on any board. One stack holds the boards that still have a square to
//! try, as an array for each of their masks. A turn pops several vectors of boards, places a queen
//! on each, and pushes back those with another square to try, then the children that have one:
//!
//! ```text
//! popped     A  B  C  D
//! pushed     A  .  C  .     a  b  .  .      packed by a vector compress to   A C a b
//!            still to try   children
//! ```

use super::bitboard::{Masks, squares};
use crate::harness::tree::{self, Tree};
use crate::queens::Queens;
use crate::simd::{self, Kernel, Vector};
use crate::{Context, Error, Simd, Solver};

/// Vectors popped in one turn, so that their latencies overlap.
const ABREAST: usize = 4;
/// Subtrees with fewer rows to fill run without polling.
const POLL_ROWS: u32 = 14;

pub(crate) struct Frontier;

/// The solutions whose queen in row `r` stands on a bit of `allowed[r]`, for up to 32 rows.
pub(crate) fn count_within(allowed: &[u32], context: &Context) -> Result<u128, Error> {
    let n = u32::try_from(allowed.len()).unwrap_or(u32::MAX);
    super::admit(n)?;
    let empty = Masks::empty(n);
    let mut search = Search { n, allowed: [!0; 32], is_constrained: false, simd: context.simd() };
    search.allowed[..allowed.len()].copy_from_slice(allowed);
    search.is_constrained = allowed.iter().any(|row| empty.open & !row != 0);
    tree::count(&search, vec![empty], context)
}

struct Search {
    n: u32,
    allowed: [u32; 32],
    is_constrained: bool,
    simd: Simd,
}

impl Search {
    fn row(&self, board: Masks) -> u32 {
        self.n - board.rows_left()
    }

    fn choices(&self, board: Masks) -> u32 {
        board.safe() & self.allowed[self.row(board) as usize % 32]
    }
}

impl Tree for Search {
    type Node = Masks;

    fn default_cutoff(&self) -> u32 {
        // A subtree must be large to keep the lanes full.
        self.n.saturating_sub(11).div_ceil(2).min(4)
    }

    fn split(&self, &board: &Masks, spawn: &mut dyn FnMut(Masks)) {
        squares(self.choices(board)).for_each(|queen| spawn(board.place(queen)));
    }

    fn is_small(&self, board: &Masks) -> bool {
        board.rows_left() < POLL_ROWS
    }

    fn count(&self, root: Masks) -> u64 {
        match (root.open, self.is_constrained) {
            (0, _) => 1,
            (_, false) => simd::dispatch(self.simd, Walk::<4> { search: self, root }),
            (_, true) => simd::dispatch(self.simd, Walk::<5> { search: self, root }),
        }
    }
}

/// A board is `FIELDS` words: the squares still to try, its three masks and, if rows differ in
/// what they allow, its row.
struct Walk<'a, const FIELDS: usize> {
    search: &'a Search,
    root: Masks,
}

impl<const FIELDS: usize> Kernel for Walk<'_, FIELDS> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Walk { search, root } = self;
        let batch = ABREAST * V::LANES;
        // The stack stands on a batch of dead boards, so that a whole batch can always be popped.
        let mut stack: [Vec<u32>; FIELDS] = std::array::from_fn(|_| vec![0; 16 * batch]);
        let first = [search.choices(root), root.open, root.left, root.right, search.row(root)];
        stack.iter_mut().zip(first).for_each(|(field, word)| field[batch] = word);
        let (mut top, mut found) = (batch + 1, 0);

        while top > batch {
            if top + 2 * batch > stack[0].len() {
                stack.iter_mut().for_each(|field| field.resize(2 * top + batch, 0));
            }
            let mut popped = [[V::splat(0); 5]; ABREAST];
            for (field, words) in stack.iter().enumerate() {
                let words = &words[top - batch..top];
                for (index, boards) in popped.iter_mut().enumerate() {
                    boards[field] = V::load(&words[index * V::LANES..]);
                }
            }
            top = (top - batch).max(batch);

            for [choices, open, left, right, row] in popped {
                let queen = choices.lowest_bit();
                push(&mut stack, &mut top, !0, [choices.xor(queen), open, left, right, row]);

                let (placed, open, row) = (queen.nonzeros(), open.xor(queen), row.add(V::splat(1)));
                let (left, right) = (left.or(queen).shl(1), right.or(queen).shr(1));
                let mut choices = open.and_not(left.or(right));
                if FIELDS == 5 {
                    choices = choices.and(row.select(&search.allowed));
                }
                found += u64::from((placed & open.zeros()).count_ones());
                push(&mut stack, &mut top, placed, [choices, open, left, right, row]);
            }
        }
        found
    }
}

/// Pushes those of the `lanes` of `boards` that have a square to try.
#[inline(always)]
fn push<V: Vector, const FIELDS: usize>(
    stack: &mut [Vec<u32>; FIELDS],
    top: &mut usize,
    lanes: u32,
    boards: [V; 5],
) {
    let lanes = lanes & boards[0].nonzeros();
    for (words, field) in stack.iter_mut().zip(boards) {
        field.store_selected(lanes, &mut words[*top..]);
    }
    *top += lanes.count_ones() as usize;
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
