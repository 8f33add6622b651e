//! The stream of the counting join: its placements, as offsets into look-up tables.
//!
//! `join.rs` takes the stream's columns in pairs, and makes a table for each pair, with an entry
//! for every two rows that its queens can stand on. A placement is then just one entry of each
//! table. If the class has `height` rows, numbered from 0:
//!
//! ```text
//! entry = (pair * height + row of the second queen) * height + row of the first queen
//! ```
//!
//! So the tables follow each other without gaps, and spread evenly over the cache's sets. A column
//! that the stream lacks counts as row 0.
//!
//! In the example of `mod.rs`, the class has the rows 1, 3, 5 and 7. S1 has its queens on rows 7
//! and 3, which are the class's rows 3 and 1. Its first entry is `(0 * 4 + 1) * 4 + 3 = 7`.
//!
//! ```text
//! list the placements, and count them by row set
//! give each row set a run of the array, the shortest first
//! for each placement: append its entries to its row set's run
//! ```

use super::super::board::ColumnDiagonals;
use super::super::listing::{Generator, LISTED_TAG_SHIFT, Listing};
use crate::{Context, Error, simd};

/// The most queens in a class that the counting join can take. No sparse class has more.
pub(crate) const MAX_COUNTED_QUEENS: usize = 8;
/// The most pairs of columns, and so tables, that a stream has.
pub(super) const MAX_PAIRS: usize = MAX_COUNTED_QUEENS / 2;
/// The unit of an offset: two words, or 8 bytes, the most by which an x86 address scales an index.
pub(super) const OFFSET_WORDS: usize = 2;

/// One placement: for each pair of columns, where its entry is in the tables.
pub(super) type Offsets = [u16; MAX_PAIRS];

/// The placements of one column set, grouped by row set.
#[derive(Default)]
pub(crate) struct Stream {
    pub(super) placements: Vec<Offsets>,
    /// Shortest first. Neighbors then have like lengths, so the CPU predicts where each one ends.
    pub(super) runs: Vec<Run>,
    pub(super) columns: Vec<ColumnDiagonals>,
    /// How many rows the class has.
    pub(super) height: usize,
}

/// The stretch of [`Stream::placements`] that belongs to one row set.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// Which row set it is.
    pub(super) tag: u32,
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Stream {
    /// The memory for `sets` lists of some `length`: 8 bytes a placement, in a vector that doubles.
    pub(crate) fn bytes(sets: usize, length: f64) -> f64 {
        2.0 * 8.0 * sets as f64 * length
    }

    /// Lists take 12 bytes more while they are sorted into a stream, or into slabs.
    pub(crate) fn sorting_bytes(sets: usize, length: f64) -> f64 {
        2.0 * 12.0 * sets as f64 * length
    }

    /// Replaces the contents by the placements of `listing`, whose tags must count from zero.
    pub(crate) fn fill(
        &mut self,
        generator: &mut Generator,
        listing: &Listing,
        context: &Context,
    ) -> Result<(), Error> {
        self.columns = listing.class.diagonals_of(listing.columns).collect();
        self.height = listing.class.rows.count();
        assert!(self.columns.len() <= MAX_COUNTED_QUEENS);

        // A counting sort. Each row set's cursor is first its length, and then its next free index.
        let mut unsorted = Vec::with_capacity(self.placements.len());
        let mut cursors = vec![0; listing.row_sets.len()];
        generator.list(listing, context, &mut |chunk| {
            let listed = chunk.tags.iter().zip(chunk.rows);
            unsorted.extend(listed.map(|(&tag, &rows)| (tag >> LISTED_TAG_SHIFT, rows)));
            chunk.tags.iter().for_each(|&tag| cursors[tag as usize >> LISTED_TAG_SHIFT] += 1);
            Ok(())
        })?;

        self.runs.clear();
        self.runs.extend((0..).zip(&cursors).map(|(tag, &len)| Run { tag, start: 0, len }));
        self.runs.sort_unstable_by_key(|run| run.len);
        let mut end = 0;
        for run in &mut self.runs {
            (run.start, cursors[run.tag as usize]) = (end, end);
            end += run.len;
        }
        self.placements.resize(end as usize, Offsets::default());

        // The four offsets are computed together, in the quarters of a `u64`. Each fits 16 bits,
        // so nothing carries from one quarter to the next.
        let height = self.height as u64;
        let offsets_per_entry = (simd::lanes(context.simd()) / OFFSET_WORDS) as u64;
        let table_starts = height * height * quarters([0, 1, 2, 3]);
        let nibbles = quarters([0xf; MAX_PAIRS]);
        for (tag, rows) in unsorted {
            // Each byte of `rows` has the two rows of a pair.
            let pairs = quarters(rows.to_le_bytes().map(u16::from));
            let entries = table_starts + height * (pairs >> 4 & nibbles) + (pairs & nibbles);
            let cursor = &mut cursors[tag as usize];
            self.placements[*cursor as usize] = bytemuck::cast(entries * offsets_per_entry);
            *cursor += 1;
        }
        Ok(())
    }
}

/// Packs four 16-bit numbers into one word.
fn quarters(values: Offsets) -> u64 {
    bytemuck::cast(values)
}
