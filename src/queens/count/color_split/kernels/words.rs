//! Placements as the sifting join holds them: two or three words of diagonals and a tag.
//!
//! ```text
//! n <= 24   [ 15 central falling | 15 central rising ]  [ tag | outer falling | outer rising ]
//! n >= 25   [ the same ]  [ outer rising ]  [ tag | outer falling ]
//! ```

use super::{Aligned, Generator, Listing};
use crate::simd::MAX_LANES;
use crate::{Context, Error};

/// The diagonals in the first word.
pub(super) const CENTRAL_BITS: usize = 30;
/// Where the tag starts in the last word.
pub(super) const TAG_SHIFT: u32 = 18;
pub(crate) const MAX_TAGS: usize = 1 << (32 - TAG_SHIFT);
/// Fills up a vector or a leaf. It is on every diagonal, so it is at peace with no queen.
pub(super) const PADDING: u32 = !0;

/// How a board's diagonals are spread over the words.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    /// The diagonals of one direction that are not central.
    outer: usize,
}

impl Layout {
    pub(crate) fn new(n: usize) -> Layout {
        Layout { outer: n.saturating_sub(CENTRAL_BITS / 2) }
    }

    pub(crate) fn words(self) -> usize {
        if 2 * self.outer <= TAG_SHIFT as usize { 2 } else { 3 }
    }

    /// The diagonals in each word after the first.
    pub(super) fn outer_bits(self) -> usize {
        2 * self.outer / (self.words() - 1)
    }

    /// One direction's central diagonals, and the rest.
    #[inline(always)]
    fn divide(self, diagonals: u32) -> (u32, u32) {
        let (below, central) = (self.outer / 2, CENTRAL_BITS / 2);
        let outer = diagonals & ((1 << below) - 1) | diagonals >> (below + central) << below;
        (diagonals >> below & ((1 << central) - 1), outer)
    }
}

/// Placements, an array for each word, with room behind them for the kernels to work in.
#[derive(Default)]
pub(crate) struct Pile {
    arrays: [Aligned; 3],
    len: usize,
    /// How many placements it may hold.
    capacity: usize,
    /// The arrays' length.
    pub(super) room: usize,
}

impl Pile {
    /// Enough for three copies of more than a listing delivers at once.
    pub(crate) const LEAST_ROOM: usize = 3 * 4096;

    /// Empties the pile, and limits it so that `room` holds so many `copies` of its placements.
    pub(crate) fn reset(&mut self, layout: Layout, room: usize, copies: usize) {
        let room = room.max(Self::LEAST_ROOM);
        // Each copy is padded, and overrun by a vector.
        (self.len, self.capacity, self.room) = (0, room / copies, room + 8 * MAX_LANES);
        self.arrays[..layout.words()].iter_mut().for_each(|array| array.reserve(self.room));
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds placements. Whenever they would not fit, `make_room` must empty the pile or fail.
    pub(crate) fn extend(
        &mut self,
        generator: &mut Generator,
        listing: &Listing,
        context: &Context,
        make_room: &mut dyn FnMut(&mut Pile) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let layout = Layout::new(listing.class.n());
        generator.list(listing, context, &mut |chunk| {
            if self.len + chunk.tags.len() > self.capacity {
                make_room(self)?;
            }
            let range = self.len..self.len + chunk.tags.len();
            self.len = range.end;
            let [first, second, third] = &mut self.arrays;
            let placements = chunk.tags.iter().zip(chunk.rising).zip(chunk.falling).map(
                |((&tag, &rising), &falling)| {
                    let (rising, falling) = (layout.divide(rising), layout.divide(falling));
                    (
                        rising.0 | falling.0 << (CENTRAL_BITS / 2),
                        rising.1,
                        falling.1,
                        tag << (TAG_SHIFT - 16),
                    )
                },
            );
            let words = first.words_mut()[range.clone()]
                .iter_mut()
                .zip(&mut second.words_mut()[range.clone()]);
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

    /// The arrays, padded to a multiple of `multiple` placements, and that padded length.
    #[inline(always)]
    pub(super) fn padded<const WORDS: usize>(
        &mut self,
        multiple: usize,
    ) -> ([&mut [u32]; WORDS], usize) {
        let (len, end, room) = (self.len, self.len.next_multiple_of(multiple), self.room);
        let arrays: &mut [Aligned; WORDS] =
            self.arrays.first_chunk_mut().expect("two or three words");
        let mut arrays = arrays.each_mut().map(|array| &mut array.words_mut()[..room]);
        arrays.iter_mut().for_each(|array| array[len..end].fill(PADDING));
        (arrays, end)
    }
}
