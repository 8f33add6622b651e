//! The tile of the sifting join: placements, partitioned by the central diagonals that they share.
//!
//! ```text
//! all ─┬─ on a ─┬─ on a, c ── leaf        A stream placement on diagonal `a` is at peace with
//!      │        ├─ on a, d ── leaf        nothing under "on a", so it is dropped on the way
//!      │        └─ leaf                   there. Each edge drops about half of what is left.
//!      ├─ on b ─┬─ on b, c ── leaf
//!      │        └─ leaf
//!      └─ leaf
//! ```

use std::ops::Range;

use super::words::{CENTRAL_BITS, TAG_SHIFT};
use super::{Layout, Pile};
use crate::simd::{self, Kernel, Vector};
use crate::{Context, Error};

/// Placements in a leaf: a bit of a lane each.
pub(super) const LEAF: usize = 32;
/// A group's diagonals are counted on at most this many of its placements; it fits a byte.
const SAMPLE: usize = 7 * LEAF;

/// One edge of the tree, or one leaf, in visiting order.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Copy the stream at `depth` to `depth + 1`, less the placements on these diagonals.
    Drop { depth: u8, diagonals: u32 },
    /// Test the stream at `depth` against the next leaf.
    Join { depth: u8 },
}

pub(crate) struct Tree {
    pub(super) layout: Layout,
    pub(super) steps: Vec<Step>,
    /// For each leaf: where each placement's cells start, then a word for each diagonal that says
    /// which placements are on it.
    pub(super) leaves: Vec<u32>,
}

impl Tree {
    /// Growing a tree needs room for the placements, and for those being moved.
    pub(crate) const COPIES: usize = 2;

    /// The words of a leaf. Outer diagonals are filled up to whole look-ups of `index_bits`.
    pub(super) fn leaf_words(layout: Layout, index_bits: usize) -> usize {
        LEAF + CENTRAL_BITS
            + (layout.words() - 1) * layout.outer_bits().next_multiple_of(index_bits)
    }

    /// The most bytes that a tree takes for each placement.
    pub(crate) fn bytes_per_placement(layout: Layout) -> usize {
        ((Self::leaf_words(layout, 1) + 10) * size_of::<u32>() + 4 * size_of::<Step>())
            .div_ceil(LEAF)
    }

    /// Partitions `pile`. A placement's cells start at its tag times `stride`.
    pub(crate) fn new(
        pile: &mut Pile,
        layout: Layout,
        stride: usize,
        context: &Context,
    ) -> Result<Tree, Error> {
        let mut tree = Tree { layout, steps: Vec::new(), leaves: Vec::new() };
        let growth = Growth { tree: &mut tree, pile, stride: stride as u32, context };
        simd::dispatch(context.simd(), growth).map(|()| tree)
    }
}

struct Growth<'a> {
    tree: &'a mut Tree,
    pile: &'a mut Pile,
    stride: u32,
    context: &'a Context,
}

/// Placements that are all on the `shared` diagonals; a whole number of leaves.
struct Group {
    range: Range<usize>,
    depth: u8,
    shared: u32,
}

impl Kernel for Growth<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<(), Error> {
        if self.tree.layout.words() == 2 { self.grow::<V, 2>() } else { self.grow::<V, 3>() }
    }
}

impl Growth<'_> {
    #[inline(always)]
    fn grow<V: Vector, const WORDS: usize>(self) -> Result<(), Error> {
        let Growth { tree, pile, stride, context } = self;
        let (mut arrays, len) = pile.padded::<WORDS>(LEAF);
        tree.leaves.reserve_exact(len / LEAF * Tree::leaf_words(tree.layout, V::INDEX_BITS));
        // The stream is about as often on a diagonal as the tile is.
        let usage = holders(&arrays[0][..len]);

        let mut groups = vec![Group { range: 0..len, depth: 0, shared: 0 }];
        while let Some(Group { range, depth, shared }) = groups.pop() {
            if range.len() > SAMPLE {
                context.check()?;
            }
            let counts = holders(&arrays[0][range.clone()]);
            let gain = |diagonal: usize| match counts[diagonal] {
                count if count < LEAF || shared >> diagonal & 1 == 1 => 0,
                count if range.len() > SAMPLE => count * usage[diagonal].max(1),
                count => count / LEAF * usage[diagonal].max(1),
            };
            let best = (0..CENTRAL_BITS).max_by_key(|&diagonal| gain(diagonal)).unwrap_or(0);
            if gain(best) == 0 {
                for start in range.step_by(LEAF) {
                    tree.steps.push(Step::Join { depth });
                    add_leaf::<V, WORDS>(tree, &arrays, start, stride);
                }
                continue;
            }
            let on_best = move_to_end::<V, WORDS>(&mut arrays, range.clone(), 1 << best, len);
            let split = range.end - on_best / LEAF * LEAF;
            let diagonals = arrays[0][split..range.end]
                .iter()
                .fold((1 << CENTRAL_BITS) - 1, |all, word| all & word);
            tree.steps.push(Step::Drop { depth, diagonals });
            groups.push(Group { range: range.start..split, depth, shared });
            groups.push(Group { range: split..range.end, depth: depth + 1, shared: diagonals });
        }
        Ok(())
    }
}

/// For each central diagonal, how many of a sample of `words` are on it.
#[inline(always)]
fn holders(words: &[u32]) -> [usize; 32] {
    /// Bit `i` of the index, as byte `i`.
    static SPREAD: [u64; 256] = {
        let (mut table, mut bit) = ([0; 256], 0);
        while bit < 256 * 8 {
            table[bit / 8] |= ((bit / 8) as u64 >> (bit % 8) & 1) << (8 * (bit % 8));
            bit += 1;
        }
        table
    };
    let mut sums = [0; 4];
    for word in words.iter().step_by(words.len().div_ceil(SAMPLE).max(1)) {
        sums.iter_mut()
            .zip(word.to_le_bytes())
            .for_each(|(sum, byte)| *sum += SPREAD[usize::from(byte)]);
    }
    bytemuck::cast::<_, [u8; 32]>(sums.map(u64::to_le_bytes)).map(usize::from)
}

/// Moves the placements on `diagonal` to the end of `range`, by way of the room from `spare` on,
/// and returns how many they are.
#[inline(always)]
fn move_to_end<V: Vector, const WORDS: usize>(
    arrays: &mut [&mut [u32]; WORDS],
    range: Range<usize>,
    diagonal: u32,
    spare: usize,
) -> usize {
    let (mut kept, mut moved) = (range.start, spare);
    for at in range.step_by(V::LANES) {
        let off = V::load(&arrays[0][at..]).and(V::splat(diagonal)).zeros();
        for array in arrays.iter_mut() {
            let words = V::load(&array[at..]);
            words.store_selected(off, &mut array[kept..]);
            words.store_selected(off ^ V::first_lanes(V::LANES), &mut array[moved..]);
        }
        kept += off.count_ones() as usize;
        moved += V::LANES - off.count_ones() as usize;
    }
    arrays.iter_mut().for_each(|array| array.copy_within(spare..moved, kept));
    moved - spare
}

#[inline(always)]
fn add_leaf<V: Vector, const WORDS: usize>(
    tree: &mut Tree,
    arrays: &[&mut [u32]; WORDS],
    start: usize,
    stride: u32,
) {
    // Padding has a tag out of range, and no partner that would ever look it up.
    let tags = arrays[WORDS - 1][start..][..LEAF].iter();
    tree.leaves.extend(tags.map(|word| (word >> TAG_SHIFT).wrapping_mul(stride)));
    for (index, array) in arrays.iter().enumerate() {
        let words = &array[start..][..LEAF];
        let bits = if index == 0 { CENTRAL_BITS } else { tree.layout.outer_bits() };
        for bit in 0..bits {
            let mut on_diagonal = 0;
            for at in (0..LEAF).step_by(V::LANES) {
                on_diagonal |= V::load(&words[at..]).and(V::splat(1 << bit)).nonzeros() << at;
            }
            tree.leaves.push(on_diagonal);
        }
        // The last look-up may reach into the tag, whose bits must pick nothing.
        tree.leaves.extend((bits..bits.next_multiple_of(V::INDEX_BITS)).map(|_| 0));
    }
}
