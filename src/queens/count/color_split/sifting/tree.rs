//! The tile of the sifting join: its placements, grouped by the diagonals that they share.
//!
//! If all placements of a group are on some diagonal, then a stream placement on that diagonal is
//! compatible with none of them, and one test replaces many. So the tile is split into a tree of
//! groups. Each edge is labelled with central diagonals (see `buffer.rs`) that everything below it
//! is on, and each *leaf* has 32 placements.
//!
//! For an example with leaves of two, take T0 and T1 from `counting/mod.rs`, and add the placements of rows
//! 0 and 6 on the same columns:
//!
//! ```text
//!        rising    falling
//! T0     0 3       3 4           all ─┬─ on rising 0 and falling 3 ── leaf: T0, T2
//! T1     1 2       2 5                └─ on rising 1 and falling 2 ── leaf: T1, T3
//! T2     0 4       3 5
//! T3     1 3       2 6
//! ```
//!
//! The tree is built greedily, and stored as the [`Step`]s of a depth-first walk:
//!
//! ```text
//! build(group, depth):
//!     if no diagonal, beyond those that the group is known to share, has 32 of its placements:
//!         cut the group into leaves, and emit Leaf(depth) for each
//!     else:
//!         best  = the diagonal with the greatest (placements in the group) * (in the whole tile)
//!         child = the group's placements on best, rounded down to whole leaves
//!         emit Filter(depth, all diagonals that the child shares)
//!         build(child, depth + 1)
//!         build(the rest of the group, depth)
//! ```
//!
//! The first factor is how many tile placements the filter serves. The second estimates how much
//! of the stream it removes, since the stream is on a diagonal about as often as the tile is.

use std::ops::Range;

use super::buffer::{CENTRAL_BITS, PlacementBuffer, TAG_SHIFT, WordLayout};
use crate::simd::{self, Kernel, Vector};
use crate::{Context, Error};

/// The placements in a leaf: one for each bit of a lane.
pub(super) const LEAF: usize = 32;
/// A group's diagonals are counted on at most this many of its placements, so a count fits a byte.
const SAMPLE: usize = 7 * LEAF;

/// What the sifting join does at one edge or leaf. It keeps a copy of the stream for each depth.
#[derive(Clone, Copy)]
pub(super) enum Step {
    /// Copy the stream at `depth` to `depth + 1`, without the placements on any of `diagonals`.
    Filter { depth: u8, diagonals: u32 },
    /// Test the stream at `depth` against the next leaf.
    Leaf { depth: u8 },
}

/// The dense tile of a block, ready for sifting.
pub(super) struct DiagonalTree {
    pub(super) layout: WordLayout,
    pub(super) steps: Vec<Step>,
    /// The leaves, in the order of their steps. Each has a word for each of its placements, which
    /// says where that placement's row of the multiplier table starts (see `join.rs`). Then it has
    /// a word for each diagonal, with a bit for each of its placements that is on it.
    pub(super) leaves: Vec<u32>,
}

impl DiagonalTree {
    /// Building needs room for the placements, and for as many again while they are moved.
    pub(super) const COPIES: usize = 2;

    /// The words of a leaf. The outer diagonals are padded to whole look-ups of `index_bits`.
    pub(super) fn leaf_words(layout: WordLayout, index_bits: usize) -> usize {
        let outer_words = (layout.words() - 1) * layout.outer_bits().next_multiple_of(index_bits);
        LEAF + CENTRAL_BITS + outer_words
    }

    /// The memory to allow for each placement, on any back end.
    pub(super) fn bytes_per_placement(layout: WordLayout) -> usize {
        // A leaf has at most 10 words of padding, and is allowed 4 steps.
        let leaf_bytes = (Self::leaf_words(layout, 1) + 10) * size_of::<u32>();
        (leaf_bytes + 4 * size_of::<Step>()).div_ceil(LEAF)
    }

    /// Builds the tree of `placements`, which it reorders. A placement's row of the multiplier
    /// table starts at its tag times `stride`.
    pub(super) fn new(
        placements: &mut PlacementBuffer,
        layout: WordLayout,
        stride: usize,
        context: &Context,
    ) -> Result<DiagonalTree, Error> {
        let mut tree = DiagonalTree { layout, steps: Vec::new(), leaves: Vec::new() };
        let kernel = BuildTree { tree: &mut tree, placements, stride: stride as u32, context };
        simd::dispatch(context.simd(), kernel).map(|()| tree)
    }
}

/// The kernel of [`DiagonalTree::new`].
struct BuildTree<'a> {
    tree: &'a mut DiagonalTree,
    placements: &'a mut PlacementBuffer,
    stride: u32,
    context: &'a Context,
}

/// Placements that are still to be split. They fill a whole number of leaves.
struct Group {
    range: Range<usize>,
    depth: u8,
    /// The diagonals on the edge above them. They are all on these.
    shared: u32,
}

impl Kernel for BuildTree<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<(), Error> {
        if self.tree.layout.words() == 2 { self.build::<V, 2>() } else { self.build::<V, 3>() }
    }
}

impl BuildTree<'_> {
    /// Builds the tree from placements of `WORDS` words.
    #[inline(always)]
    fn build<V: Vector, const WORDS: usize>(self) -> Result<(), Error> {
        let BuildTree { tree, placements, stride, context } = self;
        let (mut arrays, len) = placements.padded::<WORDS>(LEAF);
        let leaf_words = DiagonalTree::leaf_words(tree.layout, V::INDEX_BITS);
        tree.leaves.reserve_exact(len / LEAF * leaf_words);
        let in_tile = count_per_diagonal(&arrays[0][..len]);

        let mut groups = vec![Group { range: 0..len, depth: 0, shared: 0 }];
        while let Some(Group { range, depth, shared }) = groups.pop() {
            if range.len() > SAMPLE {
                context.check()?;
            }
            let in_group = count_per_diagonal(&arrays[0][range.clone()]);
            let gain = |diagonal: usize| match in_group[diagonal] {
                count if count < LEAF || shared >> diagonal & 1 == 1 => 0,
                count if range.len() > SAMPLE => count * in_tile[diagonal].max(1),
                // A small group's counts are exact, and only whole leaves are of use.
                count => count / LEAF * in_tile[diagonal].max(1),
            };
            let best = (0..CENTRAL_BITS).max_by_key(|&diagonal| gain(diagonal)).unwrap_or(0);
            if gain(best) == 0 {
                for start in range.step_by(LEAF) {
                    tree.steps.push(Step::Leaf { depth });
                    add_leaf::<V, WORDS>(tree, &arrays, start, stride);
                }
                continue;
            }
            let on_best = move_to_end::<V, WORDS>(&mut arrays, range.clone(), 1 << best, len);
            let split = range.end - on_best / LEAF * LEAF;
            // The child may share more diagonals than `best`. Filtering by them all is no slower.
            let child = &arrays[0][split..range.end];
            let diagonals = child.iter().fold((1 << CENTRAL_BITS) - 1, |all, word| all & word);
            tree.steps.push(Step::Filter { depth, diagonals });
            // The child is pushed last, so that its steps come right after its filter.
            groups.push(Group { range: range.start..split, depth, shared });
            groups.push(Group { range: split..range.end, depth: depth + 1, shared: diagonals });
        }
        Ok(())
    }
}

/// For each bit, how many of `words` have it, among at most [`SAMPLE`] evenly spaced ones.
#[inline(always)]
fn count_per_diagonal(words: &[u32]) -> [usize; 32] {
    /// Byte `i` of an entry is bit `i` of its index. Adding entries thus counts 8 bits at once.
    static BITS_AS_BYTES: [u64; 256] = {
        let mut table = [0; 256];
        let mut step = 0;
        while step < 256 * 8 {
            let (index, bit) = (step / 8, step % 8);
            table[index] |= (index as u64 >> bit & 1) << (8 * bit);
            step += 1;
        }
        table
    };
    let mut sums = [0; 4];
    for word in words.iter().step_by(words.len().div_ceil(SAMPLE).max(1)) {
        for (sum, byte) in sums.iter_mut().zip(word.to_le_bytes()) {
            *sum += BITS_AS_BYTES[usize::from(byte)];
        }
    }
    bytemuck::cast::<_, [u8; 32]>(sums.map(u64::to_le_bytes)).map(usize::from)
}

/// Moves the placements that have the bit `diagonal` to the end of `range`, and returns how many
/// they are. They are gathered in the working space from `spare` on, and then copied back.
#[inline(always)]
fn move_to_end<V: Vector, const WORDS: usize>(
    arrays: &mut [&mut [u32]; WORDS],
    range: Range<usize>,
    diagonal: u32,
    spare: usize,
) -> usize {
    let (mut kept_end, mut moved_end) = (range.start, spare);
    for at in range.step_by(V::LANES) {
        let kept = V::load(&arrays[0][at..]).and(V::splat(diagonal)).zero_mask();
        for array in arrays.iter_mut() {
            let words = V::load(&array[at..]);
            words.compress_store(kept, &mut array[kept_end..]);
            words.compress_store(kept ^ V::first_lanes(V::LANES), &mut array[moved_end..]);
        }
        kept_end += kept.count_ones() as usize;
        moved_end += V::LANES - kept.count_ones() as usize;
    }
    arrays.iter_mut().for_each(|array| array.copy_within(spare..moved_end, kept_end));
    moved_end - spare
}

/// Appends the 32 placements from `start` on to [`DiagonalTree::leaves`].
#[inline(always)]
fn add_leaf<V: Vector, const WORDS: usize>(
    tree: &mut DiagonalTree,
    arrays: &[&mut [u32]; WORDS],
    start: usize,
    stride: u32,
) {
    // Padding gets a row outside the table. Nothing is compatible with it, so none is looked up.
    let last_words = arrays[WORDS - 1][start..][..LEAF].iter();
    tree.leaves.extend(last_words.map(|word| (word >> TAG_SHIFT).wrapping_mul(stride)));
    for (index, array) in arrays.iter().enumerate() {
        let words = &array[start..][..LEAF];
        let bits = if index == 0 { CENTRAL_BITS } else { tree.layout.outer_bits() };
        for bit in 0..bits {
            let mut on_diagonal = 0;
            for at in (0..LEAF).step_by(V::LANES) {
                on_diagonal |= V::load(&words[at..]).and(V::splat(1 << bit)).nonzero_mask() << at;
            }
            tree.leaves.push(on_diagonal);
        }
        // The last look-up of a word may reach into the tag. Those bits must attack nothing.
        tree.leaves.extend((bits..bits.next_multiple_of(V::INDEX_BITS)).map(|_| 0));
    }
}
