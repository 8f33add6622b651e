//! The tile of the counting join: its placements, bit-sliced into slabs.
//!
//! A list has a word for each placement, with a bit for each diagonal. A *slab* is the transpose:
//! it has a vector for each diagonal, with a bit for each placement. One OR of two vectors then
//! says which of up to 512 placements attack a square. A last vector, `present`, marks the bits
//! that hold a placement at all. For the example in `mod.rs`, with T0 as the left bit and T1 as the
//! right:
//!
//! ```text
//! diagonal    0   1   2   3   4   5   6   7
//! rising      10  01  01  10  00  00  00  00
//! falling     00  00  01  10  10  01  00  00       present  11
//! ```
//!
//! The join needs a separate count for each row set. So each 16-bit half of a lane holds placements
//! of one row set only, and a popcount of the half counts for that set. As many row sets as a
//! vector has lanes make a *group*. A group takes as many *layers* as its longest list needs, where
//! a layer is the low halves, or the high halves, of one slab:
//!
//! ```text
//!                         lane 0   lane 1   lane 2   lane 3
//! slab 0, low halves      16       16       16       12         a group with lists of 40, 20,
//! slab 0, high halves     16       4                            16 and 12 placements
//! slab 1, low halves      8
//! slab 1, high halves     9        7        7        2          the next group
//! ```
//!
//! ```text
//! list the placements, and count them by row set
//! give each row set a position; group = position / lanes, lane = position % lanes
//! give each group its layers
//! for each placement:
//!     take the next free bit in its row set's lane
//!     set that bit in the vector of each of its diagonals, and in present
//! ```

use super::super::aligned::AlignedWords;
use super::super::board::bits;
use super::super::listing::{Generator, LISTED_TAG_SHIFT, Listing};
use crate::{Context, Error, simd};

/// The placements of one row set in one layer: the bits of half a lane.
const LAYER_BITS: usize = 16;
/// Placements that are sliced between two checks for cancellation.
const POLL_PLACEMENTS: usize = 1 << 16;

/// Which position each row set gets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LaneOrder {
    /// Lists of like length share a group, which leaves fewer bits unused. The last group, which
    /// may have idle lanes, then has the fewest layers.
    LongestFirst,
    /// A row set's position is its tag.
    ByTag,
}

/// Where the counts of one layer go in a row of the join's matrix.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    /// The column for lane 0: the position of the group's first row set.
    pub(super) column: u32,
    /// The group's first layer overwrites the cells; later ones add to them.
    pub(super) is_first: bool,
}

/// The slabs of one column set.
pub(crate) struct Slabs {
    /// Slab after slab: N vectors for the rising diagonals, N for the falling, and `present`.
    words: AlignedWords,
    /// The words of one slab.
    slab_words: usize,
    /// For each slab, those of its low and of its high layer.
    pub(super) destinations: Vec<[Destination; 2]>,
    /// Each row set's position, by its tag. This is also its column in the join's matrix.
    pub(crate) positions: Vec<u32>,
}

impl Slabs {
    /// The memory for `sets` lists of some `length`. A placement has a bit in each of a slab's
    /// 2N + 1 vectors. A group is padded to whole vectors, to its longest list, and to whole layers.
    pub(crate) fn bytes(n: usize, sets: usize, length: f64) -> f64 {
        (sets + simd::MAX_LANES) as f64 * (1.5 * length + 16.0) * (2 * n + 1) as f64 / 8.0
    }

    /// Lists and slices the placements of `listing`, whose tags must count from zero.
    pub(crate) fn new(
        generator: &mut Generator,
        listing: &Listing,
        lane_order: LaneOrder,
        context: &Context,
    ) -> Result<Slabs, Error> {
        let sets = listing.row_sets.len();
        let n = listing.class.n();
        let lanes = simd::lanes(context.simd());

        let mut placements = Vec::new();
        let mut lengths = vec![0; sets];
        generator.list(listing, context, &mut |chunk| {
            let listed = chunk.tags.iter().zip(chunk.rising).zip(chunk.falling);
            for ((&tag, &rising), &falling) in listed {
                lengths[tag as usize >> LISTED_TAG_SHIFT] += 1;
                placements.push([tag >> LISTED_TAG_SHIFT, rising, falling]);
            }
            Ok(())
        })?;

        let mut order: Vec<usize> = (0..sets).collect();
        if lane_order == LaneOrder::LongestFirst {
            order.sort_by_key(|&set| std::cmp::Reverse(lengths[set]));
        }
        let mut positions = vec![0; sets];
        (0..).zip(&order).for_each(|(position, &set)| positions[set] = position);

        let mut layers = Vec::new();
        let mut first_layers = Vec::new();
        for (group, column) in order.chunks(lanes).zip((0..).step_by(lanes)) {
            // Even a group without placements gets a layer, which writes its counts of zero.
            let longest = group.iter().fold(1, |longest: usize, &set| longest.max(lengths[set]));
            first_layers.push(layers.len());
            let destination = |layer| Destination { column, is_first: layer == 0 };
            layers.extend((0..longest.div_ceil(LAYER_BITS)).map(destination));
        }
        // The last slab's high layer may stay empty. It can add its zeros anywhere.
        layers.resize(layers.len().next_multiple_of(2), Destination { column: 0, is_first: false });
        let destinations = layers.as_chunks().0.to_vec();

        let slab_words = (2 * n + 1) * lanes;
        let mut words = AlignedWords::zeroed(destinations.len() * slab_words);
        // For each row set: its next free bit, counted through all slabs, and its lane.
        let first_cursor = |&position: &u32| {
            (LAYER_BITS * first_layers[position as usize / lanes], position as usize % lanes)
        };
        let mut cursors: Vec<_> = positions.iter().map(first_cursor).collect();
        for placements in placements.chunks(POLL_PLACEMENTS) {
            context.check()?;
            for &[set, rising, falling] in placements {
                let (bit, lane) = cursors[set as usize];
                cursors[set as usize].0 += 1;
                let slab = &mut words.words_mut()[bit / 32 * slab_words + lane..];
                let mut mark = |vector: usize| slab[vector * lanes] |= 1 << (bit % 32);
                bits(rising).for_each(&mut mark);
                bits(falling).for_each(|diagonal| mark(n + diagonal));
                mark(2 * n);
            }
        }
        Ok(Slabs { words, slab_words, destinations, positions })
    }

    #[inline(always)]
    pub(super) fn slab(&self, index: usize) -> &[u32] {
        &self.words.words()[index * self.slab_words..][..self.slab_words]
    }
}
