//! The counting join: test every pair, a whole slab of tile placements at a time.
//!
//! A slab (see `slabs.rs`) has a vector for each diagonal, with a bit for each tile placement. So
//! for any square, `present & !(rising | falling)` has the placements that leave it safe. The AND
//! of these vectors over a stream placement's squares has the placements that are compatible with
//! it, and a popcount counts them.
//!
//! A stream has many placements on the same few squares. So the ANDs for each pair of columns are
//! tabulated first (see `stream.rs`). A stream placement then costs a load for every two queens and
//! one popcount, and that tests 512 pairs on AVX-512.
//!
//! In the example of `mod.rs`, with T0 as the left bit and T1 as the right:
//!
//! ```text
//!        square    rising     falling    safe    table entry    popcount
//! S0     (3, 3)    3: 10      3: 10      01
//!        (7, 5)    6: 00      4: 10      01      01             1
//! S1     (7, 3)    5: 00      5: 01      10
//!        (3, 5)    4: 00      2: 01      10      10             1
//! ```
//!
//! ```text
//! for each slab:
//!     for each pair of stream columns (a, b), and all rows i and j:
//!         table[pair][j][i] = safe(i, a) & safe(j, b)
//!     for each stream row set:
//!         counters = 0
//!         for each of its placements:
//!             compatible = the AND of its entry in each table
//!             counters += the popcount of each half of each lane of compatible
//!         matrix[stream row set][each half's tile row set] += counters
//! ```
//!
//! One *pass* over the stream serves up to four slabs, which share the loads of its offsets.

use super::super::aligned::AlignedWords;
use super::super::board::{ColumnDiagonals, MAX_LINES};
use super::matrix::Matrix;
use super::slabs::{Destination, Slabs};
use super::stream::{MAX_PAIRS, OFFSET_WORDS, Run, Stream};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// The most slabs in a pass. Their tables outgrow the first-level cache, but that costs less than
/// more passes would.
const MAX_PASS_SLABS: usize = 4;
/// Each slab of a pass has a *slot* of this many entries for its tables. The odd extra entries
/// stagger the slots over the cache's sets.
const SLOT_ENTRIES: usize = MAX_PAIRS * MAX_LINES * MAX_LINES + 21;
/// So long that any 16-bit offset is in bounds, which lets the compiler drop the bounds checks.
/// The pages that are never touched cost nothing.
const TABLE_WORDS: usize = (OFFSET_WORDS << 16) + MAX_PASS_SLABS * SLOT_ENTRIES * MAX_LANES;

/// The vector of a diagonal that no placement is on.
static EMPTY_DIAGONAL: [u32; MAX_LANES] = [0; MAX_LANES];

/// Does counting joins. It keeps its buffers between calls, to save allocating them.
#[derive(Default)]
pub(crate) struct Counter {
    tables: AlignedWords,
    /// The stream's runs that are wanted. Here a run's tag is where its row starts in the matrix.
    runs: Vec<Run>,
}

impl Counter {
    /// The memory that the tables take.
    pub(crate) const BYTES: usize = TABLE_WORDS * size_of::<u32>();

    /// The nanoseconds for a cell whose tile and stream have these lengths: some for each pair,
    /// and some for the unused bits of the slabs.
    pub(crate) fn cell_cost([tile, stream]: [f64; 2]) -> f64 {
        0.1 + (tile + 16.0) * stream / 750.0
    }

    /// Fills `out` with the number of compatible pairs for each stream row set and tile row set.
    ///
    /// The stream's row set `tag` gets row `rows[tag]`, or is left out if `rows` ends before it. A
    /// tile row set's column is its position in `slabs`.
    pub(crate) fn join(
        &mut self,
        slabs: &Slabs,
        stream: &Stream,
        rows: &[u32],
        out: &mut Matrix,
        context: &Context,
    ) -> Result<(), Error> {
        out.reshape(rows.len(), slabs.positions.len());
        let stride = out.stride() as u32;
        let retag = |run: &Run| Some(Run { tag: rows.get(run.tag as usize)? * stride, ..*run });
        self.runs.clear();
        self.runs.extend(stream.runs.iter().filter_map(retag));
        self.tables.reserve(TABLE_WORDS);
        let tables = self.tables.words_mut().first_chunk_mut().expect("just reserved");
        let out = out.cells_mut();
        let kernel = CountPairs { slabs, stream, runs: &self.runs, tables, out, context };
        simd::dispatch(context.simd(), kernel)
    }
}

/// The kernel of [`Counter::join`].
struct CountPairs<'a> {
    slabs: &'a Slabs,
    stream: &'a Stream,
    runs: &'a [Run],
    tables: &'a mut [u32; TABLE_WORDS],
    /// The matrix's cells.
    out: &'a mut [u32],
    context: &'a Context,
}

impl Kernel for CountPairs<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(mut self) -> Result<(), Error> {
        let queens = self.stream.columns.len();
        // The inner loop is compiled for 2, 3 and 4 tables, so that it is unrolled.
        let pairs = queens.div_ceil(2).max(2);
        let mut scratch = [V::splat(0); MAX_LINES];
        let mut next = 0;
        while next < self.slabs.destinations.len() {
            self.context.check()?;
            // Share the slabs evenly among the passes: five go as 3 + 2, not as 4 + 1.
            let left = &self.slabs.destinations[next..];
            let slabs = left.len().div_ceil(left.len().div_ceil(MAX_PASS_SLABS));
            for slot in 0..slabs {
                self.tabulate(self.slabs.slab(next + slot), slot, pairs, &mut scratch);
            }
            match pairs {
                2 => self.pass_for::<V, 2>(&left[..slabs]),
                3 => self.pass_for::<V, 3>(&left[..slabs]),
                _ => self.pass_for::<V, 4>(&left[..slabs]),
            }
            next += slabs;
        }
        Ok(())
    }
}

impl CountPairs<'_> {
    /// Fills `slot` with the first `pairs` tables of `slab`. `first_safe` is scratch space, for
    /// the safe vectors of a pair's first column.
    #[inline(always)]
    fn tabulate<V: Vector>(
        &mut self,
        slab: &[u32],
        slot: usize,
        pairs: usize,
        first_safe: &mut [V; MAX_LINES],
    ) {
        let n = slab.len() / V::LANES / 2;
        let (rising, rest) = slab.split_at(n * V::LANES);
        let (falling, present) = rest.split_at(rising.len());
        let present = V::load(present);
        let height = self.stream.height;
        // For each square of a column, the slab's vectors for its two diagonals. A column that the
        // stream lacks has one square, which nothing attacks.
        let diagonals = |column: Option<&ColumnDiagonals>| {
            let (rising, falling, height) = match column {
                Some(column) => (
                    &rising[column.rising * V::LANES..],
                    &falling[column.falling * V::LANES..],
                    height,
                ),
                None => (&EMPTY_DIAGONAL[..], &EMPTY_DIAGONAL[..], 1),
            };
            rising[..height * V::LANES].chunks_exact(V::LANES).zip(falling.chunks_exact(V::LANES))
        };
        for pair in 0..pairs {
            let [first, second] =
                [0, 1].map(|side| diagonals(self.stream.columns.get(2 * pair + side)));
            let first_safe = &mut first_safe[..first.len()];
            for (safe, (rising, falling)) in first_safe.iter_mut().zip(first) {
                *safe = present.and_not(V::load(rising).or(V::load(falling)));
            }
            for (row, (rising, falling)) in second.enumerate() {
                let attacked = V::load(rising).or(V::load(falling));
                let start = slot * SLOT_ENTRIES + (pair * height + row) * height;
                let entries = &mut self.tables[start * V::LANES..][..first_safe.len() * V::LANES];
                for (entry, safe) in entries.chunks_exact_mut(V::LANES).zip(&*first_safe) {
                    safe.and_not(attacked).store(entry);
                }
            }
        }
    }

    /// Calls the copy of [`pass`](Self::pass) that is compiled for this many slabs.
    #[inline(always)]
    fn pass_for<V: Vector, const PAIRS: usize>(&mut self, destinations: &[[Destination; 2]]) {
        match *destinations {
            [a] => self.pass::<V, PAIRS, 1>([a]),
            [a, b] => self.pass::<V, PAIRS, 2>([a, b]),
            [a, b, c] => self.pass::<V, PAIRS, 3>([a, b, c]),
            [a, b, c, d] => self.pass::<V, PAIRS, 4>([a, b, c, d]),
            _ => unreachable!("a pass has at most four slabs"),
        }
    }

    /// Runs the stream past the slabs that are tabulated, and puts the counts into the matrix.
    #[inline(always)]
    fn pass<V: Vector, const PAIRS: usize, const SLABS: usize>(
        &mut self,
        destinations: [[Destination; 2]; SLABS],
    ) {
        let tables = &*self.tables;
        let placements = &self.stream.placements[..];
        for run in self.runs {
            let mut rest = &placements[run.start as usize..][..run.len as usize];
            let mut is_run_start = true;
            // The counters are narrow, so a long run is taken in portions that cannot overflow
            // them. An empty run still goes round once, to write its zeros.
            loop {
                let (portion, later) = rest.split_at(rest.len().min(V::MAX_POPCOUNT_ADDS));
                let mut counters = [V::splat(0); SLABS];
                for offsets in portion {
                    for (slot, counters) in counters.iter_mut().enumerate() {
                        let mut compatible = V::splat(!0);
                        for &offset in &offsets[..PAIRS] {
                            let word =
                                OFFSET_WORDS * usize::from(offset) + slot * SLOT_ENTRIES * V::LANES;
                            compatible = compatible.and(V::load(&tables[word..]));
                        }
                        *counters = counters.add_popcounts(compatible);
                    }
                }
                for (counters, layers) in counters.into_iter().zip(destinations) {
                    for (counts, layer) in counters.popcount_totals().into_iter().zip(layers) {
                        let first = run.tag as usize + layer.column as usize;
                        let cells = &mut self.out[first..first + V::LANES];
                        // The matrix is not cleared beforehand, so a cell's first count is stored.
                        let is_first = is_run_start && layer.is_first;
                        let sums = if is_first { counts } else { counts.add(V::load(cells)) };
                        sums.store(cells);
                    }
                }
                if later.is_empty() {
                    break;
                }
                rest = later;
                is_run_start = false;
            }
        }
    }
}
