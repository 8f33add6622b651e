//! The counting join: test every pair, a slab of placements at a time.
//!
//! For each square of the stream's class, one vector says which placements of a slab leave it safe.
//! These are merged into the stream's tables, two columns at a time. A stream placement then
//! costs one load per two queens and one popcount, for every placement of the slab.

use super::super::board::Column;
use super::slabs::Home;
use super::stream::{MAX_PAIRS, OFFSET_WORDS, Run};
use super::{Aligned, Matrix, Slabs, Stream};
use crate::simd::{self, Kernel, MAX_LANES, Vector};
use crate::{Context, Error};

/// Slabs that share one pass over the stream, as far as their tables fit in `TABLE_BYTES`.
const MAX_ABREAST: usize = 3;
/// What stays in a first-level cache that the stream, and perhaps a sibling thread, also use.
const TABLE_BYTES: usize = 33 << 10;
/// Entries between the tables of two slabs. Odd, to stagger them over the cache's sets.
const SLOT_ENTRIES: usize = MAX_PAIRS * 256 + 21;
/// Any 16-bit offset is in bounds, which spares the checks; pages that are not used cost nothing.
const TABLE_WORDS: usize = (OFFSET_WORDS << 16) + MAX_ABREAST * SLOT_ENTRIES * MAX_LANES;

static NO_DIAGONAL: [u32; MAX_LANES] = [0; MAX_LANES];

/// Scratch space for the counting join.
#[derive(Default)]
pub(crate) struct Counter {
    tables: Aligned,
    /// The stream's runs that are wanted, each tagged with the start of its row in the matrix.
    runs: Vec<Run>,
}

impl Counter {
    pub(crate) const BYTES: usize = TABLE_WORDS * size_of::<u32>();

    /// Counts the peaceful pairs of every two row sets. The stream's row set `tag` gets row
    /// `rows[tag]` of `out`, or is left out if `rows` ends before it; the columns are the slabs'
    /// places.
    pub(crate) fn join(
        &mut self,
        slabs: &Slabs,
        stream: &Stream,
        rows: &[u32],
        out: &mut Matrix,
        context: &Context,
    ) -> Result<(), Error> {
        out.reshape(rows.len(), slabs.places.len());
        let stride = out.stride() as u32;
        let placed = |run: &Run| Some(Run { tag: rows.get(run.tag as usize)? * stride, ..*run });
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
        let (queens, height) = (self.stream.columns.len(), self.stream.height);
        let table_bytes = (queens / 2 * height * height + height).max(1) * size_of::<V>();
        let most_abreast = (TABLE_BYTES / table_bytes).clamp(1, MAX_ABREAST);
        let (pairs, mut safe) = (queens.div_ceil(2).max(2), [V::splat(0); 16]);
        let mut next = 0;
        while next < self.slabs.homes.len() {
            self.context.check()?;
            let homes = &self.slabs.homes[next..];
            let abreast = homes.len().div_ceil(homes.len().div_ceil(most_abreast));
            for slot in 0..abreast {
                self.tabulate(self.slabs.slab(next + slot), slot, pairs, &mut safe);
            }
            match pairs {
                2 => self.tally_abreast::<V, 2>(&homes[..abreast]),
                3 => self.tally_abreast::<V, 3>(&homes[..abreast]),
                _ => self.tally_abreast::<V, 4>(&homes[..abreast]),
            }
            next += abreast;
        }
        Ok(())
    }
}

impl Pass<'_> {
    /// Fills the tables of one slab. A column that the stream lacks has one row, which is safe.
    #[inline(always)]
    fn tabulate<V: Vector>(
        &mut self,
        slab: &[u32],
        slot: usize,
        pairs: usize,
        first_safe: &mut [V; 16],
    ) {
        let (rising, rest) = slab.split_at(slab.len() / V::LANES / 2 * V::LANES);
        let (falling, present) = rest.split_at(rising.len());
        let (present, height) = (V::load(present), self.stream.height);
        let diagonals = |column: Option<&Column>| {
            let (rising, falling, height) = match column {
                Some(column) => (
                    &rising[column.rising * V::LANES..],
                    &falling[column.falling * V::LANES..],
                    height,
                ),
                None => (&NO_DIAGONAL[..], &NO_DIAGONAL[..], 1),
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
                let entry = slot * SLOT_ENTRIES + (pair * height + row) * height;
                let entries = self.tables[entry * V::LANES..][..first_safe.len() * V::LANES]
                    .chunks_exact_mut(V::LANES);
                for (entry, safe) in entries.zip(&*first_safe) {
                    safe.and_not(attacked).store(entry);
                }
            }
        }
    }

    #[inline(always)]
    fn tally_abreast<V: Vector, const PAIRS: usize>(&mut self, homes: &[[Home; 2]]) {
        match *homes {
            [a] => self.tally::<V, PAIRS, 1>([a]),
            [a, b] => self.tally::<V, PAIRS, 2>([a, b]),
            [a, b, c] => self.tally::<V, PAIRS, 3>([a, b, c]),
            _ => unreachable!("at most three slabs go abreast"),
        }
    }

    /// Counts each run's peaceful pairs with the tabulated slabs.
    #[inline(always)]
    fn tally<V: Vector, const PAIRS: usize, const ABREAST: usize>(
        &mut self,
        homes: [[Home; 2]; ABREAST],
    ) {
        let (tables, placements) = (&*self.tables, &self.stream.placements[..]);
        for run in self.runs {
            let (mut rest, mut is_fresh) =
                (&placements[run.start as usize..][..run.len as usize], true);
            loop {
                // The narrow tallies are widened before they can overflow.
                let (now, later) = rest.split_at(rest.len().min(V::TALLY_LIMIT));
                let mut tallies = [V::splat(0); ABREAST];
                for offsets in now {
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
                for (tally, homes) in tallies.into_iter().zip(homes) {
                    for (counts, home) in tally.tallied().into_iter().zip(homes) {
                        let first = run.tag as usize + home.column as usize;
                        let cells = &mut self.out[first..first + V::LANES];
                        if is_fresh && home.is_first { counts } else { counts.add(V::load(cells)) }
                            .store(cells);
                    }
                }
                if later.is_empty() {
                    break;
                }
                (rest, is_fresh) = (later, false);
            }
        }
    }
}
