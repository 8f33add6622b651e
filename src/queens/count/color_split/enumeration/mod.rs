//! Enumeration: extend each placement of one class, by backtracking, with the other class's queens.
//!
//! A join needs the placements of both classes, and most pairs of them clash. Here only one class
//! is listed. Its placements are the *seeds*. Each seed gets a queen in one column of the other
//! class after another, on a square that nothing attacks, so only compatible pairs are ever built.
//!
//! Two things make this cheap:
//!
//! - The new queens may take any rows. One search thus serves all row sets, and each finished
//!   placement adds 1 to the count of the rows that it happens to use.
//! - Column sets that start with the same columns share that part of the search: they form a
//!   *trie*. The most central columns come first, since they have the fewest safe squares.
//!
//! ```text
//! seeds ── column 7 ─┬─ column 9 ─┬─ columns 5 and 11       the column set 7 9 5 11
//!                    │            └─ columns 5 and 3        the column set 7 9 5 3
//!                    └─ column 5 ─── columns 11 and 3       the column set 7 5 11 3
//! ```
//!
//! ```text
//! descend(the placements of a level, the column sets that share its columns):
//!     if two columns are left:
//!         for each column set: count the ways to finish each placement
//!     else for each next column, with the column sets that have it:
//!         give the placements a queen in that column, in every safe way
//!         descend whenever the next level is full, and at the end
//! ```
//!
//! This file walks the trie. `extend.rs` has the two steps that run on vectors.

mod extend;

use std::ops::Range;

use super::board::{ColumnDiagonals, LineSet};
use super::by_color::{Color, ColorCounter, ColorMethod, SeedSet, Shape, Sink};
use super::listing::{Generator, Listing};
use super::method::{Memory, Worker};
use crate::{Context, Error};
use extend::{BATCH, FULL_LEVEL, Level, Queues, TALLY_WINDOW};

/// The last two queens are placed together, and the 12! ways to extend a seed fit a 32-bit count.
const ADDED_QUEENS: Range<usize> = 2..13;
/// A trie of this many column sets shares nearly all the work that a larger one would.
const PATHS: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Enumeration {
    pub(super) color: Color,
    /// The most that a count can hold. Tests lower it, to force the path for large numbers.
    pub(super) max_count: u32,
}

/// A column set, as a path through the trie: its columns from the center outwards, and its index.
type Path = (Vec<ColumnDiagonals>, usize);

struct Trie {
    method: Enumeration,
    /// Sorted, so that those that share columns are neighbors.
    paths: Vec<Path>,
    /// The rows that the added queens may take.
    open_rows: LineSet,
    /// For each row set, where a path has its count. A placement knows the open rows that it has
    /// left. As all leave equally many, the lowest bit follows from the others, and dropping it
    /// halves the table.
    places: Vec<u16>,
}

#[derive(Default)]
struct Scratch {
    generator: Generator,
    /// Level `d` has placements with `d` added queens.
    levels: Vec<Level>,
    queues: Queues,
    /// The counts of each path, by place.
    counts: Vec<u32>,
}

impl Enumeration {
    pub(super) fn new(color: Color) -> Option<Enumeration> {
        let fits = ADDED_QUEENS.contains(&color.added_queens);
        fits.then_some(Enumeration { color, max_count: u32::MAX })
    }
}

impl ColorMethod for Enumeration {
    fn cell_cost(&self) -> f64 {
        // It skips more as the lists grow, and a greater lead leaves fewer compatible pairs.
        let [added, seeds] = self.color.lengths();
        3.5 + (added * seeds).powf(0.7) / 110.0 * 0.68f64.powf(self.color.lead())
    }

    fn best_shape(&self) -> Shape {
        Shape { column_sets: PATHS, seed_rows: 1 }
    }

    fn reserve(&self, shape: Shape, _: usize, memory: &mut Memory) {
        let Color { added, added_queens, seed_queens, .. } = self.color;
        let counts = (shape.column_sets << added.rows.count().saturating_sub(1)) + TALLY_WINDOW;
        let levels = added_queens * size_of::<Level>() + Generator::bytes(seed_queens);
        memory.reserve("enumeration", (size_of::<Scratch>() + levels) as f64);
        memory.reserve("enumerated counts", (counts * size_of::<u32>()) as f64);
    }

    fn counter(
        &self,
        column_sets: &[LineSet],
        row_sets: &[LineSet],
        _: &mut Worker,
        _: &Context,
    ) -> Result<Box<dyn ColorCounter>, Error> {
        let paths = column_sets.iter().map(|&set| self.color.added.central_first(set));
        let mut paths: Vec<Path> = paths.zip(0..).collect();
        paths.sort_unstable();
        let open_rows = LineSet(row_sets.iter().fold(0, |all, rows| all | rows.0));
        let places = row_sets.iter().map(|rows| (open_rows.0 ^ rows.0) >> 1).collect();
        Ok(Box::new(Trie { method: *self, paths, open_rows, places }))
    }
}

impl ColorCounter for Trie {
    fn count(
        &self,
        seeds: &[Listing],
        is_wanted: &dyn Fn(usize, SeedSet) -> bool,
        worker: &mut Worker,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let Scratch { generator, levels, queues, counts } = worker.scratch();
        let Enumeration { color, max_count } = self.method;
        let depths = color.added_queens - 1;
        if levels.len() < depths {
            levels.reserve_exact(depths - levels.len());
            levels.resize_with(depths, Level::default);
        }
        let levels = &mut levels[..depths];
        levels.iter_mut().for_each(Level::clear);
        let stride = usize::from(self.open_rows.0 >> 1) + 1;
        if counts.len() < self.paths.len() * stride + TALLY_WINDOW {
            // Free the old counts first, so that both never count towards the peak.
            *counts = Vec::new();
            *counts = vec![0; self.paths.len() * stride + TALLY_WINDOW];
        }

        let most_seeds = color.most_seeds(max_count);
        for (listing, seed_set) in seed_sets(seeds) {
            let paths: Vec<_> =
                self.paths.iter().filter(|path| is_wanted(path.1, seed_set)).collect();
            if paths.is_empty() {
                continue;
            }
            let mut search = Search { queues, counts, paths: &paths, stride, context };
            let mut report = |set, counts: &[u32]| sink(set, seed_set, counts);
            search.counts[..paths.len() * stride].fill(0);
            let mut seeds_counted = 0;
            generator.list(&listing, context, &mut |chunk| {
                let rising = chunk.rising.chunks(most_seeds);
                for (rising, falling) in rising.zip(chunk.falling.chunks(most_seeds)) {
                    if seeds_counted + rising.len() > most_seeds {
                        search.finish(levels, &self.places, &mut report)?;
                        search.counts[..paths.len() * stride].fill(0);
                        seeds_counted = 0;
                    }
                    seeds_counted += rising.len();
                    levels[0].seed(self.open_rows, rising, falling);
                    if levels[0].len() >= FULL_LEVEL {
                        search.descend_and_clear(levels, 0, 0..paths.len())?;
                    }
                }
                Ok(())
            })?;
            search.finish(levels, &self.places, &mut report)?;
        }
        Ok(())
    }
}

/// Each row set of each listing, as a listing of its own.
fn seed_sets(seeds: &[Listing]) -> impl Iterator<Item = (Listing, SeedSet)> {
    seeds.iter().enumerate().flat_map(|(index, Listing { class, columns, row_sets })| {
        row_sets
            .iter()
            .map(move |&(rows, tag)| (Listing::new(*class, *columns, [rows]), (index, tag)))
    })
}

/// What stays the same while the seeds of one row set are extended.
struct Search<'a> {
    queues: &'a mut Queues,
    counts: &'a mut [u32],
    paths: &'a [&'a Path],
    /// The cells from one path's counts to the next one's.
    stride: usize,
    context: &'a Context,
}

impl Search<'_> {
    /// Counts every way to finish the placements of `levels[0]` along each of `paths`, which share
    /// their first `depth` columns.
    fn descend_and_clear(
        &mut self,
        levels: &mut [Level],
        depth: usize,
        paths: Range<usize>,
    ) -> Result<(), Error> {
        let simd = self.context.simd();
        let (level, deeper) = levels.split_first_mut().expect("a level for each depth");
        if level.len() == 0 {
            return Ok(());
        }
        self.context.check()?;
        if deeper.is_empty() {
            for index in paths {
                let columns = [depth, depth + 1].map(|at| self.paths[index].0[at]);
                let counts = self.counts[index * self.stride..].first_chunk_mut();
                level.finish(columns, counts.expect("a spare window"), self.queues, simd);
            }
        } else {
            let mut first = paths.start;
            for branch in self.paths[paths].chunk_by(|a, b| a.0[depth] == b.0[depth]) {
                let column = branch[0].0[depth];
                let branch = first..first + branch.len();
                for start in (0..level.len()).step_by(BATCH) {
                    level.extend(start, column, &mut deeper[0], self.queues, simd);
                    if deeper[0].len() >= FULL_LEVEL {
                        self.descend_and_clear(deeper, depth + 1, branch.clone())?;
                    }
                }
                first = branch.end;
                self.descend_and_clear(deeper, depth + 1, branch)?;
            }
        }
        level.clear();
        Ok(())
    }

    /// Extends the seeds that are left, and reports each path's counts at `places`.
    fn finish(
        &mut self,
        levels: &mut [Level],
        places: &[u16],
        report: &mut dyn FnMut(usize, &[u32]),
    ) -> Result<(), Error> {
        self.descend_and_clear(levels, 0, 0..self.paths.len())?;
        let mut row = Vec::new();
        for (index, (_, set)) in self.paths.iter().enumerate() {
            let counts = &self.counts[index * self.stride..][..TALLY_WINDOW];
            row.clear();
            row.extend(places.iter().map(|&place| counts[usize::from(place)]));
            report(*set, &row);
        }
        Ok(())
    }
}
