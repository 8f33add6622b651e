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

use std::ops::Range;

use super::super::board::{Class, ColumnDiagonals, LineSet};
use super::extend::{BATCH, FULL_LEVEL, Level, Queues, TALLY_WINDOW};
use super::generate::{Generator, Listing};
use crate::{Context, Error};

/// The fewest queens that can be added: the last two are placed together.
pub(crate) const LEAST_ADDED_QUEENS: usize = 2;
/// The most: the 12! ways to extend one seed still fit a 32-bit count.
pub(crate) const MAX_ADDED_QUEENS: usize = 12;

/// What to count.
pub(crate) struct Enumeration {
    seeds: Listing,
    /// Sorted, so that those that share columns are neighbors.
    paths: Vec<(Path, usize)>,
    open_rows: LineSet,
    max_count: u32,
}

impl Enumeration {
    /// `seeds` lists one class, with one row set. `paths` are the column sets of the other, each
    /// with a tag that comes back with its counts. Their queens may take any of `open_rows`.
    ///
    /// `max_count` is the most that a count can hold: `u32::MAX`, unless a test lowers it.
    pub(crate) fn new(
        seeds: Listing,
        paths: impl Iterator<Item = (Path, usize)>,
        open_rows: LineSet,
        max_count: u32,
    ) -> Enumeration {
        let mut paths: Vec<_> = paths.collect();
        paths.sort_unstable();
        Enumeration { seeds, paths, open_rows, max_count }
    }
}

/// A column set, as a path through the trie.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path {
    /// The rising and the falling diagonal at the top of each of the first `len` columns, the most
    /// central column first.
    columns: [[u8; 2]; MAX_ADDED_QUEENS],
    len: usize,
}

impl Path {
    pub(crate) fn new(class: Class, set: LineSet) -> Path {
        let mut path = Path { columns: Default::default(), len: 0 };
        let columns = class.columns.central_first().filter(|column| column.0 & set.0 != 0);
        for column in columns.flat_map(|column| class.diagonals_of(column)) {
            path.columns[path.len] = [column.rising as u8, column.falling as u8];
            path.len += 1;
        }
        path
    }

    fn column(&self, depth: usize) -> ColumnDiagonals {
        let [rising, falling] = self.columns[depth].map(usize::from);
        ColumnDiagonals { rising, falling }
    }
}

/// For one column set, how many pairs of placements there are with each row set.
pub(crate) struct RowCounts<'a> {
    cells: &'a [u32; TALLY_WINDOW],
}

impl RowCounts<'_> {
    /// Where the count of `rows` is. A placement knows the open rows that it has left. As all leave
    /// equally many, the lowest bit follows from the others, and dropping it halves the table.
    pub(crate) fn index(rows: LineSet, open_rows: LineSet) -> u16 {
        (open_rows.0 ^ rows.0) >> 1
    }

    #[inline(always)]
    pub(crate) fn at(&self, index: u16) -> u32 {
        self.cells[usize::from(index)]
    }
}

/// Receives the counts of the path with a tag. They may come in several portions, to be added up.
type Sink<'a> = dyn FnMut(usize, RowCounts<'_>) + 'a;

/// Does enumerations. It keeps its buffers between calls, to save allocating them.
#[derive(Default)]
pub(crate) struct Enumerator {
    /// Level `d` has placements with `d` added queens.
    levels: Vec<Level>,
    queues: Option<Box<Queues>>,
    /// The cells of a [`RowCounts`] for each path.
    counts: Vec<u32>,
}

impl Enumerator {
    /// The memory for `paths` column sets of a class with so many `rows` and `queens`.
    pub(crate) fn bytes(paths: usize, rows: usize, queens: usize) -> usize {
        let counts = (paths << rows.saturating_sub(1)) + TALLY_WINDOW;
        queens * size_of::<Level>() + size_of::<Queues>() + counts * size_of::<u32>()
    }

    /// Passes `sink` the number of compatible pairs, for each path and each row set.
    pub(crate) fn count(
        &mut self,
        request: &Enumeration,
        generator: &mut Generator,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error> {
        let Enumeration { seeds, paths, open_rows, max_count } = request;
        let Some((Path { len: queens, .. }, _)) = paths.first().copied() else { return Ok(()) };
        let stride = usize::from(open_rows.0 >> 1) + 1;
        if self.levels.len() < queens - 1 {
            self.levels.reserve_exact(queens - 1 - self.levels.len());
            self.levels.resize_with(queens - 1, Level::default);
        }
        let levels = &mut self.levels[..queens - 1];
        levels.iter_mut().for_each(Level::clear);
        if self.counts.len() < paths.len() * stride + TALLY_WINDOW {
            // Free the old counts first, so that both never count towards the peak.
            self.counts = Vec::new();
            self.counts = vec![0; paths.len() * stride + TALLY_WINDOW];
        }
        let queues = self.queues.get_or_insert_default();
        let mut search = Search { queues, counts: &mut self.counts, paths, stride, context };
        search.clear_counts();

        // A seed adds at most `queens!` to a count, so this many seeds cannot overflow one.
        let most_seeds = (*max_count as usize / (1..=queens).product::<usize>()).max(1);
        let mut seeds_counted = 0;
        generator.list(seeds, context, &mut |chunk| {
            let portions = chunk.rising.chunks(most_seeds).zip(chunk.falling.chunks(most_seeds));
            for (rising, falling) in portions {
                if seeds_counted + rising.len() > most_seeds {
                    search.descend_and_clear(levels, 0, 0..paths.len())?;
                    search.report(sink);
                    search.clear_counts();
                    seeds_counted = 0;
                }
                seeds_counted += rising.len();
                levels[0].seed(*open_rows, rising, falling);
                if levels[0].len() >= FULL_LEVEL {
                    search.descend_and_clear(levels, 0, 0..paths.len())?;
                }
            }
            Ok(())
        })?;
        search.descend_and_clear(levels, 0, 0..paths.len())?;
        search.report(sink);
        Ok(())
    }
}

/// What stays the same during one enumeration.
struct Search<'a> {
    queues: &'a mut Queues,
    counts: &'a mut [u32],
    paths: &'a [(Path, usize)],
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
                let columns = [depth, depth + 1].map(|at| self.paths[index].0.column(at));
                let counts = self.counts[index * self.stride..].first_chunk_mut();
                level.finish(columns, counts.expect("a spare window"), self.queues, simd);
            }
        } else {
            let mut first = paths.start;
            for branch in self.paths[paths].chunk_by(|a, b| a.0.column(depth) == b.0.column(depth))
            {
                let column = branch[0].0.column(depth);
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

    fn clear_counts(&mut self) {
        self.counts[..self.paths.len() * self.stride].fill(0);
    }

    fn report(&self, sink: &mut Sink<'_>) {
        for (index, &(_, tag)) in self.paths.iter().enumerate() {
            let cells = self.counts[index * self.stride..].first_chunk().expect("a spare window");
            sink(tag, RowCounts { cells });
        }
    }
}
