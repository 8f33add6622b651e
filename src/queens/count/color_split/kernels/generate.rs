//! Listing the peaceful placements of one class, many row sets at once.
//!
//! Like `frontier`, this keeps a level of partial placements for each column and advances a batch
//! at a time. Every placement of a level has the same number of rows left, so all of them are
//! tried in a loop of fixed length, and nothing branches on a placement.

use super::super::board::{Class, Column, LineSet};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

const BATCH: usize = 128;
/// A level that holds less than a batch gets up to 15 children for each of a batch of parents.
const ROOM: usize = 16 * BATCH;

/// Which placements to list.
pub(crate) struct Listing {
    pub(crate) class: Class,
    pub(crate) columns: LineSet,
    /// The row sets, each with the tag that its placements get.
    pub(crate) row_sets: Vec<(LineSet, usize)>,
}

/// Some finished placements, in no particular order.
pub(super) struct Chunk<'a> {
    /// The tag, in the high half.
    pub(super) tags: &'a [u32],
    pub(super) rising: &'a [u32],
    pub(super) falling: &'a [u32],
    /// Nibble `c` is the row of the queen in the `c`-th column, for up to eight columns.
    pub(super) rows: &'a [u32],
}

#[derive(Clone)]
struct Level {
    /// As in a [`Chunk`]; the low half of a tag's word has the rows that are still open.
    fields: [[u32; ROOM + MAX_LANES]; 4],
    len: usize,
}

/// Scratch space for listing.
#[derive(Default)]
pub(crate) struct Generator {
    levels: Vec<Level>,
}

type Sink<'a> = dyn FnMut(Chunk<'_>) -> Result<(), Error> + 'a;

impl Generator {
    /// The scratch space for a class of so many queens.
    pub(crate) fn bytes(queens: usize) -> usize {
        (queens + 1) * size_of::<Level>()
    }

    /// Passes every placement to `sink`.
    pub(super) fn list(
        &mut self,
        listing: &Listing,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let columns: Vec<Column> = listing.class.columns_of(listing.columns).collect();
        assert!(columns.len() < 16, "no class has room for 16 queens");
        if self.levels.len() <= columns.len() {
            self.levels.reserve_exact(columns.len() + 1 - self.levels.len());
            self.levels
                .resize(columns.len() + 1, Level { fields: [[0; ROOM + MAX_LANES]; 4], len: 0 });
        }
        let levels = &mut self.levels[..=columns.len()];
        levels.iter_mut().for_each(|level| level.len = 0);
        simd::dispatch(
            context.simd(),
            Walk { levels, columns: &columns, row_sets: &listing.row_sets, context, sink },
        )
    }
}

struct Walk<'a, 'b> {
    levels: &'a mut [Level],
    columns: &'a [Column],
    row_sets: &'a [(LineSet, usize)],
    context: &'a Context,
    sink: &'a mut Sink<'b>,
}

impl Kernel for Walk<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<(), Error> {
        let Walk { levels, columns, row_sets, context, sink } = self;
        let mut seeds = row_sets.chunks(BATCH);
        // Nothing more reaches the shallowest level, so it does not wait for a full batch.
        for shallowest in 0..levels.len() {
            let mut depth = shallowest;
            loop {
                if depth == 0 && levels[0].len == 0 {
                    levels[0].seed(seeds.next().unwrap_or_default());
                }
                match &mut levels[depth..] {
                    [level, ..] if level.len == 0 => break,
                    [level, next, ..] => {
                        level.advance::<V>(next, columns, depth);
                        depth += 1;
                    }
                    finished => {
                        context.check()?;
                        sink(finished[0].take())?;
                    }
                }
                while depth > shallowest && levels[depth].len < BATCH {
                    depth -= 1;
                }
            }
        }
        Ok(())
    }
}

impl Level {
    /// Fills the first level, whose other fields stay zero.
    fn seed(&mut self, row_sets: &[(LineSet, usize)]) {
        for &(rows, tag) in row_sets {
            self.fields[0][self.len] = (tag as u32) << 16 | u32::from(rows.0);
            self.len += 1;
        }
    }

    fn take(&mut self) -> Chunk<'_> {
        let len = std::mem::take(&mut self.len);
        let [tags, rising, falling, rows] = self.fields.each_ref().map(|field| &field[..len]);
        Chunk { tags, rising, falling, rows }
    }

    /// Gives the last batch a queen in column `depth`, in every way.
    #[inline(always)]
    fn advance<V: Vector>(&mut self, next: &mut Level, columns: &[Column], depth: usize) {
        let (start, end, mut filled) = (self.len.saturating_sub(BATCH), self.len, next.len);
        let (to_rising, to_falling) = (columns[depth].rising as u32, columns[depth].falling as u32);
        for at in (start..end).step_by(V::LANES) {
            // The remainders change nothing, and spare the bounds checks.
            let (lanes, at, [open, rising, falling, rows]) =
                (V::first_lanes(end - at), at % ROOM, &self.fields);
            let (open, rows) = (V::load(&open[at..]), V::load(&rows[at..]));
            let (rising, falling) = (V::load(&rising[at..]), V::load(&falling[at..]));
            let attacked = rising.shr(to_rising).or(falling.shr(to_falling));
            let mut untried = open;
            for _ in depth..columns.len() {
                let queen = untried.lowest_bit();
                untried = untried.xor(queen);
                let safe = lanes & queen.and(attacked).zeros();
                let child = [
                    open.xor(queen),
                    rising.or(queen.shl(to_rising)),
                    falling.or(queen.shl(to_falling)),
                    rows.or(queen.bit_index().shl(4 * depth as u32 % 32)),
                ];
                for (words, field) in next.fields.iter_mut().zip(child) {
                    field.store_selected(safe, &mut words[filled % ROOM..]);
                }
                filled += safe.count_ones() as usize;
            }
        }
        (self.len, next.len) = (start, filled);
    }
}
