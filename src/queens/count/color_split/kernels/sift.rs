//! The sifting join: send the stream down the tree, and test only what reaches a leaf.
//!
//! At a leaf, each lane holds a stream placement and ends up with a bit for each of the leaf's
//! placements that it attacks: the union of the leaf's words for its diagonals, looked up several
//! diagonals at a time. Each clear bit is a peaceful pair, which adds the worth of its cell.

use std::slice::{from_raw_parts, from_raw_parts_mut};

use super::tree::{LEAF, Step};
use super::words::{CENTRAL_BITS, PADDING, TAG_SHIFT};
use super::{Pile, Tree};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// Stream placements tested against a leaf before their pairs are collected.
const CHUNK: usize = 1024;
/// Cells are looked up in long runs, so that many cache misses overlap.
const CELLS: usize = 2 * CHUNK;
/// Look-ups for a word, at the narrowest back end's three bits each.
const MAX_LOOKUPS: usize = CENTRAL_BITS / 3;

/// Scratch space for the sifting join.
pub(crate) struct Sifter {
    /// For the stream placements that have partners in a leaf: those partners, and the last word.
    partners: [u32; CHUNK + MAX_LANES],
    tags: [u32; CHUNK + MAX_LANES],
    cells: [u32; CELLS + MAX_LANES],
}

impl Default for Sifter {
    fn default() -> Sifter {
        Sifter {
            partners: [0; CHUNK + MAX_LANES],
            tags: [0; CHUNK + MAX_LANES],
            cells: [0; CELLS + MAX_LANES],
        }
    }
}

impl Sifter {
    /// Sifting wants room for the stream, and for what is left of it at every depth.
    pub(crate) const COPIES: usize = 3;

    /// The sum of `worth[tile's start + stream's tag]` over the peaceful pairs. Empties `stream`.
    pub(crate) fn sift(
        &mut self,
        tree: &Tree,
        stream: &mut Pile,
        worth: &[u16],
        context: &Context,
    ) -> Result<u128, Error> {
        let pairs = Pairs { scratch: self, worth, waiting: 0, total: 0 };
        let total = simd::dispatch(context.simd(), Descent { tree, stream, pairs, context });
        stream.clear();
        total
    }
}

struct Descent<'a> {
    tree: &'a Tree,
    stream: &'a mut Pile,
    pairs: Pairs<'a>,
    context: &'a Context,
}

impl Kernel for Descent<'_> {
    type Output = Result<u128, Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<u128, Error> {
        if self.tree.layout.words() == 2 { self.descend::<V, 2>() } else { self.descend::<V, 3>() }
    }
}

impl Descent<'_> {
    #[inline(always)]
    fn descend<V: Vector, const WORDS: usize>(self) -> Result<u128, Error> {
        let Descent { tree, stream, mut pairs, context } = self;
        let room = stream.room;
        let (mut arrays, len) = stream.padded::<WORDS>(V::LANES);
        // What is left of the stream at each depth, padded to whole vectors, one behind the other.
        let mut levels = [(0, len); CENTRAL_BITS + 1];
        let mut leaves = tree.leaves.chunks_exact(Tree::leaf_words(tree.layout, V::INDEX_BITS));
        let outer_lookups = tree.layout.outer_bits().div_ceil(V::INDEX_BITS);
        let mut tables = [[V::tabulate_unions(&[0; CENTRAL_BITS]); MAX_LOOKUPS]; WORDS];
        let mut unpolled = 0;
        for &step in &tree.steps {
            let (Step::Drop { depth, .. } | Step::Join { depth }) = step;
            let (start, end) = levels[usize::from(depth)];
            unpolled += end - start;
            if unpolled > 1 << 20 {
                unpolled = 0;
                context.check()?;
            }
            match step {
                // Dropping only saves time, so without room the level is passed on whole.
                Step::Drop { .. } if 2 * end - start + V::LANES > room => {
                    levels[usize::from(depth) + 1] = (start, end)
                }
                Step::Drop { diagonals, .. } => {
                    levels[usize::from(depth) + 1] =
                        (end, end + drop_on::<V, WORDS>(diagonals, &mut arrays, start, end));
                }
                Step::Join { .. } => {
                    let leaf = leaves.next().expect("a leaf for each join");
                    let (starts, diagonals) = leaf.split_first_chunk().expect("a whole leaf");
                    tabulate::<V, WORDS>(&mut tables, diagonals, outer_lookups);
                    for first in (start..end).step_by(CHUNK) {
                        let hits = pairs.test::<V, WORDS>(
                            &tables,
                            outer_lookups,
                            &arrays,
                            first..end.min(first + CHUNK),
                        );
                        pairs.collect::<V>(hits, starts);
                    }
                }
            }
        }
        pairs.look_up();
        Ok(pairs.total)
    }
}

/// Copies the placements of `start..end` that are on none of `diagonals` to `end..`, and returns
/// their padded number.
#[inline(always)]
fn drop_on<V: Vector, const WORDS: usize>(
    diagonals: u32,
    arrays: &mut [&mut [u32]; WORDS],
    start: usize,
    end: usize,
) -> usize {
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
            let lanes = words[0].and(V::splat(diagonals)).zeros();
            for (words, array) in words.into_iter().zip(arrays) {
                words.store_selected(lanes, from_raw_parts_mut(array.add(len + kept), V::LANES));
            }
            kept += lanes.count_ones() as usize;
        }
        V::splat(PADDING).store(from_raw_parts_mut(arrays[0].add(len + kept), V::LANES));
    }
    kept.next_multiple_of(V::LANES)
}

/// Makes a leaf's look-up tables, of which each word after the first has `outer_lookups`.
#[inline(always)]
fn tabulate<V: Vector, const WORDS: usize>(
    tables: &mut [[V::Unions; MAX_LOOKUPS]; WORDS],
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

/// Finds the peaceful pairs at the leaves, and adds up their worth.
struct Pairs<'a> {
    scratch: &'a mut Sifter,
    worth: &'a [u16],
    /// Cells not yet looked up.
    waiting: usize,

    total: u128,
}

impl Pairs<'_> {
    /// Notes the stream placements of `range` that have partners in the leaf; returns how many.
    #[inline(always)]
    fn test<V: Vector, const WORDS: usize>(
        &mut self,
        tables: &[[V::Unions; MAX_LOOKUPS]; WORDS],
        outer_lookups: usize,
        arrays: &[&mut [u32]; WORDS],
        range: std::ops::Range<usize>,
    ) -> usize {
        let arrays = arrays.each_ref().map(|array| &array[range.clone()]);
        let mut hits = 0;
        for index in 0..range.len() / V::LANES {
            let (mut attacked, mut words) = (V::splat(0), V::splat(0));
            for (word, (array, tables)) in arrays.iter().zip(tables).enumerate() {
                words = V::load(&array[index * V::LANES..]);
                let most = if word == 0 {
                    CENTRAL_BITS / V::INDEX_BITS
                } else {
                    (TAG_SHIFT as usize).div_ceil(V::INDEX_BITS)
                };
                for (lookup, table) in tables[..most].iter().enumerate() {
                    if word > 0 && lookup == outer_lookups {
                        break;
                    }
                    attacked =
                        attacked.or(words.shr((lookup * V::INDEX_BITS) as u32).unions(table));
                }
            }
            let partners = attacked.xor(V::splat(!0));
            let lanes = partners.nonzeros();
            // The remainders change nothing, and spare the bounds checks.
            partners.store_selected(lanes, &mut self.scratch.partners[hits % CHUNK..]);
            words.store_selected(lanes, &mut self.scratch.tags[hits % CHUNK..]);
            hits += lanes.count_ones() as usize;
        }
        hits
    }

    /// Each round takes the first partner of every hit, and keeps the hits that have more.
    #[inline(always)]
    fn collect<V: Vector>(&mut self, mut hits: usize, starts: &[u32; LEAF]) {
        while hits > 0 {
            if self.waiting + hits > CELLS {
                self.look_up();
            }
            let Sifter { partners, tags, cells } = self.scratch;
            let mut left = 0;
            for at in (0..hits).step_by(V::LANES) {
                let (all, words) = (V::load(&partners[at % CHUNK..]), V::load(&tags[at % CHUNK..]));
                let first = all.lowest_bit();
                let cell = first.bit_index().select(starts).add(words.shr(TAG_SHIFT));
                cell.store(&mut cells[(self.waiting + at) % CELLS..]);
                let lanes = all.xor(first).nonzeros() & V::first_lanes(hits - at);
                all.xor(first).store_selected(lanes, &mut partners[left % CHUNK..]);
                words.store_selected(lanes, &mut tags[left % CHUNK..]);
                left += lanes.count_ones() as usize;
            }
            self.waiting += hits;
            hits = left;
        }
    }

    #[inline(never)]
    fn look_up(&mut self) {
        // At most `CELLS` 16-bit values, so the sum fits.
        let cells = &self.scratch.cells[..std::mem::take(&mut self.waiting)];
        self.total +=
            u128::from(cells.iter().map(|&cell| u32::from(self.worth[cell as usize])).sum::<u32>());
    }
}
