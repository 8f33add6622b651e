//! The counting join: test every pair, a slab of placements at a time.
//!
//! For each square of the stream's class, one vector says which placements of a slab leave it safe.
//! Two columns are merged into a table with an entry for each pair of rows. A stream placement then
//! costs one look-up per two queens, and one popcount, for every placement of the slab.

use super::super::board::{Class, Column};
use super::super::part::MAX_COUNTED_QUEENS;
use super::{Aligned, Generator, Listing, Matrix, Slabs};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// Slabs that share one pass over the stream, if their tables fit in `TABLE_BYTES`.
const MAX_ABREAST: usize = 3;
const TABLE_WORDS: usize = MAX_COUNTED_QUEENS / 2 * 256 * MAX_ABREAST * MAX_LANES;

/// The placements of one column set, grouped by row set.
#[derive(Default)]
pub(crate) struct Stream {
    /// Byte `p` is the entry of the `p`-th pair of columns' table.
    entries: Vec<[u8; 4]>,
    /// Shortest first, so that the end of each run's loop is predicted.
    runs: Vec<Run>,
    columns: Vec<Column>,
    class: Option<Class>,
    unsorted: Vec<(u32, [u8; 4])>,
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
        self.unsorted.clear();
        generator.list(listing, context, &mut |chunk| {
            // Entries are numbered densely, so that a table spreads over all of the cache's sets.
            let entries = |rows: u32| (rows & 0x0f0f_0f0f) + height * (rows >> 4 & 0x0f0f_0f0f);
            let placements = chunk.tags.iter().zip(chunk.rows);
            self.unsorted
                .extend(placements.map(|(&tag, &rows)| (tag >> 16, entries(rows).to_le_bytes())));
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
        for &(set, entries) in &self.unsorted {
            self.entries[cursors[set as usize]] = entries;
            cursors[set as usize] += 1;
        }
        Ok(())
    }

    /// The most placements of one row set.
    pub(crate) fn longest(&self) -> usize {
        self.runs.last().map_or(0, |run| run.len)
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
            (super::super::knob("TB", 44) * 1024 / table_bytes).clamp(1, MAX_ABREAST);
        for (shelf, slabs) in self.slabs.shelves.iter().enumerate() {
            let mut next = slabs.start;
            while next < slabs.end {
                self.context.check()?;
                let left = slabs.end - next;
                let abreast = left.div_ceil(left.div_ceil(most_abreast));
                let (column, is_first) = (2 * V::LANES * shelf, next == slabs.start);
                for slot in 0..abreast {
                    self.tabulate::<V, PAIRS>(class, next + slot, slot, abreast);
                }
                let (runs, entries) = (self.runs, &self.stream.entries[..]);
                let out = &mut self.out[column..];
                match abreast {
                    1 => tally_runs::<V, PAIRS, 1>(self.tables, runs, entries, out, is_first),
                    2 => tally_runs::<V, PAIRS, 2>(self.tables, runs, entries, out, is_first),
                    _ => tally_runs::<V, PAIRS, 3>(self.tables, runs, entries, out, is_first),
                }
                next += abreast;
            }
        }
        Ok(())
    }

    /// Fills one slab's `slot` of every entry of the tables.
    #[inline(always)]
    fn tabulate<V: Vector, const PAIRS: usize>(
        &mut self,
        class: Class,
        slab: usize,
        slot: usize,
        abreast: usize,
    ) {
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
                    let entry = 256 * pair + height * high_row + low_row;
                    low.and(high).store(&mut self.tables[(entry * abreast + slot) * V::LANES..]);
                }
            }
        }
    }
}

/// Adds each run's peaceful pairs to its cells of one shelf, or sets them if `is_first`.
#[inline(always)]
fn tally_runs<V: Vector, const PAIRS: usize, const ABREAST: usize>(
    tables: &[u32; TABLE_WORDS],
    runs: &[Run],
    entries: &[[u8; 4]],
    out: &mut [u32],
    is_first: bool,
) {
    for run in runs {
        let (low_cells, high_cells) = out[run.target..][..2 * V::LANES].split_at_mut(V::LANES);
        let (mut low, mut high) = (V::splat(0), V::splat(0));
        // The narrow tallies are widened before they can overflow.
        for placements in entries[run.start..][..run.len].chunks(V::TALLY_LIMIT) {
            let mut tallies = [V::splat(0); ABREAST];
            for entries in placements {
                for (slot, tally) in tallies.iter_mut().enumerate() {
                    let mut alive = V::splat(!0);
                    for (pair, &entry) in entries[..PAIRS].iter().enumerate() {
                        let entry = 256 * pair + usize::from(entry);
                        alive = alive.and(V::load(&tables[(entry * ABREAST + slot) * V::LANES..]));
                    }
                    *tally = tally.tally(alive);
                }
            }
            for tally in tallies {
                let [more_low, more_high] = tally.tallied();
                (low, high) = (low.add(more_low), high.add(more_high));
            }
        }
        if !is_first {
            (low, high) = (low.add(V::load(low_cells)), high.add(V::load(high_cells)));
        }
        low.store(low_cells);
        high.store(high_cells);
    }
}
