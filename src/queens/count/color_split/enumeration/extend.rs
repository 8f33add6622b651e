//! The two vector steps of enumeration: add a queen to many placements, or add the last two.
//!
//! A lane holds one placement. Some placements have no safe square in a column, and some have five.
//! So that no lane idles, the steps work in *rounds*: each round takes the lowest safe row of every
//! placement in a queue, and keeps only those that have more.
//!
//! ```text
//! safe rows     P: 0110   Q: 0000   R: 1000   S: 1011
//! round 1       P: 0110   R: 1000   S: 1011              three children
//! round 2       P: 0100   S: 1010                        two
//! round 3       S: 1000                                  one
//! ```
//!
//! Most of the time goes into the last two columns. Once their safe rows are known, the diagonals
//! are no longer needed, and a placement shrinks from three words to two, and then to one:
//!
//! ```text
//! pairs   = the placements that have a safe row in both columns
//! singles = in rounds over pairs: take a row of the first column, and strike out the rows of
//!           the second that it attacks; keep the placement if any are left
//! in rounds over singles: take a row of the second column, and add 1 to the count of the rows
//! ```
//!
//! Every array of rows has a vector of zeros after its last placement. A zero lane has no safe row,
//! so the loops can run over whole vectors.

use super::super::board::{ColumnDiagonals, LineSet, MAX_LINES};
use crate::Simd;
use crate::simd::{self, Kernel, MAX_LANES, Vector};

/// The placements that are extended in one go.
pub(super) const BATCH: usize = 256;
/// A level with this many placements is searched before it gets more.
pub(super) const FULL_LEVEL: usize = 2048;
/// No level or queue has this many placements. `% ROOM` thus changes no index, but lets the
/// compiler drop the bounds checks.
const ROOM: usize = (FULL_LEVEL + MAX_LINES * BATCH).next_power_of_two();
/// So many counts that any 16-bit index is in bounds.
pub(super) const TALLY_WINDOW: usize = 1 << 16;
/// A word in a queue has the safe rows in its low half, and the open rows in its high half.
const SAFE_ROWS: u32 = 0xffff;
const OPEN_SHIFT: u32 = 16;

/// One word of each of many placements.
#[repr(align(64))]
struct Words([u32; ROOM + MAX_LANES]);

impl Default for Words {
    fn default() -> Words {
        Words([0; ROOM + MAX_LANES])
    }
}

impl Words {
    #[inline(always)]
    fn load<V: Vector>(&self, at: usize) -> V {
        V::load(&self.0[at % ROOM..])
    }

    #[inline(always)]
    fn from(&mut self, at: usize) -> &mut [u32] {
        &mut self.0[at % ROOM..]
    }

    /// Writes the zeros that follow `len` placements.
    #[inline(always)]
    fn pad(&mut self, len: usize) {
        self.from(len)[..MAX_LANES].fill(0);
    }
}

/// Placements that have queens in the same columns.
#[derive(Default)]
pub(super) struct Level {
    /// A bit for each row that may still get a queen.
    open: Words,
    /// A bit for each diagonal that has a queen.
    rising: Words,
    falling: Words,
    len: usize,
}

/// Scratch space for the rounds.
#[derive(Default)]
pub(super) struct Queues([Words; 4]);

impl Level {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds placements of the listed class, given by their diagonals.
    pub(super) fn seed(&mut self, open: LineSet, rising: &[u32], falling: &[u32]) {
        let added = self.len..self.len + rising.len();
        self.open.0[added.clone()].fill(open.0.into());
        self.rising.0[added.clone()].copy_from_slice(rising);
        self.falling.0[added.clone()].copy_from_slice(falling);
        self.len = added.end;
        self.open.pad(self.len);
    }

    /// Adds to `next` every way to give a queen in `column` to the batch that begins at `start`.
    pub(super) fn extend(
        &self,
        start: usize,
        column: ColumnDiagonals,
        next: &mut Level,
        queues: &mut Queues,
        simd: Simd,
    ) {
        simd::dispatch(simd, Extend { level: self, start, column, next, queues });
    }

    /// Counts every way to give the placements queens in both `columns`, by the rows left open.
    pub(super) fn finish(
        &self,
        columns: [ColumnDiagonals; 2],
        counts: &mut [u32; TALLY_WINDOW],
        queues: &mut Queues,
        simd: Simd,
    ) {
        simd::dispatch(simd, Finish { level: self, columns, counts, queues });
    }

    /// The open rows whose square in `column` is not attacked, for the placements from `at` on.
    #[inline(always)]
    fn safe_rows<V: Vector>(&self, at: usize, column: ColumnDiagonals) -> V {
        let rising = self.rising.load::<V>(at).shr(column.rising as u32);
        let falling = self.falling.load::<V>(at).shr(column.falling as u32);
        self.open.load::<V>(at).and_not(rising.or(falling))
    }
}

/// The kernel of [`Level::extend`].
struct Extend<'a> {
    level: &'a Level,
    start: usize,
    column: ColumnDiagonals,
    next: &'a mut Level,
    queues: &'a mut Queues,
}

impl Kernel for Extend<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Extend { level, start, column, next, queues: Queues([rows, rising, falling, _]) } =
            self;
        let mut queued = 0;
        for at in (start..level.len.min(start + BATCH)).step_by(V::LANES) {
            let safe = level.safe_rows::<V>(at, column);
            let both = safe.or(level.open.load::<V>(at).shl(OPEN_SHIFT));
            let (old_rising, old_falling): (V, V) = (level.rising.load(at), level.falling.load(at));
            let keep = safe.nonzero_mask();
            both.compress_store(keep, rows.from(queued));
            old_rising.compress_store(keep, rising.from(queued));
            old_falling.compress_store(keep, falling.from(queued));
            queued += keep.count_ones() as usize;
        }
        let mut children = next.len;
        while queued > 0 {
            let round = std::mem::take(&mut queued);
            rows.pad(round);
            for at in (0..round).step_by(V::LANES) {
                let (both, old_rising, old_falling): (V, V, V) =
                    (rows.load(at), rising.load(at), falling.load(at));
                let queen = both.lowest_bit();
                let child = children + at;
                both.shr(OPEN_SHIFT).xor(queen).store(next.open.from(child));
                old_rising.or(queen.shl(column.rising as u32)).store(next.rising.from(child));
                old_falling.or(queen.shl(column.falling as u32)).store(next.falling.from(child));

                let rest = both.xor(queen);
                let keep = rest.and(V::splat(SAFE_ROWS)).nonzero_mask();
                rest.compress_store(keep, rows.from(queued));
                old_rising.compress_store(keep, rising.from(queued));
                old_falling.compress_store(keep, falling.from(queued));
                queued += keep.count_ones() as usize;
            }
            children += round;
        }
        next.len = children;
        next.open.pad(children);
    }
}

/// The kernel of [`Level::finish`].
struct Finish<'a> {
    level: &'a Level,
    columns: [ColumnDiagonals; 2],
    counts: &'a mut [u32; TALLY_WINDOW],
    queues: &'a mut Queues,
}

impl Kernel for Finish<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Finish { level, columns, counts, queues } = self;
        let Queues([firsts, seconds, singles, indices]) = queues;
        let mut pairs = 0;
        for at in (0..level.len).step_by(V::LANES) {
            let first = level.safe_rows::<V>(at, columns[0]);
            let second = level.safe_rows::<V>(at, columns[1]);
            let keep = first.nonzero_mask() & second.nonzero_mask();
            let second = second.or(level.open.load::<V>(at).shl(OPEN_SHIFT));
            first.compress_store(keep, firsts.from(pairs));
            second.compress_store(keep, seconds.from(pairs));
            pairs += keep.count_ones() as usize;
        }
        // A queen attacks the other column in its own row, and this many rows above and below.
        let distance = columns[0].rising.abs_diff(columns[1].rising) as u32;
        let mut singles_len = 0;
        while pairs > 0 {
            let round = std::mem::take(&mut pairs);
            if singles_len + round >= ROOM {
                tally::<V>(singles, std::mem::take(&mut singles_len), indices, counts);
            }
            firsts.pad(round);
            seconds.pad(round);
            for at in (0..round).step_by(V::LANES) {
                let (first, second): (V, V) = (firsts.load(at), seconds.load(at));
                let queen = first.lowest_bit();
                let attacked = queen.or(queen.shl(distance)).or(queen.shr(distance));
                let single =
                    second.xor(queen.shl(OPEN_SHIFT)).and_not(attacked.and(V::splat(SAFE_ROWS)));
                let keep = single.and(V::splat(SAFE_ROWS)).nonzero_mask();
                single.compress_store(keep, singles.from(singles_len));
                singles_len += keep.count_ones() as usize;

                let rest = first.xor(queen);
                let keep = rest.nonzero_mask();
                rest.compress_store(keep, firsts.from(pairs));
                second.compress_store(keep, seconds.from(pairs));
                pairs += keep.count_ones() as usize;
            }
        }
        tally::<V>(singles, singles_len, indices, counts);
    }
}

/// Counts each way to give the first `len` of `singles` their last queen.
#[inline(always)]
fn tally<V: Vector>(
    singles: &mut Words,
    mut len: usize,
    indices: &mut Words,
    counts: &mut [u32; TALLY_WINDOW],
) {
    let mut found = 0;
    while len > 0 {
        let round = std::mem::take(&mut len);
        if found + round >= ROOM {
            increment(&indices.0[..std::mem::take(&mut found)], counts);
        }
        singles.pad(round);
        for at in (0..round).step_by(V::LANES) {
            let single: V = singles.load(at);
            let queen = single.lowest_bit();
            // This is the place of the row set.
            single.shr(OPEN_SHIFT).xor(queen).shr(1).store(indices.from(found + at));
            let rest = single.xor(queen);
            let keep = rest.and(V::splat(SAFE_ROWS)).nonzero_mask();
            rest.compress_store(keep, singles.from(len));
            len += keep.count_ones() as usize;
        }
        found += round;
    }
    increment(&indices.0[..found], counts);
}

#[inline(always)]
fn increment(indices: &[u32], counts: &mut [u32; TALLY_WINDOW]) {
    for &index in indices {
        counts[usize::from(index as u16)] += 1;
    }
}
