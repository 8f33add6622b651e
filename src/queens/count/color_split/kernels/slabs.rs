//! The tile of the counting join: placements, bit-sliced.
//!
//! A slab has a vector for each diagonal. Each 16-bit half of a lane belongs to one row set, and
//! each of its bits to one placement; the bit is set if that placement is on the diagonal.
//!
//! ```text
//!               lane 0, low half   lane 1, low half   ...
//! rising 0      0010000000000100   0000000010000000
//!   ...
//! falling n-1   0000100000000000   0100000000000001
//! present       1111111111111111   0111111111111111
//! ```
//!
//! A shelf is as many row sets as a vector has lanes. It fills the low or the high halves of as
//! many slabs as its longest row set needs.

use super::super::board::bits;
use super::{Aligned, Generator, Listing};
use crate::{Context, Error, simd};

/// Placements of one row set in one slab.
const DEPTH: usize = 16;

/// Where the counts of a slab's low or high halves go.
#[derive(Clone, Copy)]
pub(super) struct Home {
    /// The first place of its shelf.
    pub(super) column: u32,
    /// Whether it is the first to count for that shelf.
    pub(super) is_first: bool,
}

pub(crate) struct Slabs {
    words: Aligned,
    slab_words: usize,
    /// For each slab.
    pub(super) homes: Vec<[Home; 2]>,
    /// Each row set's place across the shelves, by its tag.
    pub(crate) places: Vec<u32>,
}

impl Slabs {
    /// Slices a listing whose tags count from zero. With `by_length`, row sets of like length share
    /// a shelf, which leaves fewer bits unused; otherwise a row set's place is its tag.
    pub(crate) fn new(
        generator: &mut Generator,
        listing: &Listing,

        by_length: bool,
        context: &Context,
    ) -> Result<Slabs, Error> {
        let sets = listing.row_sets.len();
        let (n, lanes) = (listing.class.n(), simd::lanes(context.simd()));
        let (mut placements, mut lengths) = (Vec::new(), vec![0; sets]);
        generator.list(listing, context, &mut |chunk| {
            for ((&tag, &rising), &falling) in
                chunk.tags.iter().zip(chunk.rising).zip(chunk.falling)
            {
                lengths[tag as usize >> 16] += 1;
                placements.push([tag >> 16, rising, falling]);
            }
            Ok(())
        })?;

        let mut order: Vec<usize> = (0..sets).collect();
        if by_length {
            // Longest first, so that the shelf left part empty is the shallowest.
            order.sort_by_key(|&set| std::cmp::Reverse(lengths[set]));
        }
        let (mut places, mut first_halves, mut homes) = (vec![0; sets], Vec::new(), Vec::new());
        (0..).zip(&order).for_each(|(place, &set)| places[set] = place);
        for (shelf, column) in order.chunks(lanes).zip((0..).step_by(lanes)) {
            let longest = shelf.iter().fold(1, |longest: usize, &set| longest.max(lengths[set]));
            first_halves.push(homes.len());
            homes.extend(
                (0..longest.div_ceil(DEPTH)).map(|half| Home { column, is_first: half == 0 }),
            );
        }
        // Halves that stay empty may add their zeros anywhere.
        homes.resize(homes.len().next_multiple_of(2), Home { column: 0, is_first: false });
        let homes = homes.as_chunks().0.to_vec();

        let slab_words = (2 * n + 1) * lanes;
        let mut words = Aligned::zeroed(homes.len() * slab_words);
        let start =
            |&place: &u32| (DEPTH * first_halves[place as usize / lanes], place as usize % lanes);
        let mut cursors: Vec<_> = places.iter().map(start).collect();
        for placements in placements.chunks(1 << 16) {
            context.check()?;
            for &[set, rising, falling] in placements {
                let (bit, lane) = cursors[set as usize];
                cursors[set as usize].0 += 1;
                let slab = &mut words.words_mut()[bit / 32 * slab_words + lane..];
                let mut mark = |line: usize| slab[line * lanes] |= 1 << (bit % 32);
                bits(rising).for_each(&mut mark);
                bits(falling).for_each(|diagonal| mark(n + diagonal));
                mark(2 * n);
            }
        }
        Ok(Slabs { words, slab_words, homes, places })
    }

    #[inline(always)]
    pub(super) fn slab(&self, index: usize) -> &[u32] {
        &self.words.words()[index * self.slab_words..][..self.slab_words]
    }
}
