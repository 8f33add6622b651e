//! Counting each color by a method of its own. The axes here are those of the part's [`View`].
//!
//! Such a method lists one class of its color, for one column set and a few `s`. Those placements
//! are the *seeds*. It then counts the ways to *add* the other class, for many column sets and all
//! `r` at once. The two colors have opposite roles:
//!
//! ```text
//! for each u:
//!     sparse[all v][u][a few s][all r] = the sparse seeds of u and s, with v and r added
//! for each v:
//!     dense[all u][a few s][all r] = the dense seeds of v and s, with u and r added
//!     total += weight * sparse * dense
//! ```

use std::ops::Range;
use std::sync::Arc;

use super::board::{Class, LineSet};
use super::decomposition::PieceWeights;
use super::listing::Listing;
use super::method::{Memory, Method, Tile, Worker};
use super::part::{Block, Part};
use super::ranges::{cut, even_cuts};
use super::view::View;
use crate::{Context, Error};

/// The sparse color's column sets are the `v`. Where it needs many, the pieces have this many.
const MOST_V: usize = 16;

/// One color of a part.
#[derive(Clone, Copy)]
pub(crate) struct Color {
    pub(super) seeds: Class,
    pub(super) seed_queens: usize,
    pub(super) added: Class,
    pub(super) added_queens: usize,
    /// How many row sets the added class has.
    pub(super) row_sets: usize,
}

/// How much a [`ColorCounter`] does at once.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The column sets of the added class.
    pub(super) column_sets: usize,
    /// The row sets of the seeds.
    pub(super) seed_sets: usize,
}

/// A way to count the one [`Color`] that it was made for.
pub(super) trait ColorMethod: Send + Sync {
    /// As [`Method::cost`], for a cell of average spread.
    fn cell_cost(&self) -> f64;

    /// The shape beyond which it gains little.
    fn best_shape(&self) -> Shape;

    /// Enters what one thread needs for `shape`.
    fn reserve(&self, shape: Shape, memory: &mut Memory);

    /// Prepares to add each of `column_sets` with each of `row_sets`.
    fn counter(
        &self,
        column_sets: &[LineSet],
        row_sets: &[LineSet],
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Box<dyn ColorCounter>, Error>;
}

/// Receives the index of a column set, the tag of some seeds, and their counts for each row set.
/// The counts may come in several portions, to be added up, or in none if they are all zero.
pub(super) type Sink<'a> = dyn FnMut(usize, usize, &[u32]) + 'a;

pub(super) trait ColorCounter: Send + Sync {
    /// Counts the compatible pairs. The tags of `seeds` count from zero. It may leave out a column
    /// set and a tag that `is_wanted` refuses.
    fn count(
        &self,
        seeds: &Listing,
        is_wanted: &dyn Fn(usize, usize) -> bool,
        worker: &mut Worker,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error>;
}

impl Color {
    pub(super) fn dense(part: &Part) -> Color {
        let View { v, u, r, s, .. } = View::new(part);
        Color {
            seeds: Class { rows: s.lines, columns: v.lines },
            seed_queens: v.queens,
            added: Class { rows: r.lines, columns: u.lines },
            added_queens: u.queens,
            row_sets: r.sets.len(),
        }
    }

    pub(super) fn sparse(part: &Part) -> Color {
        let View { v, u, r, s, .. } = View::new(part);
        Color {
            seeds: Class { rows: s.lines, columns: u.lines },
            seed_queens: u.sparse_queens(),
            added: Class { rows: r.lines, columns: v.lines },
            added_queens: v.sparse_queens(),
            row_sets: r.sets.len(),
        }
    }

    /// The typical lengths of the lists of the added class, and of the seeds.
    pub(super) fn lengths(&self) -> [f64; 2] {
        [
            self.added.typical_placements(self.added_queens),
            self.seeds.typical_placements(self.seed_queens),
        ]
    }

    /// How many more queens it has than the other color.
    pub(super) fn lead(&self) -> f64 {
        (2 * (self.seed_queens + self.added_queens)) as f64 - self.added.n() as f64
    }

    /// How many seeds cannot make a count exceed `max_count`. Each adds at most `added_queens!`.
    pub(super) fn most_seeds(&self, max_count: u32) -> usize {
        (max_count as usize / (1..=self.added_queens).product::<usize>()).max(1)
    }
}

#[derive(Clone)]
pub(super) struct ByColor {
    dense: Arc<dyn ColorMethod>,
    sparse: Arc<dyn ColorMethod>,
    /// The most `v` in a tile.
    v: usize,
    /// The most `u`, and the most `s`, in a task. Blocks are never cut along `r`.
    u: usize,
    s: usize,
    cell_cost: f64,
}

struct ByColorTile {
    method: ByColor,
    /// The column sets of `sparse`. In a turned part, a task may have only some of them.
    v: Range<usize>,
    sparse: Box<dyn ColorCounter>,
}

/// The sparse counts of a task, by `v`, `u`, `s` and `r`.
#[derive(Default)]
struct SparseCounts(Vec<u32>);

impl ByColor {
    pub(super) fn new(
        dense: Arc<dyn ColorMethod>,
        sparse: Arc<dyn ColorMethod>,
        scale: f64,
    ) -> ByColor {
        let (of_dense, of_sparse) = (dense.best_shape(), sparse.best_shape());
        let s = of_dense.seed_sets.max(of_sparse.seed_sets);
        let sides = [of_sparse.column_sets.min(MOST_V), of_dense.column_sets, s];
        let [v, u, s] = sides.map(|side| (side as f64 * scale).ceil() as usize);
        ByColor { cell_cost: dense.cell_cost() + sparse.cell_cost(), dense, sparse, v, u, s }
    }
}

impl Method for ByColor {
    fn cost(&self, part: &Part, block: &Block, weights: &PieceWeights) -> f64 {
        self.cell_cost * weights.average_cells(part, block)
    }

    fn reserve(&self, part: &Part, memory: &mut Memory) {
        self.dense.reserve(Shape { column_sets: self.u, seed_sets: self.s }, memory);
        self.sparse.reserve(Shape { column_sets: self.v, seed_sets: self.s }, memory);
        let cells = self.v * self.u * self.s * View::new(part).r.sets.len();
        memory.reserve("sparse counts", (cells * size_of::<u32>()) as f64);
    }

    fn split(&self, part: &Part, block: &Block) -> Option<[Block; 2]> {
        let view = View::new(part);
        let block = view.turn(block);
        let half = |v| view.turn(&Block { v, ..block.clone() });
        (block.v.len() > self.v).then(|| cut(&block.v, self.v).map(half))
    }

    fn tile(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Option<Arc<dyn Tile>>, Error> {
        let view = View::new(part);
        let Block { v, r, .. } = view.turn(block);
        let (column_sets, row_sets) = (view.v.sparse(v.clone()), view.r.sparse(r));
        let sparse = self.sparse.counter(&column_sets, &row_sets, worker, context)?;
        Ok(Some(Arc::new(ByColorTile { method: self.clone(), v, sparse })))
    }
}

impl Tile for ByColorTile {
    fn tasks(&self, part: &Part, block: &Block) -> Vec<Block> {
        let view = View::new(part);
        let block = view.turn(block);
        let mut tasks = Vec::new();
        for u in even_cuts(block.u.clone(), self.method.u) {
            let task = |s| view.turn(&Block { u: u.clone(), s, ..block.clone() });
            tasks.extend(even_cuts(block.s.clone(), self.method.s).map(task));
        }
        tasks
    }

    fn count(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<u128, Error> {
        let view = View::new(part);
        let block = view.turn(block);
        let (v, Block { u, r, s, .. }) = (&self.v, &block);
        // From here on, `i`, `j` and `k` count the `v`, `u` and `s` from zero.
        let units_of = |v| u.clone().map(|u| view.unit(&block, v, u)).collect::<Vec<_>>();
        let units: Vec<_> = v.clone().map(units_of).collect();
        let unit_with = |i: usize, j: usize, k: usize| {
            units[i][j].as_ref().filter(|unit| view.has_cells(unit, s.start + k))
        };
        let row = |i: usize, j: usize, k: usize| ((i * u.len() + j) * s.len() + k) * r.len();

        let SparseCounts(mut table) = std::mem::take(worker.scratch());
        table.clear();
        table.reserve_exact(row(v.len(), 0, 0));
        table.resize(row(v.len(), 0, 0), 0);
        let class = Color::sparse(part).seeds;
        for (j, columns) in view.u.sparse(u.clone()).into_iter().enumerate() {
            let seeds = Listing::new(class, columns, view.s.sparse(s.clone()));
            let is_wanted = |i, k| unit_with(i, j, k).is_some();
            self.sparse.count(&seeds, &is_wanted, worker, context, &mut |i, k, counts| {
                // A sparse class has at most 8 queens, and 8! * 8! fits a cell.
                table[row(i, j, k)..].iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            })?;
        }

        let (column_sets, row_sets) = (view.u.dense(u.clone()), view.r.dense(r.clone()));
        let dense = self.method.dense.counter(&column_sets, &row_sets, worker, context)?;
        let class = Color::dense(part).seeds;
        let mut total = 0;
        for (i, columns) in view.v.dense(v.clone()).into_iter().enumerate() {
            let seeds = Listing::new(class, columns, view.s.dense(s.clone()));
            let is_wanted = |j, k| unit_with(i, j, k).is_some();
            dense.count(&seeds, &is_wanted, worker, context, &mut |j, k, counts| {
                if let Some(unit) = unit_with(i, j, k) {
                    total += view.twelfths(unit, s.start + k, counts, &table[row(i, j, k)..]);
                }
            })?;
        }
        *worker.scratch() = SparseCounts(table);
        Ok(total)
    }
}
