//! Placements as the sifting join holds them: a bit for each diagonal, and a tag.
//!
//! A color has up to N diagonals in each direction. The 15 in the middle are *central*: they are
//! the longest, so most clashes happen on them. The rest are *outer*; at N = 20 those are 0, 1, 17,
//! 18 and 19. The central ones of both directions share a placement's first word, so filtering
//! tests one word only. From the high bits to the low:
//!
//! ```text
//!           N <= 24                             N >= 25
//! word 0    central falling, central rising     the same
//! word 1    tag, outer falling, outer rising    outer rising
//! word 2                                        tag, outer falling
//! ```

use super::super::aligned::AlignedWords;
use super::super::listing::{Generator, LISTED_TAG_SHIFT, Listing};
use crate::simd::MAX_LANES;
use crate::{Context, Error};

/// The central diagonals of both directions together.
pub(super) const CENTRAL_BITS: usize = 30;
/// Where the tag starts in the last word.
pub(super) const TAG_SHIFT: u32 = 18;
/// How many different tags fit there.
pub(super) const MAX_TAGS: usize = 1 << (32 - TAG_SHIFT);
/// Fills up a vector or a leaf. It is on every diagonal, so no queen is compatible with it.
pub(super) const PADDING: u32 = !0;

/// Which of the two layouts above a board has.
#[derive(Clone, Copy)]
pub(super) struct WordLayout {
    /// How many diagonals of one direction are outer.
    outer: usize,
}

/// The diagonals of one direction, as two bit sets that each start at bit 0.
struct SplitDiagonals {
    central: u32,
    outer: u32,
}

impl WordLayout {
    pub(super) fn new(n: usize) -> WordLayout {
        WordLayout { outer: n.saturating_sub(CENTRAL_BITS / 2) }
    }

    /// The words of one placement.
    pub(super) fn words(self) -> usize {
        if 2 * self.outer <= TAG_SHIFT as usize { 2 } else { 3 }
    }

    /// How many diagonals each word after the first has.
    pub(super) fn outer_bits(self) -> usize {
        2 * self.outer / (self.words() - 1)
    }

    /// Takes the central bits out of the middle of `diagonals`, and closes the gap.
    #[inline(always)]
    fn split(self, diagonals: u32) -> SplitDiagonals {
        let (below, central) = (self.outer / 2, CENTRAL_BITS / 2);
        let outer = diagonals & ((1 << below) - 1) | diagonals >> (below + central) << below;
        SplitDiagonals { central: diagonals >> below & ((1 << central) - 1), outer }
    }
}

/// A list of placements, with space behind it in which the kernels make working copies.
#[derive(Default)]
pub(super) struct PlacementBuffer {
    /// An array for each word of a placement.
    arrays: [AlignedWords; 3],
    len: usize,
    /// How many placements the list may have.
    capacity: usize,
    /// The length of each array: the list and the working space.
    pub(super) room: usize,
}

impl PlacementBuffer {
    /// A generator's chunk has fewer than 4,096 placements, and must fit with its working copies.
    pub(super) const LEAST_ROOM: usize = 3 * 4096;

    /// Empties the buffer and gives it `room` placements in all, of which the list may take one
    /// part in `copies`.
    pub(super) fn reset(&mut self, layout: WordLayout, room: usize, copies: usize) {
        let room = room.max(Self::LEAST_ROOM);
        self.len = 0;
        self.capacity = room / copies;
        // Each copy is padded, and a vector may be written past its end.
        self.room = room + 8 * MAX_LANES;
        self.arrays[..layout.words()].iter_mut().for_each(|array| array.reserve(self.room));
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the placements of `listing`. Whenever the next would not fit, calls `make_room`, which
    /// must empty the buffer or fail.
    pub(super) fn extend(
        &mut self,
        generator: &mut Generator,
        listing: &Listing,
        context: &Context,
        make_room: &mut dyn FnMut(&mut PlacementBuffer) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let layout = WordLayout::new(listing.class.n());
        generator.list(listing, context, &mut |chunk| {
            if self.len + chunk.tags.len() > self.capacity {
                make_room(self)?;
            }
            let range = self.len..self.len + chunk.tags.len();
            self.len = range.end;
            let listed = chunk.tags.iter().zip(chunk.rising).zip(chunk.falling);
            let placements = listed.map(|((&tag, &rising), &falling)| {
                let (rising, falling) = (layout.split(rising), layout.split(falling));
                let central = rising.central | falling.central << (CENTRAL_BITS / 2);
                (central, rising.outer, falling.outer, tag << (TAG_SHIFT - LISTED_TAG_SHIFT))
            });
            let [first, second, third] = &mut self.arrays;
            let first = &mut first.words_mut()[range.clone()];
            let words = first.iter_mut().zip(&mut second.words_mut()[range.clone()]);
            if layout.words() == 2 {
                for ((first, second), (central, rising, falling, tag)) in words.zip(placements) {
                    (*first, *second) = (central, tag | falling << layout.outer | rising);
                }
            } else {
                let words = words.zip(&mut third.words_mut()[range]);
                for (((first, second), third), (central, rising, falling, tag)) in
                    words.zip(placements)
                {
                    (*first, *second, *third) = (central, rising, tag | falling);
                }
            }
            Ok(())
        })
    }

    /// Pads the list to a multiple of `multiple` placements. Returns the whole arrays, working
    /// space included, and the padded length.
    #[inline(always)]
    pub(super) fn padded<const WORDS: usize>(
        &mut self,
        multiple: usize,
    ) -> ([&mut [u32]; WORDS], usize) {
        let padded_len = self.len.next_multiple_of(multiple);
        let arrays = self.arrays.first_chunk_mut::<WORDS>().expect("two or three words");
        let mut arrays = arrays.each_mut().map(|array| &mut array.words_mut()[..self.room]);
        arrays.iter_mut().for_each(|array| array[self.len..padded_len].fill(PADDING));
        (arrays, padded_len)
    }
}
