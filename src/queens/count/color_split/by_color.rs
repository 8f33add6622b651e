//! Counting each color by a method of its own. The axes here are those of the part's [`View`].
//!
//! Such a method lists one class of its color, for some column sets and a few `s`. Those placements
//! are the *seeds*. It then counts the ways to *add* the other class, for many column sets and all
//! `r` at once. The two colors have opposite roles:
//!
//! ```text
//! sparse = for the sparse seeds of each u and s: the ways to add each v and r
//! dense  = for the dense seeds of each v and s: the ways to add each u and r
//! total  = the sum of weight * sparse * dense
//! ```
//!
//! The sparse counts are stored, and the dense ones are used as they come.

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::board::{Class, LineSet};
use super::decomposition::PieceWeights;
use super::listing::Listing;
use super::method::{Memory, Method, Tile, Worker, timed};
use super::part::{Block, Part};
use super::ranges::{cut, even_cuts};
use super::view::{Unit, View};
use crate::{Context, Error};

/// The most sparse counts that wait for the dense ones: 128 MiB.
const MOST_CELLS: usize = 1 << 25;

/// One color of a part.
#[derive(Clone, Copy)]
pub(crate) struct Color {
    pub(super) is_dense: bool,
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
    pub(super) seed_rows: usize,
}

/// A way to count the one [`Color`] that it was made for.
pub(super) trait ColorMethod: Send + Sync {
    /// As [`Method::cost`], for a cell of average spread.
    fn cell_cost(&self) -> f64;

    /// The shape beyond which it gains little.
    fn best_shape(&self) -> Shape;

    /// Enters what one thread needs for `shape`, with so many `listings` of seeds.
    fn reserve(&self, shape: Shape, listings: usize, memory: &mut Memory);

    /// Prepares to add each of `column_sets` with each of `row_sets`.
    fn counter(
        &self,
        column_sets: &[LineSet],
        row_sets: &[LineSet],
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Box<dyn ColorCounter>, Error>;
}

/// The seeds of one column set and one row set: the index of their listing, and their tag in it.
pub(super) type SeedSet = (usize, usize);

/// Receives the index of an added column set, a seed set, and the counts for each added row set.
/// The counts may come in several portions, to be added up, or in none if they are all zero.
pub(super) type Sink<'a> = dyn FnMut(usize, SeedSet, &[u32]) + 'a;

pub(super) trait ColorCounter: Send + Sync {
    /// Counts the compatible pairs. The tags of each listing count from zero. It may leave out a
    /// column set and a seed set that `is_wanted` refuses.
    fn count(
        &self,
        seeds: &[Listing],
        is_wanted: &dyn Fn(usize, SeedSet) -> bool,
        worker: &mut Worker,
        context: &Context,
        sink: &mut Sink<'_>,
    ) -> Result<(), Error>;
}

impl Color {
    pub(super) fn dense(part: &Part) -> Color {
        let View { v, u, r, s, .. } = View::new(part);
        Color {
            is_dense: true,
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
            is_dense: false,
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

/// The sparse counts of a task, by `u`, `v`, `s` and `r`.
#[derive(Default)]
struct SparseCounts(Vec<u32>);

impl ByColor {
    pub(super) fn new(
        part: &Part,
        dense: Arc<dyn ColorMethod>,
        sparse: Arc<dyn ColorMethod>,
        scale: f64,
    ) -> ByColor {
        let (of_dense, of_sparse) = (dense.best_shape(), sparse.best_shape());
        let (v, room) = (of_sparse.column_sets, MOST_CELLS / View::new(part).r.sets.len());
        let u = of_dense.column_sets.min(1 << (room / v).ilog2());
        let s = of_dense.seed_rows.max(of_sparse.seed_rows).min(1 << (room / v / u).ilog2());
        let [v, u, s] = [v, u, s].map(|side| (side as f64 * scale).ceil() as usize);
        ByColor { cell_cost: dense.cell_cost() + sparse.cell_cost(), dense, sparse, v, u, s }
    }
}

impl Method for ByColor {
    fn cost(&self, part: &Part, block: &Block, weights: &PieceWeights) -> f64 {
        self.cell_cost * weights.average_cells(part, block)
    }

    fn reserve(&self, part: &Part, memory: &mut Memory) {
        self.dense.reserve(Shape { column_sets: self.u, seed_rows: self.s }, self.v, memory);
        self.sparse.reserve(Shape { column_sets: self.v, seed_rows: self.s }, self.u, memory);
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
        let mut task = Task::new(self, part, block, worker, context)?;
        task.count_sparse(0..task.u.len(), worker, context)?;
        task.count_dense(0..self.v.len(), worker, context)?;
        *worker.scratch() = task.table;
        Ok(task.twelfths)
    }

    /// Times the sparse color for one `u`, and the dense one for one `v`.
    fn seconds(
        &self,
        part: &Part,
        block: &Block,
        [v, u]: [usize; 2],
        worker: &mut Worker,
        context: &Context,
    ) -> Result<f64, Error> {
        let (mut task, setup) = timed(|| Task::new(self, part, block, worker, context))?;
        let (v, u) = if task.view.is_turned { (u, v) } else { (v, u) };
        let (i, j) = (Some(v - self.v.start), task.u.binary_search(&u).ok());
        let (all_v, all_u) = (task.block.v.len(), task.block.u.len());
        let sparse = time_all(j, all_u, |j| task.count_sparse(j, worker, context))?;
        let dense = time_all(i, all_v, |i| task.count_dense(i, worker, context))?;
        *worker.scratch() = task.table;
        Ok(setup + sparse + dense)
    }
}

/// The seconds for `all` listings of seeds, judged by a `chosen` one. `count` takes the listings to
/// count, and returns how many it did: a method may take others along, which share the time.
fn time_all(
    chosen: Option<usize>,
    all: usize,
    mut count: impl FnMut(Range<usize>) -> Result<usize, Error>,
) -> Result<f64, Error> {
    let (_, for_none) = timed(|| count(0..0))?;
    let Some(chosen) = chosen else { return Ok(for_none) };
    let (counted, seconds) = timed(|| count(chosen..chosen + 1))?;
    Ok(for_none + (seconds - for_none).max(0.0) * all as f64 / counted.max(1) as f64)
}

/// One block while it is counted. The indices `i`, `j` and `k` count its `v`, `u` and `s` from zero.
struct Task<'a> {
    tile: &'a ByColorTile,
    part: &'a Part,
    view: View<'a>,
    block: Block,
    /// Those of the block's `u` that are not ruled out with every `v`.
    u: Vec<usize>,
    /// By `j` and `i`.
    units: Vec<Vec<Option<Unit>>>,
    /// `None` if there is no `u`.
    dense: Option<Box<dyn ColorCounter>>,
    table: SparseCounts,
    twelfths: u128,
}

impl<'a> Task<'a> {
    fn new(
        tile: &'a ByColorTile,
        part: &'a Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Task<'a>, Error> {
        let view = View::new(part);
        let block = view.turn(block);
        let units_of = |u| (u, Vec::from_iter(tile.v.clone().map(|v| view.unit(&block, v, u))));
        let all = block.u.clone().map(units_of);
        let (u, units): (Vec<_>, _) =
            all.filter(|(_, units)| units.iter().any(Option::is_some)).unzip();
        let column_sets = Vec::from_iter(u.iter().map(|&u| view.u.sets[u].dense));
        let row_sets = view.r.dense(block.r.clone());
        let counter = || tile.method.dense.counter(&column_sets, &row_sets, worker, context);
        let dense = (!u.is_empty()).then(counter).transpose()?;

        let mut table: SparseCounts = std::mem::take(worker.scratch());
        let cells = u.len() * tile.v.len() * block.s.len() * block.r.len();
        if table.0.len() < cells {
            // Free the old table first, so that both never count towards the peak.
            table.0 = Vec::new();
            table.0 = vec![0; cells];
        }
        table.0[..cells].fill(0);
        Ok(Task { tile, part, view, block, u, units, dense, table, twelfths: 0 })
    }

    /// The unit, if it has cells with this `s`.
    fn unit(&self, i: usize, j: usize, k: usize) -> Option<&Unit> {
        self.units[j][i].as_ref().filter(|unit| self.view.has_cells(unit, self.block.s.start + k))
    }

    /// Where the table has the counts of all `r`.
    fn row(&self, i: usize, j: usize, k: usize) -> usize {
        ((j * self.tile.v.len() + i) * self.block.s.len() + k) * self.block.r.len()
    }

    /// The `s` up to the last that has cells in any of `units`.
    fn needed_rows(&self, units: impl Iterator<Item = (usize, usize)> + Clone) -> Range<usize> {
        let is_needed = |&k: &usize| units.clone().any(|(i, j)| self.unit(i, j, k).is_some());
        let first = self.block.s.start;
        first..first + (0..self.block.s.len()).rfind(is_needed).map_or(0, |last| last + 1)
    }

    /// Fills the table's rows for the `chosen` `j`. Returns for how many `j` the method counted.
    fn count_sparse(
        &mut self,
        chosen: Range<usize>,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<usize, Error> {
        let listing = |j: usize| {
            let rows = self.view.s.sparse(self.needed_rows((0..self.tile.v.len()).map(|i| (i, j))));
            Listing::new(Color::sparse(self.part).seeds, self.view.u.sets[self.u[j]].sparse, rows)
        };
        let seeds = Vec::from_iter((0..self.u.len()).map(listing));
        let mut table = std::mem::take(&mut self.table.0);
        let mut counted = FixedBitSet::with_capacity(seeds.len());
        let is_wanted = |i, (j, k)| chosen.contains(&j) && self.unit(i, j, k).is_some();
        self.tile.sparse.count(&seeds, &is_wanted, worker, context, &mut |i, (j, k), counts| {
            counted.insert(j);
            // A sparse class has at most 8 queens, and 8! * 8! fits a cell.
            let sums = &mut table[self.row(i, j, k)..];
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
        })?;
        self.table.0 = table;
        Ok(counted.count_ones(..))
    }

    /// Adds the twelfths of the `chosen` `i`. Returns for how many `i` the method counted.
    fn count_dense(
        &mut self,
        chosen: Range<usize>,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<usize, Error> {
        let Some(dense) = &self.dense else { return Ok(0) };
        let listing = |(i, v): (usize, usize)| {
            let rows = self.view.s.dense(self.needed_rows((0..self.u.len()).map(|j| (i, j))));
            Listing::new(Color::dense(self.part).seeds, self.view.v.sets[v].dense, rows)
        };
        let seeds = Vec::from_iter(self.tile.v.clone().enumerate().map(listing));
        let mut total = 0;
        let mut counted = FixedBitSet::with_capacity(seeds.len());
        let is_wanted = |j, (i, k)| chosen.contains(&i) && self.unit(i, j, k).is_some();
        dense.count(&seeds, &is_wanted, worker, context, &mut |j, (i, k), counts| {
            counted.insert(i);
            if let Some(unit) = self.unit(i, j, k) {
                let both = [counts, &self.table.0[self.row(i, j, k)..]];
                total += self.view.twelfths(unit, self.block.s.start + k, both, context.simd());
            }
        })?;
        self.twelfths += total;
        Ok(counted.count_ones(..))
    }
}
