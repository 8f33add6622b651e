//! The sifting join: filter the stream on its way down the tile's tree, and test what is left.
//!
//! Where a color has many queens, almost no pair is compatible, and testing them all is a waste.
//! The tile is a tree whose edges are labelled with diagonals (see `tree.rs`). A stream placement
//! on one of those is compatible with nothing below that edge, so it is filtered out there. Each
//! edge removes about half of what reaches it.
//!
//! A leaf has a word for each diagonal, with a bit for each of its 32 tile placements. Each lane
//! takes one stream placement and ORs the words of its diagonals, several diagonals to a table
//! look-up. The bits that stay clear are its *partners*: the tile placements compatible with it.
//!
//! With the tree of `tree.rs` and the stream of `counting/mod.rs`, and a leaf's first placement as the left
//! bit:
//!
//! ```text
//! edge                   filtered out     at the leaf                                  partner
//! rising 0, falling 3    S0 (falling 3)   S1: rising 4 = 01, falling 5 = 01; OR = 01   T0
//! rising 1, falling 2    S1 (falling 2)   S0: rising 3 = 01;                 OR = 01   T1
//! ```
//!
//! The pairs are not counted cell by cell. Each one adds its cell's *multiplier*, which is
//! `weight * sparse count`, straight to the total. The tile placement's tag gives the row of the
//! multiplier table, and the stream placement's tag gives the column.
//!
//! ```text
//! stream[0] = all stream placements
//! for each step of the tree:
//!     Filter(depth, diagonals):
//!         stream[depth + 1] = the placements of stream[depth] on none of the diagonals
//!     Leaf(depth):
//!         for each placement of stream[depth], a vector at a time:
//!             partners = !(the OR of the leaf's words for its diagonals)
//!             for each bit of partners:
//!                 total += multipliers[that partner's row + the placement's tag]
//! ```
//!
//! The last three lines are three separate loops, [`find_hits`](PairSum::find_hits),
//! [`queue_cells`](PairSum::queue_cells) and [`add_queued`](PairSum::add_queued), so that none of
//! them branches on a single placement.

use std::ops::Range;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use super::buffer::{CENTRAL_BITS, PADDING, PlacementBuffer, TAG_SHIFT};
use super::tree::{DiagonalTree, LEAF, Step};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// Stream placements that are tested against a leaf before their cells are queued.
const BATCH: usize = 1024;
/// Cells that are queued before their multipliers are read, so that many cache misses overlap.
const QUEUE: usize = 2 * BATCH;
/// The most look-ups for one word. The narrowest back ends take three bits to a look-up.
const MAX_LOOKUPS: usize = CENTRAL_BITS / 3;
/// Stream placements that are handled between two checks for cancellation.
const POLL_PLACEMENTS: usize = 1 << 20;

/// A leaf's look-up tables, by the word of a placement and the group of bits within it.
type LeafTables<V, const WORDS: usize> = [[<V as Vector>::UnionTable; MAX_LOOKUPS]; WORDS];

/// Does sifting joins. A *hit* is a stream placement that has partners in the current leaf.
pub(super) struct Sifter {
    /// For each hit, a bit for each partner whose cell is not yet queued.
    partners: [u32; BATCH + MAX_LANES],
    /// For each hit, its last word, which has the tag.
    tags: [u32; BATCH + MAX_LANES],
    /// The queue: for each compatible pair, the index of its multiplier.
    cells: [u32; QUEUE + MAX_LANES],
}

impl Default for Sifter {
    fn default() -> Sifter {
        Sifter {
            partners: [0; BATCH + MAX_LANES],
            tags: [0; BATCH + MAX_LANES],
            cells: [0; QUEUE + MAX_LANES],
        }
    }
}

impl Sifter {
    /// Sifting needs room for the stream, and about twice that for its filtered copies.
    pub(super) const COPIES: usize = 3;

    /// The sum of the multipliers of all compatible pairs. Empties `stream`.
    pub(super) fn sift(
        &mut self,
        tree: &DiagonalTree,
        stream: &mut PlacementBuffer,
        multipliers: &[u16],
        context: &Context,
    ) -> Result<u128, Error> {
        let sum = PairSum { scratch: self, multipliers, queued: 0, total: 0 };
        let total = simd::dispatch(context.simd(), SiftStream { tree, stream, sum, context });
        stream.clear();
        total
    }
}

/// The kernel of [`Sifter::sift`].
struct SiftStream<'a> {
    tree: &'a DiagonalTree,
    stream: &'a mut PlacementBuffer,
    sum: PairSum<'a>,
    context: &'a Context,
}

impl Kernel for SiftStream<'_> {
    type Output = Result<u128, Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<u128, Error> {
        if self.tree.layout.words() == 2 { self.walk::<V, 2>() } else { self.walk::<V, 3>() }
    }
}

impl SiftStream<'_> {
    /// Follows the tree's steps, with placements of `WORDS` words.
    #[inline(always)]
    fn walk<V: Vector, const WORDS: usize>(self) -> Result<u128, Error> {
        let SiftStream { tree, stream, mut sum, context } = self;
        let room = stream.room;
        let (mut arrays, len) = stream.padded::<WORDS>(V::LANES);
        // Where each depth's copy of the stream starts and ends. Each is padded to whole vectors,
        // and follows its parent's. Every edge adds a central diagonal, which bounds the depth.
        let mut copies = [(0, len); CENTRAL_BITS + 1];
        let leaf_words = DiagonalTree::leaf_words(tree.layout, V::INDEX_BITS);
        let mut leaves = tree.leaves.chunks_exact(leaf_words);
        let outer_lookups = tree.layout.outer_bits().div_ceil(V::INDEX_BITS);
        let mut tables = [[V::tabulate_unions(&[0; CENTRAL_BITS]); MAX_LOOKUPS]; WORDS];
        let mut since_poll = 0;
        for &step in &tree.steps {
            let (Step::Filter { depth, .. } | Step::Leaf { depth }) = step;
            let depth = usize::from(depth);
            let (start, end) = copies[depth];
            since_poll += end - start;
            if since_poll > POLL_PLACEMENTS {
                since_poll = 0;
                context.check()?;
            }
            match step {
                // Filtering only saves time. With no room for a copy, the child gets everything.
                Step::Filter { .. } if 2 * end - start + V::LANES > room => {
                    copies[depth + 1] = (start, end)
                }
                Step::Filter { diagonals, .. } => {
                    let kept = filter::<V, WORDS>(diagonals, &mut arrays, start, end);
                    copies[depth + 1] = (end, end + kept);
                }
                Step::Leaf { .. } => {
                    let leaf = leaves.next().expect("a leaf for each such step");
                    let (row_starts, diagonals) = leaf.split_first_chunk().expect("a whole leaf");
                    tabulate::<V, WORDS>(&mut tables, diagonals, outer_lookups);
                    for first in (start..end).step_by(BATCH) {
                        let batch = first..end.min(first + BATCH);
                        let hits =
                            sum.find_hits::<V, WORDS>(&tables, outer_lookups, &arrays, batch);
                        sum.queue_cells::<V>(hits, row_starts);
                    }
                }
            }
        }
        sum.add_queued();
        Ok(sum.total)
    }
}

/// Copies the placements of `start..end` that are on none of `diagonals` to `end..`. Pads them to
/// whole vectors, and returns their padded number.
#[inline(always)]
fn filter<V: Vector, const WORDS: usize>(
    diagonals: u32,
    arrays: &mut [&mut [u32]; WORDS],
    start: usize,
    end: usize,
) -> usize {
    // The loop has no bounds checks. It relies on the slicing below, whose lengths must not wrap.
    assert!(start <= end && end <= arrays[0].len());
    let len = end - start;
    let arrays = arrays.each_mut().map(|array| array[start..][..2 * len + V::LANES].as_mut_ptr());
    let mut kept = 0;
    // SAFETY: each array has `2 * len + LANES` words from its pointer on. Vectors are read below
    // `len` and written at `len + kept`, and `kept` never exceeds the words read so far.
    unsafe {
        for index in 0..len / V::LANES {
            let mut words = [V::splat(0); WORDS];
            for (words, array) in words.iter_mut().zip(arrays) {
                *words = V::load(from_raw_parts(array.add(index * V::LANES), V::LANES));
            }
            let lanes = words[0].and(V::splat(diagonals)).zero_mask();
            for (words, array) in words.into_iter().zip(arrays) {
                words.compress_store(lanes, from_raw_parts_mut(array.add(len + kept), V::LANES));
            }
            kept += lanes.count_ones() as usize;
        }
        // Padding the first word is enough, as every tile placement is on a central diagonal.
        V::splat(PADDING).store(from_raw_parts_mut(arrays[0].add(len + kept), V::LANES));
    }
    kept.next_multiple_of(V::LANES)
}

/// Makes a leaf's tables from its word for each diagonal. Each word of a placement after the first
/// gets `outer_lookups` of them.
#[inline(always)]
fn tabulate<V: Vector, const WORDS: usize>(
    tables: &mut LeafTables<V, WORDS>,
    diagonals: &[u32],
    outer_lookups: usize,
) {
    let mut diagonals = diagonals.chunks_exact(V::INDEX_BITS);
    for (word, tables) in tables.iter_mut().enumerate() {
        let lookups = if word == 0 { CENTRAL_BITS / V::INDEX_BITS } else { outer_lookups };
        for (table, sets) in tables[..lookups].iter_mut().zip(&mut diagonals) {
            *table = V::tabulate_unions(sets);
        }
    }
}

/// Finds the compatible pairs at the leaves, and adds up their multipliers.
///
/// Its indices are always below `BATCH` or `QUEUE`. Taking them modulo these lets the compiler drop
/// the bounds checks.
struct PairSum<'a> {
    scratch: &'a mut Sifter,
    multipliers: &'a [u16],
    /// How many cells are in the queue.
    queued: usize,
    total: u128,
}

impl PairSum<'_> {
    /// Tests the stream placements of `batch` against a leaf. Stores the hits in the scratch space,
    /// and returns how many they are.
    #[inline(always)]
    fn find_hits<V: Vector, const WORDS: usize>(
        &mut self,
        tables: &LeafTables<V, WORDS>,
        outer_lookups: usize,
        arrays: &[&mut [u32]; WORDS],
        batch: Range<usize>,
    ) -> usize {
        let arrays = arrays.each_ref().map(|array| &array[batch.clone()]);
        let mut hits = 0;
        for index in 0..batch.len() / V::LANES {
            let mut attacked = V::splat(0);
            // After the loop, this is the last word.
            let mut words = V::splat(0);
            for (word, (array, tables)) in arrays.iter().zip(tables).enumerate() {
                words = V::load(&array[index * V::LANES..]);
                // A constant bound and a `break` let the compiler unroll the look-ups.
                let most_lookups = if word == 0 {
                    CENTRAL_BITS / V::INDEX_BITS
                } else {
                    (TAG_SHIFT as usize).div_ceil(V::INDEX_BITS)
                };
                for (lookup, table) in tables[..most_lookups].iter().enumerate() {
                    if word > 0 && lookup == outer_lookups {
                        break;
                    }
                    let diagonals = words.shr((lookup * V::INDEX_BITS) as u32);
                    attacked = attacked.or(diagonals.lookup_union(table));
                }
            }
            let partners = attacked.xor(V::splat(!0));
            let lanes = partners.nonzero_mask();
            partners.compress_store(lanes, &mut self.scratch.partners[hits % BATCH..]);
            words.compress_store(lanes, &mut self.scratch.tags[hits % BATCH..]);
            hits += lanes.count_ones() as usize;
        }
        hits
    }

    /// Queues the cell of each hit with each of its partners. A round takes the first partner of
    /// every hit, and keeps the hits that have more.
    #[inline(always)]
    fn queue_cells<V: Vector>(&mut self, mut hits: usize, row_starts: &[u32; LEAF]) {
        while hits > 0 {
            if self.queued + hits > QUEUE {
                self.add_queued();
            }
            let Sifter { partners, tags, cells } = self.scratch;
            let mut kept = 0;
            for at in (0..hits).step_by(V::LANES) {
                let all = V::load(&partners[at % BATCH..]);
                let words = V::load(&tags[at % BATCH..]);
                let first = all.lowest_bit();
                let cell = first.bit_index().lookup(row_starts).add(words.shr(TAG_SHIFT));
                cell.store(&mut cells[(self.queued + at) % QUEUE..]);
                let lanes = all.xor(first).nonzero_mask() & V::first_lanes(hits - at);
                all.xor(first).compress_store(lanes, &mut partners[kept % BATCH..]);
                words.compress_store(lanes, &mut tags[kept % BATCH..]);
                kept += lanes.count_ones() as usize;
            }
            self.queued += hits;
            hits = kept;
        }
    }

    /// Adds the multipliers of the queued cells to the total, and empties the queue.
    #[inline(never)]
    fn add_queued(&mut self) {
        let cells = &self.scratch.cells[..std::mem::take(&mut self.queued)];
        // At most `QUEUE` values of 16 bits, so the sum fits 32.
        let sum: u32 = cells.iter().map(|&cell| u32::from(self.multipliers[cell as usize])).sum();
        self.total += u128::from(sum);
    }
}
