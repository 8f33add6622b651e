//! Listing the placements of one class, for one column set and many row sets at once.
//!
//! A *placement* puts one queen on each of some rows and columns of a class of squares, with no two
//! on a diagonal.
//!
//! This is the search of `frontier.rs`, column by column. *Level* `d` is a stack of the partial
//! placements that have queens in the first `d` columns, and a vector holds one of them in each
//! lane. All placements of a level have equally many rows left, so one loop of fixed length tries
//! them all, and nothing branches on a placement. A *tag* travels with each placement, to say which
//! row set it came from.
//!
//! For example, with rows 0, 2, 4 and columns 0, 2, 6, and writing the row of each column's queen:
//!
//! ```text
//! level 0     level 1     level 2     level 3
//! []          [0]         [0 4]       [0 4 2]      [0 2] is on one diagonal
//!             [2]                                  so are [2 0] and [2 4]
//!             [4]         [4 0]       [4 0 2]      and [4 2]
//! ```
//!
//! ```text
//! level[0] = an empty placement for each row set, a batch at a time
//! while some level has placements:
//!     d = the deepest level with a full batch, or else the shallowest that has placements
//!     if d is the last level: pass its placements to the caller
//!     else take a batch off level[d], and for a vector of them at a time:
//!         attacked = the rows whose square in column d is on a diagonal in use
//!         repeat once for each open row:
//!             queen = the lowest open row that is not yet tried
//!             compress the children whose queen is not attacked onto level[d + 1]
//! ```

use std::ops::Range;

use super::board::{Class, ColumnDiagonals, LineSet};
use super::part::Part;
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// Placements that are expanded in one go: enough to hide the loop's mispredicted end.
const BATCH: usize = 128;
/// A level always holds fewer placements than this: it gets up to 15 children for each of a batch
/// of parents, and only while it has less than a batch.
const ROOM: usize = 16 * BATCH;
/// A listed placement has its tag in the high half of a word.
pub(super) const LISTED_TAG_SHIFT: u32 = 16;

/// Which placements to list: those of `columns` with each of `row_sets`.
pub(crate) struct Listing {
    pub(super) class: Class,
    pub(super) columns: LineSet,
    /// The row sets, each with the tag that its placements get.
    pub(super) row_sets: Vec<(LineSet, usize)>,
}

impl Listing {
    /// The placements of the `i`-th of `row_sets` get the tag `i`.
    pub(super) fn new(
        class: Class,
        columns: LineSet,
        row_sets: impl IntoIterator<Item = LineSet>,
    ) -> Listing {
        Listing { class, columns, row_sets: row_sets.into_iter().zip(0..).collect() }
    }

    /// The same listing, with tags that count from `first`.
    pub(super) fn tagged_from(mut self, first: usize) -> Listing {
        self.row_sets.iter_mut().for_each(|(_, tag)| *tag += first);
        self
    }
}

/// The four lists that a unit needs. Each takes a column set and a range of row sets.
impl Part {
    pub(super) fn list_dense_tile(&self, v: usize, s: Range<usize>) -> Listing {
        Listing::new(self.dense_tile(), self.v.sets[v].dense, self.s.dense(s))
    }

    pub(super) fn list_dense_stream(&self, u: usize, r: Range<usize>) -> Listing {
        Listing::new(self.dense_stream(), self.u.sets[u].dense, self.r.dense(r))
    }

    pub(super) fn list_sparse_tile(&self, v: usize, r: Range<usize>) -> Listing {
        Listing::new(self.sparse_tile(), self.v.sets[v].sparse, self.r.sparse(r))
    }

    pub(super) fn list_sparse_stream(&self, u: usize, s: Range<usize>) -> Listing {
        Listing::new(self.sparse_stream(), self.u.sets[u].sparse, self.s.sparse(s))
    }

    /// The typical lengths of the dense tile's and the dense stream's lists, for one row set.
    pub(super) fn dense_lengths(&self) -> [f64; 2] {
        [
            self.dense_tile().typical_placements(self.s.queens),
            self.dense_stream().typical_placements(self.r.queens),
        ]
    }

    /// The same for the sparse color.
    pub(super) fn sparse_lengths(&self) -> [f64; 2] {
        [
            self.sparse_tile().typical_placements(self.r.sparse_queens()),
            self.sparse_stream().typical_placements(self.s.sparse_queens()),
        ]
    }
}

/// Some finished placements, in no particular order. Placement `i` is word `i` of each slice.
pub(super) struct Chunk<'a> {
    /// The tag, shifted left by [`LISTED_TAG_SHIFT`].
    pub(super) tags: &'a [u32],
    /// A bit for each rising diagonal that has a queen.
    pub(super) rising: &'a [u32],
    /// A bit for each falling diagonal that has a queen.
    pub(super) falling: &'a [u32],
    /// Nibble `c` is the class's row of the queen in the `c`-th column. Meaningless if there are
    /// more than eight columns.
    pub(super) rows: &'a [u32],
}

/// The partial placements that have the same number of queens.
#[derive(Clone)]
struct Level {
    /// The four arrays of a [`Chunk`]. Below the tag, the first has a bit for each open row.
    fields: [[u32; ROOM + MAX_LANES]; 4],
    len: usize,
}

/// Lists placements. It keeps its levels between calls, to save allocating them.
#[derive(Default)]
pub(crate) struct Generator {
    levels: Vec<Level>,
}

/// Receives the finished placements.
type Sink<'a> = dyn FnMut(Chunk<'_>) -> Result<(), Error> + 'a;

impl Generator {
    /// The memory that listing takes for a class with so many queens.
    pub(super) fn bytes(queens: usize) -> usize {
        (queens + 1) * size_of::<Level>()
    }

    /// Passes every placement of `listing` to `sink`.
    pub(super) fn list(
        &mut self,
        listing: &Listing,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let columns: Vec<_> = listing.class.diagonals_of(listing.columns).collect();
        assert!(columns.len() < 16, "no class has room for 16 queens");
        if self.levels.len() <= columns.len() {
            let empty = Level { fields: [[0; ROOM + MAX_LANES]; 4], len: 0 };
            self.levels.reserve_exact(columns.len() + 1 - self.levels.len());
            self.levels.resize(columns.len() + 1, empty);
        }
        let levels = &mut self.levels[..=columns.len()];
        levels.iter_mut().for_each(|level| level.len = 0);
        let row_sets = &listing.row_sets;
        let kernel = ListPlacements { levels, columns: &columns, row_sets, context, sink };
        simd::dispatch(context.simd(), kernel)
    }
}

/// The kernel of [`Generator::list`].
struct ListPlacements<'a, 'b> {
    /// One more than there are columns.
    levels: &'a mut [Level],
    columns: &'a [ColumnDiagonals],
    row_sets: &'a [(LineSet, usize)],
    context: &'a Context,
    sink: &'a mut Sink<'b>,
}

impl Kernel for ListPlacements<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Result<(), Error> {
        let ListPlacements { levels, columns, row_sets, context, sink } = self;
        let mut seeds = row_sets.chunks(BATCH);
        // The levels above `shallowest` are empty. Nothing more can reach it, so it alone does not
        // wait for a full batch.
        for shallowest in 0..levels.len() {
            let mut depth = shallowest;
            loop {
                if depth == 0 && levels[0].len == 0 {
                    levels[0].seed(seeds.next().unwrap_or_default());
                }
                match &mut levels[depth..] {
                    [level, ..] if level.len == 0 => break,
                    [level, next, ..] => {
                        level.expand::<V>(next, columns, depth);
                        depth += 1;
                    }
                    last => {
                        context.check()?;
                        sink(last[0].take())?;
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
    /// Adds an empty placement for each row set. Only for level 0, whose other fields stay zero.
    fn seed(&mut self, row_sets: &[(LineSet, usize)]) {
        for &(rows, tag) in row_sets {
            self.fields[0][self.len] = (tag as u32) << LISTED_TAG_SHIFT | u32::from(rows.0);
            self.len += 1;
        }
    }

    /// Empties the last level, and returns what it held.
    fn take(&mut self) -> Chunk<'_> {
        let len = std::mem::take(&mut self.len);
        let [tags, rising, falling, rows] = self.fields.each_ref().map(|field| &field[..len]);
        Chunk { tags, rising, falling, rows }
    }

    /// Takes off the top batch, and adds to `next` every way to give it a queen in column `depth`.
    #[inline(always)]
    fn expand<V: Vector>(&mut self, next: &mut Level, columns: &[ColumnDiagonals], depth: usize) {
        let (start, end) = (self.len.saturating_sub(BATCH), self.len);
        let mut next_len = next.len;
        // Shifting a row's bit left by these gives the bits of its diagonals in this column.
        let (to_rising, to_falling) = (columns[depth].rising as u32, columns[depth].falling as u32);
        for at in (start..end).step_by(V::LANES) {
            let lanes = V::first_lanes(end - at);
            // `at` and `next_len` are always below `ROOM`; `% ROOM` lets the compiler drop the
            // bounds checks.
            let at = at % ROOM;
            let [open, rising, falling, rows] = &self.fields;
            let (open, rows) = (V::load(&open[at..]), V::load(&rows[at..]));
            let (rising, falling) = (V::load(&rising[at..]), V::load(&falling[at..]));
            let attacked = rising.shr(to_rising).or(falling.shr(to_falling));
            let mut untried = open;
            // As many rows are open as columns are left, so this never reaches the tag's bits.
            for _ in depth..columns.len() {
                let queen = untried.lowest_bit();
                untried = untried.xor(queen);
                let safe = lanes & queen.and(attacked).zero_mask();
                let child = [
                    open.xor(queen),
                    rising.or(queen.shl(to_rising)),
                    falling.or(queen.shl(to_falling)),
                    rows.or(queen.bit_index().shl(4 * depth as u32 % 32)),
                ];
                for (array, field) in next.fields.iter_mut().zip(child) {
                    field.compress_store(safe, &mut array[next_len % ROOM..]);
                }
                next_len += safe.count_ones() as usize;
            }
        }
        (self.len, next.len) = (start, next_len);
    }
}
