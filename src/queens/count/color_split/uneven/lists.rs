//! Listing arrangements, with a list for each set of rows that their inner queens use.
//!
//! An arrangement is two words, with a bit for each rising and each falling diagonal that is still
//! *free*. Zeros thus have no safe square, and serve as padding. The newest queen of a list stands on
//! one of its rows, so the list is a few shorter ones, each filtered by one square:
//!
//! ```text
//! rows 1 4 6 =   those of rows 4 6 that leave row 1 of the new column safe
//!              + those of rows 1 6 that leave row 4 safe
//!              + those of rows 1 4 that leave row 6 safe
//! ```

use super::super::aligned::AlignedWords;
use super::super::board::{ColumnDiagonals, bits};
use super::groups::RowSets;
use crate::simd::{Kernel, MAX_LANES, Vector};

/// How many words ahead the lists are fetched.
const AHEAD: usize = 512;

/// The lists of all row sets of one size, in the order of their places.
#[derive(Default)]
pub(super) struct Level {
    /// Pairs of vectors: the rising words of some arrangements, and then their falling words.
    words: AlignedWords,
    /// The first pair of each member of each list, and the end of the last.
    starts: Vec<u32>,
    /// The most arrangements that one member has in one list.
    longest: usize,
}

/// One list. Each member has a stretch of its own, which is followed by a vector of zeros.
#[derive(Default)]
pub(super) struct List {
    pub(super) rising: AlignedWords,
    pub(super) falling: AlignedWords,
    pub(super) members: usize,
    /// Member `m` has the words from `m * stride` up to `ends[m]`.
    pub(super) stride: usize,
    pub(super) ends: [usize; MAX_LANES],
}

impl Level {
    /// Empties the level, which will get about `room` arrangements at most.
    pub(super) fn clear(&mut self, room: usize) {
        // Pages that are never written cost nothing, whereas growing would hold two copies.
        self.words.reserve(3 * room);
        self.starts.clear();
        self.starts.push(0);
        self.longest = 0;
    }

    /// How many pairs of vectors it has.
    pub(super) fn vectors(&self) -> usize {
        self.starts[self.starts.len() - 1] as usize
    }

    /// Makes room for a member's `len` arrangements after the last, and returns their pairs.
    #[inline(always)]
    fn append(&mut self, len: usize, lanes: usize) -> impl Iterator<Item = &mut [u32]> {
        let start = self.vectors();
        let end = start + len.div_ceil(lanes);
        self.starts.push(end as u32);
        self.longest = self.longest.max(len);
        self.words.grow(2 * lanes * end);
        self.words.words_mut()[2 * lanes * start..2 * lanes * end].chunks_exact_mut(2 * lanes)
    }

    /// Appends a member's seeds to the one list of the first level.
    pub(super) fn push_seeds(&mut self, seeds: &[[u32; 2]], lanes: usize) {
        for (pair, seeds) in self.append(seeds.len(), lanes).zip(seeds.chunks(lanes)) {
            pair.fill(0);
            for (lane, &[rising, falling]) in seeds.iter().enumerate() {
                (pair[lane], pair[lanes + lane]) = (!rising, !falling);
            }
        }
    }

    /// Appends a copy of `list`.
    #[inline(always)]
    fn push<V: Vector>(&mut self, list: &List) {
        let (rising, falling) = (list.rising.words(), list.falling.words());
        for (member, end) in list.ends[..list.members].iter().enumerate() {
            let start = member * list.stride;
            for (pair, at) in self.append(end - start, V::LANES).zip((start..).step_by(V::LANES)) {
                V::load(&rising[at..]).store(pair);
                V::load(&falling[at..]).store(&mut pair[V::LANES..]);
            }
        }
    }
}

impl List {
    /// The most arrangements that a member has.
    #[inline(always)]
    pub(super) fn longest(&self) -> usize {
        let ends = self.ends[..self.members].iter().enumerate();
        ends.fold(0, |most, (member, end)| most.max(end - member * self.stride))
    }

    /// Where one of the 32 vectors of a slab begins. The members have equally many, one after the
    /// other, and those past a member's end are its zeros.
    #[inline(always)]
    pub(super) fn vector(&self, slab: usize, index: usize, lanes: usize) -> usize {
        let shift = 5 - self.members.trailing_zeros();
        let member = index >> shift;
        let vector = (slab << shift) + index - (member << shift);
        (member * self.stride + vector * lanes).min(self.ends[member % MAX_LANES])
    }
}

/// Makes `list` that of the rows `set`, whose newest queen is in `column`.
pub(super) struct Extend<'a> {
    pub(super) list: &'a mut List,
    pub(super) parents: &'a Level,
    pub(super) rows: &'a RowSets,
    pub(super) set: u16,
    pub(super) column: ColumnDiagonals,
    /// The level that is to get a copy of the list.
    pub(super) copy: Option<&'a mut Level>,
}

impl Kernel for Extend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Extend { list, parents, rows, set, column, copy } = self;
        // An odd number of cache lines spreads the members over the cache's sets.
        let most = set.count_ones() as usize * parents.longest;
        let (members, stride) = (list.members, ((most / MAX_LANES + 2) | 1) * MAX_LANES);
        list.stride = stride;
        list.ends = std::array::from_fn(|member| member * stride);
        list.rising.reserve(members * stride);
        list.falling.reserve(members * stride);
        let rising = &mut list.rising.words_mut()[..members * stride];
        let falling = &mut list.falling.words_mut()[..members * stride];
        let words = parents.words.words();

        for row in bits(set.into()) {
            let place = usize::from(rows.places[usize::from(set ^ 1 << row)]);
            let starts = &parents.starts[place * members..][..members + 1];
            let on_rising = V::splat(1 << (column.rising + row));
            let on_falling = V::splat(1 << (column.falling + row));
            for (run, end) in starts.windows(2).zip(&mut list.ends) {
                let [first, last] = [run[0], run[1]].map(|pair| 2 * V::LANES * pair as usize);
                let mut at = *end;
                for pair in words[first..last].chunks_exact(2 * V::LANES) {
                    for line in (0..2 * V::LANES).step_by(MAX_LANES) {
                        V::prefetch(pair, AHEAD + line);
                    }
                    // The queen flips her two bits. She is safe if that has cleared both.
                    let new_rising = V::load(pair).xor(on_rising);
                    let new_falling = V::load(&pair[V::LANES..]).xor(on_falling);
                    let safe =
                        new_rising.and(on_rising).or(new_falling.and(on_falling)).zero_mask();
                    new_rising.compress_store(safe, &mut rising[at..at + V::LANES]);
                    new_falling.compress_store(safe, &mut falling[at..at + V::LANES]);
                    at += safe.count_ones() as usize;
                }
                *end = at;
            }
        }
        for &end in &list.ends[..members] {
            V::splat(0).store(&mut rising[end..]);
            V::splat(0).store(&mut falling[end..]);
        }
        if let Some(level) = copy {
            level.push::<V>(list);
        }
    }
}
