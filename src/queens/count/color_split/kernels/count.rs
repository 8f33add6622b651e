//! The counting join: test every pair, a slab of placements at a time.
//!
//! For each square of the stream's class, one vector says which placements of a slab leave it safe.
//! Two columns are merged into a table with an entry for each pair of rows. A stream placement then
//! costs one look-up per two queens, and one popcount, for every placement of the slab.

use super::super::board::{Class, Column};
use super::super::part::MAX_COUNTED_QUEENS;
use super::slabs::Home;
use super::{Aligned, Generator, Listing, Matrix, Slabs};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// Slabs that share one pass over the stream, if their tables fit in `TABLE_BYTES`.
const MAX_ABREAST: usize = 4;
/// Entries in one slab's tables. The odd part staggers the slabs over the cache's sets.
const SLOT_ENTRIES: usize = MAX_COUNTED_QUEENS / 2 * 256 + 21;
/// An offset into the tables counts this many words, the most that an x86 address can scale by.
const OFFSET_WORDS: usize = 2;
/// Any 16-bit offset is in bounds, which spares the checks; pages that are not used cost nothing.
const TABLE_WORDS: usize = (OFFSET_WORDS << 16) + MAX_ABREAST * SLOT_ENTRIES * MAX_LANES;

/// Where a placement's entry lies in the table of each pair of columns.
type Offsets = [u16; MAX_COUNTED_QUEENS / 2];

/// The placements of one column set, grouped by row set.
#[derive(Default)]
pub(crate) struct Stream {
    entries: Vec<Offsets>,
    /// Shortest first, so that the end of each run's loop is predicted.
    runs: Vec<Run>,
    columns: Vec<Column>,
    class: Option<Class>,
}

#[derive(Clone, Copy)]
struct Run {
    /// The row set's tag; within the kernel, where its row of the matrix starts.
    target: usize,
    start: usize,
    len: usize,
}

impl Stream {
    /// Lists placements whose tags are `0..sets`.
    pub(crate) fn fill(
        &mut self,
        generator: &mut Generator,
        listing: Listing<'_>,
        sets: usize,
        context: &Context,
    ) -> Result<(), Error> {
        self.class = Some(listing.class);
        self.columns = listing.class.columns_of(listing.columns).collect();
        assert!(self.columns.len() <= MAX_COUNTED_QUEENS);
        let height = listing.class.rows.count() as u32;
        let mut cursors = vec![0; sets];
        let mut unsorted = Vec::with_capacity(self.entries.len());
        generator.list(listing, context, &mut |chunk| {
            unsorted
                .extend(chunk.tags.iter().zip(chunk.rows).map(|(&tag, &rows)| [tag >> 16, rows]));
            chunk.tags.iter().for_each(|&tag| cursors[tag as usize >> 16] += 1);
            Ok(())
        })?;

        self.runs.clear();
        self.runs.extend(cursors.iter().enumerate().map(|(target, &len)| Run {
            target,
            start: 0,
            len,
        }));
        self.runs.sort_unstable_by_key(|run| run.len);
        let mut end = 0;
        for run in &mut self.runs {
            (run.start, cursors[run.target]) = (end, end);
            end += run.len;
        }
        self.entries.resize(end, [0; 4]);
        // The tables follow each other without gaps, to spread evenly over the cache's sets.
        let (height, scale) = (height as u64, (simd::lanes(context.simd()) / OFFSET_WORDS) as u64);
        let tables = height * height * bytemuck::cast::<Offsets, u64>([0, 1, 2, 3]);
        for &[set, rows] in unsorted.iter() {
            let pairs = rows.to_le_bytes().map(u16::from);
            let pairs: u64 = bytemuck::cast(pairs);
            let (low, high) = (pairs & 0x000f_000f_000f_000f, pairs >> 4 & 0x000f_000f_000f_000f);
            self.entries[cursors[set as usize]] =
                bytemuck::cast((tables + height * high + low) * scale);
            cursors[set as usize] += 1;
        }
        Ok(())
    }
}

/// Scratch space for the counting join.
#[derive(Default)]
pub(crate) struct Counter {
    tables: Aligned,
    runs: Vec<Run>,
}

impl Counter {
    pub(crate) const BYTES: usize = TABLE_WORDS * size_of::<u32>();

    /// Counts the peaceful pairs of every two row sets. The stream's row set `tag` gets row
    /// `rows[tag]` of `out`, or is left out if `rows` ends before it; the columns are the slabs' places.
    pub(crate) fn join(
        &mut self,
        slabs: &Slabs,
        stream: &Stream,
        rows: &[u32],
        out: &mut Matrix,
        context: &Context,
    ) -> Result<(), Error> {
        out.reshape(rows.len(), slabs.places.len());
        let placed = |run: &Run| {
            Some(Run { target: *rows.get(run.target)? as usize * out.stride(), ..*run })
        };
        self.runs.clear();
        self.runs.extend(stream.runs.iter().filter_map(placed));
        self.tables.reserve(TABLE_WORDS);
        let tables = self.tables.words_mut().first_chunk_mut().expect("just reserved");
        simd::dispatch(
            context.simd(),
            Pass { slabs, stream, runs: &self.runs, tables, out: out.cells_mut(), context },
        )
    }
}

struct Pass<'a> {
    slabs: &'a Slabs,
    stream: &'a Stream,
    runs: &'a [Run],
    tables: &'a mut [u32; TABLE_WORDS],
    out: &'a mut [u32],
    context: &'a Context,
}

impl Kernel for Pass<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Result<(), Error> {
        match self.stream.columns.len() {
            0..=4 => self.all_slabs::<V, 2>(),
            5..=6 => self.all_slabs::<V, 3>(),
            _ => self.all_slabs::<V, 4>(),
        }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn all_slabs<V: Vector, const PAIRS: usize>(&mut self) -> Result<(), Error> {
        let class = self.stream.class.expect("the stream was filled");
        let (height, queens) = (class.rows.count(), self.stream.columns.len());
        let table_bytes = (queens / 2 * height * height + height).max(1) * size_of::<V>();
        let most_abreast =
            (super::super::knob("TB", 34) * 1024 / table_bytes).clamp(1, MAX_ABREAST);
        let mut next = 0;
        while next < self.slabs.homes.len() {
            self.context.check()?;
            let homes = &self.slabs.homes[next..];
            let abreast = homes.len().div_ceil(homes.len().div_ceil(most_abreast));
            for slot in 0..abreast {
                self.tabulate::<V, PAIRS>(class, next + slot, slot);
            }
            match abreast {
                1 => self.tally::<V, PAIRS, 1>(homes),
                2 => self.tally::<V, PAIRS, 2>(homes),
                3 => self.tally::<V, PAIRS, 3>(homes),
                _ => self.tally::<V, PAIRS, 4>(homes),
            }
            next += abreast;
        }
        Ok(())
    }

    /// Fills one slab's `slot` of every entry of the tables.
    #[inline(always)]
    fn tabulate<V: Vector, const PAIRS: usize>(&mut self, class: Class, slab: usize, slot: usize) {
        let (n, height, slab) = (class.n(), class.rows.count(), self.slabs.slab(slab));
        let present = V::load(&slab[2 * n * V::LANES..]);
        let mut safe = [[present; 16]; 2];
        for pair in 0..PAIRS {
            // A column that the stream lacks has one row, which is always safe.
            let mut heights = [1; 2];
            for side in 0..2 {
                safe[side][0] = present;
                let Some(column) = self.stream.columns.get(2 * pair + side) else { continue };
                heights[side] = height;
                for (row, safe) in safe[side][..height].iter_mut().enumerate() {
                    let rising = V::load(&slab[(column.rising + row) * V::LANES..]);
                    let falling = V::load(&slab[(n + column.falling + row) * V::LANES..]);
                    *safe = present.and_not(rising.or(falling));
                }
            }
            for (high_row, &high) in safe[1][..heights[1]].iter().enumerate() {
                for (low_row, &low) in safe[0][..heights[0]].iter().enumerate() {
                    let entry = slot * SLOT_ENTRIES + (pair * height + high_row) * height + low_row;
                    low.and(high).store(&mut self.tables[entry * V::LANES..]);
                }
            }
        }
    }

    /// Counts each run's peaceful pairs with the tabulated slabs, which belong to `homes`.
    #[inline(always)]
    fn tally<V: Vector, const PAIRS: usize, const ABREAST: usize>(&mut self, homes: &[Home]) {
        let homes: [Home; ABREAST] = *homes.first_chunk().expect("a home for each slab");
        let (tables, entries, first_column) =
            (&*self.tables, &self.stream.entries[..], homes[0].column);
        for run in self.runs {
            let out = &mut self.out[run.target + first_column..][..ABREAST * 2 * V::LANES];
            let (mut rest, mut is_fresh) = (&entries[run.start..][..run.len], true);
            loop {
                // The narrow tallies are widened before they can overflow.
                let (placements, later) = rest.split_at(rest.len().min(V::TALLY_LIMIT));
                let mut tallies = [V::splat(0); ABREAST];
                for offsets in placements {
                    for (slot, tally) in tallies.iter_mut().enumerate() {
                        let mut alive = V::splat(!0);
                        for &offset in &offsets[..PAIRS] {
                            let word =
                                OFFSET_WORDS * usize::from(offset) + slot * SLOT_ENTRIES * V::LANES;
                            alive = alive.and(V::load(&tables[word..]));
                        }
                        *tally = tally.tally(alive);
                    }
                }
                for (tally, home) in tallies.into_iter().zip(homes) {
                    let column = (home.column - first_column).min((ABREAST - 1) * 2 * V::LANES);
                    let (low_cells, high_cells) =
                        out[column..][..2 * V::LANES].split_at_mut(V::LANES);
                    let [mut low, mut high] = tally.tallied();
                    if !(is_fresh && home.is_first) {
                        (low, high) = (low.add(V::load(low_cells)), high.add(V::load(high_cells)));
                    }
                    low.store(low_cells);
                    high.store(high_cells);
                }
                if later.is_empty() {
                    break;
                }
                (rest, is_fresh) = (later, false);
            }
        }
    }
}
