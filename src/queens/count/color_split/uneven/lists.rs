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

/// A seed's rising and falling diagonals.
pub(super) type Seed = [u32; 2];

/// The lists of all row sets of one size, in the order of their places.
#[derive(Default)]
pub(super) struct Level {
    /// Pairs of vectors: the rising words of some arrangements, and then their falling words.
    words: AlignedWords,
    /// The member that each pair belongs to. So one loop takes a whole list, where a loop for each
    /// member would be too short for the CPU to predict its end.
    owners: Vec<u8>,
    /// The first pair of each list, and the end of the last.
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
    pub(super) ends: [u32; MAX_LANES],
}

impl Level {
    /// Empties the level, which will get about `room` arrangements at most.
    pub(super) fn clear(&mut self, room: usize) {
        // Pages that are never written cost nothing, whereas growing would hold two copies.
        self.words.reserve(3 * room);
        self.owners.clear();
        self.starts.clear();
        self.starts.push(0);
        self.longest = 0;
    }

    /// How many pairs of vectors it has.
    fn vectors(&self) -> usize {
        self.owners.len()
    }

    /// Makes room for a member's `len` arrangements after the last, and returns their pairs.
    #[inline(always)]
    fn append(
        &mut self,
        member: usize,
        len: usize,
        lanes: usize,
    ) -> impl Iterator<Item = &mut [u32]> {
        let start = self.vectors();
        let end = start + len.div_ceil(lanes);
        self.owners.resize(end, member as u8);
        self.longest = self.longest.max(len);
        self.words.grow(2 * lanes * end);
        self.words.words_mut()[2 * lanes * start..2 * lanes * end].chunks_exact_mut(2 * lanes)
    }

    /// Appends the one list of the first level, given the seeds of each member.
    pub(super) fn push_seeds<'a>(
        &mut self,
        members: impl Iterator<Item = &'a [Seed]>,
        lanes: usize,
    ) {
        for (member, seeds) in members.enumerate() {
            for (pair, seeds) in self.append(member, seeds.len(), lanes).zip(seeds.chunks(lanes)) {
                pair.fill(0);
                for (lane, &[rising, falling]) in seeds.iter().enumerate() {
                    (pair[lane], pair[lanes + lane]) = (!rising, !falling);
                }
            }
        }
        self.starts.push(self.vectors() as u32);
    }

    /// Appends a copy of `list`.
    #[inline(always)]
    fn push<V: Vector>(&mut self, list: &List) {
        let (rising, falling) = (list.rising.words(), list.falling.words());
        for (member, &end) in list.ends[..list.members].iter().enumerate() {
            let start = member * list.stride;
            for (pair, at) in
                self.append(member, end as usize - start, V::LANES).zip((start..).step_by(V::LANES))
            {
                V::load(&rising[at..]).store(pair);
                V::load(&falling[at..]).store(&mut pair[V::LANES..]);
            }
        }
        self.starts.push(self.vectors() as u32);
    }
}

impl List {
    /// The most arrangements that a member has.
    #[inline(always)]
    pub(super) fn longest(&self) -> usize {
        let lengths = (0..self.members)
            .zip(self.ends)
            .map(|(member, end)| end as usize - member * self.stride);
        lengths.max().unwrap_or(0)
    }

    /// Where each of the 32 vectors of a slab begins. The members have equally many, one after the
    /// other, and those past a member's end are its zeros. With four members, slab 1 has vectors
    /// 8 to 15 of each.
    #[inline(always)]
    pub(super) fn vectors<V: Vector>(&self, slab: usize) -> [u32; 32] {
        let shift = 5 - self.members.trailing_zeros();
        let mut ends = [0; 32];
        ends[..MAX_LANES].copy_from_slice(&self.ends);
        let mut starts: [u32; 32] = std::array::from_fn(|index| index as u32);
        let mut limits = [0; 32];
        for at in (0..32).step_by(V::LANES) {
            let index = V::load(&starts[at..]);
            let member = index.shr(shift);
            let vector = index.sub(member.shl(shift)).add(V::splat((slab as u32) << shift));
            let start = member.mul(V::splat(self.stride as u32)).add(vector.shl(V::LANES.ilog2()));
            start.store(&mut starts[at..]);
            member.lookup(&ends).store(&mut limits[at..]);
        }
        std::array::from_fn(|index| starts[index].min(limits[index]))
    }

    /// Makes this the list of the rows `set`, whose newest queen is in `column`.
    #[inline(always)]
    pub(super) fn fill<V: Vector>(
        &mut self,
        parents: &Level,
        rows: &RowSets,
        set: u16,
        column: ColumnDiagonals,
    ) {
        // An odd number of cache lines spreads the members over the cache's sets.
        let most = set.count_ones() as usize * parents.longest;
        let (members, stride) = (self.members, ((most / MAX_LANES + 2) | 1) * MAX_LANES);
        self.stride = stride;
        let mut ends: [u32; MAX_LANES] = std::array::from_fn(|member| (member * stride) as u32);
        self.rising.reserve(members * stride);
        self.falling.reserve(members * stride);
        let rising = &mut self.rising.words_mut()[..members * stride];
        let falling = &mut self.falling.words_mut()[..members * stride];
        let words = parents.words.words();

        let parent = |row: usize| {
            let place = usize::from(rows.places[usize::from(set ^ 1 << row)]);
            (row, parents.starts[place] as usize..parents.starts[place + 1] as usize)
        };
        let mut sources = bits(set.into()).map(parent).peekable();
        while let Some((row, pairs)) = sources.next() {
            // The next parent is fetched while this one is filtered.
            let ahead = sources.peek().map_or(pairs.end, |(_, next)| next.start);
            let ahead = (2 * V::LANES * ahead).wrapping_sub(2 * V::LANES * pairs.start);
            let on_rising = V::splat(1 << (column.rising + row));
            let on_falling = V::splat(1 << (column.falling + row));
            let words = words[2 * V::LANES * pairs.start..].chunks_exact(2 * V::LANES);
            for (pair, &member) in words.zip(&parents.owners[pairs]) {
                for line in (0..2 * V::LANES).step_by(MAX_LANES) {
                    V::prefetch(pair, ahead.wrapping_add(line));
                }
                // The queen flips her two bits. She is safe if that has cleared both.
                let new_rising = V::load(pair).xor(on_rising);
                let new_falling = V::load(&pair[V::LANES..]).xor(on_falling);
                let safe = new_rising.and(on_rising).or(new_falling.and(on_falling)).zero_mask();
                let end = &mut ends[usize::from(member) % MAX_LANES];
                let at = *end as usize;
                new_rising.compress_store(safe, &mut rising[at..at + V::LANES]);
                new_falling.compress_store(safe, &mut falling[at..at + V::LANES]);
                *end += safe.count_ones();
            }
        }
        self.ends = ends;
        for &end in &self.ends[..members] {
            V::splat(0).store(&mut rising[end as usize..]);
            V::splat(0).store(&mut falling[end as usize..]);
        }
    }
}

/// Fills `next` with the lists of `sets`, whose newest queen is in `column`. It gives up once the
/// level has more than `room` arrangements, and returns whether they all fit.
pub(super) struct Extend<'a> {
    pub(super) list: &'a mut List,
    pub(super) parents: &'a Level,
    pub(super) next: &'a mut Level,
    pub(super) rows: &'a RowSets,
    pub(super) sets: &'a [u16],
    pub(super) column: ColumnDiagonals,
    pub(super) room: usize,
}

impl Kernel for Extend<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Vector>(self) -> bool {
        let Extend { list, parents, next, rows, sets, column, room } = self;
        for &set in sets {
            list.fill::<V>(parents, rows, set, column);
            next.push::<V>(list);
            if next.vectors() * V::LANES > room {
                return false;
            }
        }
        true
    }
}
