//! The stream of the counting join: placements, as offsets into tables.
//!
//! The columns are taken in pairs. A pair's table has an entry for every two rows, and a placement
//! is one entry of each table.

use super::super::board::Column;
use super::super::part::MAX_COUNTED_QUEENS;
use super::{Generator, Listing};
use crate::{Context, Error, simd};

pub(super) const MAX_PAIRS: usize = MAX_COUNTED_QUEENS / 2;
/// An offset into the tables counts this many words, the most that an x86 address can scale by.
pub(super) const OFFSET_WORDS: usize = 2;

/// For each pair of columns, where entry `(pair * height + second row) * height + first row` lies.
/// The tables so follow each other without gaps, and spread evenly over the cache's sets.
pub(super) type Offsets = [u16; MAX_PAIRS];

/// The placements of one column set, grouped by row set.
#[derive(Default)]
pub(crate) struct Stream {
    pub(super) placements: Vec<Offsets>,
    /// Shortest first, so that the end of each run's loop is predicted.
    pub(super) runs: Vec<Run>,
    pub(super) columns: Vec<Column>,
    /// The rows of the class.
    pub(super) height: usize,
}

/// The placements of one row set.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) tag: u32,
    pub(super) start: u32,
    pub(super) len: u32,
}

impl Stream {
    /// Lists placements whose tags count from zero.
    pub(crate) fn fill(
        &mut self,
        generator: &mut Generator,
        listing: &Listing,

        context: &Context,
    ) -> Result<(), Error> {
        self.columns = listing.class.columns_of(listing.columns).collect();
        self.height = listing.class.rows.count();
        assert!(self.columns.len() <= MAX_COUNTED_QUEENS);

        let (mut unsorted, mut cursors) =
            (Vec::with_capacity(self.placements.len()), vec![0; listing.row_sets.len()]);
        generator.list(listing, context, &mut |chunk| {
            unsorted
                .extend(chunk.tags.iter().zip(chunk.rows).map(|(&tag, &rows)| (tag >> 16, rows)));
            chunk.tags.iter().for_each(|&tag| cursors[tag as usize >> 16] += 1);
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
        // All four offsets at once, in the quarters of a word.
        let (height, scale) =
            (self.height as u64, (simd::lanes(context.simd()) / OFFSET_WORDS) as u64);
        let (tables, nibbles) =
            (height * height * quarters([0, 1, 2, 3]), quarters([0xf; MAX_PAIRS]));
        for (tag, rows) in unsorted {
            let pairs = quarters(rows.to_le_bytes().map(u16::from));
            let entries = tables + height * (pairs >> 4 & nibbles) + (pairs & nibbles);
            self.placements[cursors[tag as usize] as usize] = bytemuck::cast(entries * scale);
            cursors[tag as usize] += 1;
        }
        Ok(())
    }
}

fn quarters(values: Offsets) -> u64 {
    bytemuck::cast(values)
}
