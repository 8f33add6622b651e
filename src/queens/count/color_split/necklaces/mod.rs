//! Necklaces: the counting join, once for all the places that a color's lines can slide to.
//! `pattern.rs` has the idea.
//!
//! Each color has a *table*, with its count for one form of the columns and every form of the rows
//! (`row_forms.rs`). The block's units are visited necklace by necklace, so that each step changes
//! the form of only one color:
//!
//! ```text
//! for each run of units that have the same sparse form:
//!     sparse = the table of that form
//!     dense = the sum of the tables of the run's dense forms; the first is left from the last run
//!     for each (r, s): total += weight * sparse[the rows' sparse form] * dense[their dense form]
//! ```

mod pattern;
mod row_forms;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::board::{Class, LineSet, Lines, Order};
use super::counting::{Counter, LaneOrder, MAX_COUNTED_QUEENS, Matrix, Slabs, Stream};
use super::decomposition::PieceWeights;
use super::listing::{Generator, Listing};
use super::method::{HEADROOM, Memory, Method, Tile, Worker};
use super::part::{Axis, AxisEntry, Block, KINDS, Part};
use super::ranges::{cut, even_cuts};
use crate::{Context, Error};
use pattern::Pattern;
use row_forms::RowForms;

/// The most `r` and `s` in a block. Smaller blocks leave more lanes of their slabs idle, and larger
/// ones gain little more.
const ROW_SETS: usize = 512;

/// Blocks are cut only between families, and have one family of `v`.
pub(super) struct Necklaces {
    /// The most `r`, and the most `s`, in a block. A single family may exceed it.
    side: usize,
    cell_cost: f64,
}

#[derive(Default)]
struct Scratch {
    generator: Generator,
    counter: Counter,
    counts: Matrix,
}

/// All that depends on a block's `v`, `r` and `s`, and serves every `u`.
struct NecklaceTile {
    /// The block's `u`.
    u: Range<usize>,
    dense: ColorTile,
    sparse: ColorTile,
    /// For each `(r, s)`, its place in the dense table and in the sparse one; by the kind of `s`
    /// and then that of `r`.
    places: [[Vec<[u32; 2]>; KINDS]; KINDS],
}

/// One color's share of the tile.
struct ColorTile {
    rows: RowForms,
    /// For each parity and set that the tile's columns have in some form: the slabs of each group.
    slabs: BTreeMap<(usize, LineSet), Vec<Slabs>>,
}

/// The same for the stream's columns. They are listed when they are first needed.
type Streams = BTreeMap<(usize, LineSet), Vec<Stream>>;

/// The dense lines of two sets, mirrored if need be so that the first is in the *upright* one of
/// its family's two necklaces. If that family is its own mirror image, the second set decides.
fn upright(tile: &AxisEntry, stream: &AxisEntry, lines: Lines) -> Pattern {
    let pattern = Pattern { parity: 0, tile: tile.dense, stream: stream.dense };
    let decider = if tile.is_own_mirror { stream } else { tile };
    if decider.is_upright { pattern } else { pattern.mirrored(lines) }
}

/// The listing of one class, given the parities of its rows and of its columns.
fn listing(n: usize, parities: [usize; 2], columns: LineSet, row_sets: &[LineSet]) -> Listing {
    let [rows, column_lines] = parities.map(|parity| Lines { n, parity });
    Listing::new(Class { rows, columns: column_lines }, columns, row_sets.iter().copied())
}

/// The dense columns of the units of a block, in the order in which to visit them: those whose `u`
/// is in one necklace together, and among those each necklace in the order of its rotations.
fn visits(part: &Part, block: &Block) -> Vec<Vec<Pattern>> {
    let lines = part.v.lines;
    let mut by_u: BTreeMap<LineSet, Vec<_>> = BTreeMap::new();
    for v in &part.v.sets[block.v.clone()] {
        for u in &part.u.sets[block.u.clone()] {
            let pattern = upright(v, u, lines);
            let turns = std::iter::successors(Some(pattern), |turn| Some(turn.rotated(lines)));
            // The greatest rotation names the necklace, and the steps to it give the order.
            let (name, steps) = turns.zip(0..part.n()).max().expect("the board has lines");
            let of_u = by_u.entry(lines.rotations(pattern.stream)[0]).or_default();
            of_u.push((name, steps, pattern));
        }
    }
    let in_order = |mut units: Vec<(Pattern, usize, Pattern)>| {
        units.sort_unstable();
        units.into_iter().map(|(_, _, pattern)| pattern).collect()
    };
    by_u.into_values().map(in_order).collect()
}

/// Cuts `range` between two families, if it has several and more than `most` sets.
fn cut_between_families(
    axis: &Axis,
    range: &Range<usize>,
    most: usize,
) -> Option<[Range<usize>; 2]> {
    let [even_half, _] = (range.len() > most).then(|| cut(range, most))?;
    let starts = axis.families(range).skip(1).map(|family| family.start);
    let middle = starts.min_by_key(|start| start.abs_diff(even_half.end))?;
    Some([range.start..middle, middle..range.end])
}

impl Necklaces {
    pub(super) fn new(part: &Part, scale: f64) -> Option<Necklaces> {
        // Each color needs a line to slide, and a sum of dense counts must fit 32 bits.
        let fits = (1..MAX_COUNTED_QUEENS).contains(&part.v.queens) && part.v.sparse_queens() > 0;
        let side = ((ROW_SETS as f64 * scale) as usize).max(part.n());
        let joins = [part.dense_lengths(), part.sparse_lengths()].map(Counter::cell_cost);
        let cell_cost = 0.3 * (joins[0] + joins[1]);
        (fits && part.order == Order::Necklace).then_some(Necklaces { side, cell_cost })
    }
}

impl Method for Necklaces {
    fn cost(&self, part: &Part, block: &Block, weights: &PieceWeights) -> f64 {
        self.cell_cost * weights.average_cells(part, block)
    }

    fn reserve(&self, part: &Part, memory: &mut Memory) {
        let [dense_tile, dense_stream] = part.dense_lengths().map(|length| HEADROOM * length);
        let [sparse_tile, sparse_stream] = part.sparse_lengths().map(|length| HEADROOM * length);
        let (r, s) = (self.side.min(part.r.sets.len()), self.side.min(part.s.sets.len()));
        // Each set of a necklace occurs on one parity, and about half of them on the other too.
        let both_parities = |sets: usize| sets * 8 / 5;
        let columns = both_parities(part.v.lines.count()) as f64;
        let (r_sets, s_sets) = (both_parities(r), both_parities(s));
        let slabs = Slabs::bytes(part.n(), s_sets, dense_tile)
            + Slabs::bytes(part.n(), r_sets, sparse_tile);
        let streams = 8.0 * (r_sets as f64 * dense_stream + s_sets as f64 * sparse_stream);
        // For each `(r, s)`: two forms, two places, and a cell of three tables.
        let by_rows = (r * s * 96) as f64;
        let fixed = Generator::bytes(part.v.queens) + Counter::BYTES + Matrix::bytes(r, s);
        let sorting = Stream::sorting_bytes(r.max(s), dense_tile);
        memory.reserve(Memory::TILE, columns * slabs + by_rows);
        memory.reserve("necklaces", columns * streams + sorting + fixed as f64);
    }

    fn split(&self, part: &Part, block: &Block) -> Option<[Block; 2]> {
        if let Some(halves) = cut_between_families(&part.v, &block.v, 1) {
            return Some(halves.map(|v| Block { v, ..block.clone() }));
        }
        if let Some(halves) = cut_between_families(&part.r, &block.r, self.side) {
            return Some(halves.map(|r| Block { r, ..block.clone() }));
        }
        let halves = cut_between_families(&part.s, &block.s, self.side)?;
        Some(halves.map(|s| Block { s, ..block.clone() }))
    }

    fn tile(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Option<Arc<dyn Tile>>, Error> {
        let (lines, v) = (part.v.lines, &part.v.sets[block.v.start]);
        let pairs = |range: Range<usize>| range.flat_map(|s| block.r.clone().map(move |r| (s, r)));
        let forms_of = |(s, r): (usize, usize)| {
            let rows = upright(&part.s.sets[s], &part.r.sets[r], lines);
            // The sparse tile has the rows that the dense stream leaves.
            let both = [rows, rows.complement(lines).swapped()];
            both.map(|rows| (rows.form(lines), part.s.sets[s].is_own_mirror))
        };
        let forms: Vec<_> = pairs(block.s.clone()).map(forms_of).collect();
        let [dense, sparse] =
            [0, 1].map(|color| RowForms::new(lines, forms.iter().map(|both| both[color])));
        let mut places: [[Vec<_>; KINDS]; KINDS] = Default::default();
        for ((s, r), both) in pairs(block.s.clone()).zip(&forms) {
            let at = [dense.place(both[0]), sparse.place(both[1])];
            places[part.s.kind(s, v)][part.r.kind(r, v)].push(at);
        }

        let columns = upright(v, v, lines).tile;
        let scratch: &mut Scratch = worker.scratch();
        let dense = scratch.color_tile(lines, columns, dense, context)?;
        let sparse = scratch.color_tile(lines, lines.complement(columns), sparse, context)?;
        Ok(Some(Arc::new(NecklaceTile { u: block.u.clone(), dense, sparse, places })))
    }
}

impl Tile for NecklaceTile {
    /// A task does all or half of the work of one family of `u`.
    fn tasks(&self, part: &Part, block: &Block) -> Vec<Block> {
        let halves = |family: Range<usize>| {
            // If neither family is its own mirror image, the units fall into two groups that share
            // no stream, so each can be a task.
            let is_whole =
                part.v.sets[block.v.start].is_own_mirror || part.u.sets[family.start].is_own_mirror;
            even_cuts(family.clone(), family.len().div_ceil(if is_whole { 1 } else { 2 }))
        };
        part.u.families(&block.u).flat_map(halves).map(|u| Block { u, ..block.clone() }).collect()
    }

    /// A block with half of a family of `u` stands for half of the family's necklaces, not for its
    /// own cells. So only the sum of both halves is right.
    fn count(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<u128, Error> {
        let scratch: &mut Scratch = worker.scratch();
        let lines = part.v.lines;
        let sparse_form = |columns: &Pattern| columns.complement(lines).form(lines);
        let (mut dense, mut sparse, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        let mut dense_form = None;
        let mut totals = [[0; KINDS]; KINDS];
        let family = part.u.families(&self.u).find(|family| family.contains(&block.u.start));
        let family = family.expect("the tile has the block's u");
        let visits = visits(part, &Block { u: family.clone(), ..block.clone() });
        let share = |u: usize| (u - family.start) * visits.len() / family.len();
        for units in &visits[share(block.u.start)..share(block.u.end)] {
            let (mut dense_streams, mut sparse_streams) = (Streams::new(), Streams::new());
            for run in units.chunk_by(|a, b| sparse_form(a) == sparse_form(b)) {
                let form = sparse_form(&run[0]);
                scratch.fill_table(
                    &self.sparse,
                    form,
                    &mut sparse_streams,
                    &mut sparse,
                    context,
                )?;
                sums.clear();
                sums.resize(self.dense.rows.len(), 0u32);
                for form in run.iter().map(|columns| columns.form(lines)) {
                    if dense_form.replace(form) != Some(form) {
                        let streams = &mut dense_streams;
                        scratch.fill_table(&self.dense, form, streams, &mut dense, context)?;
                    }
                    // A run has at most 32 units, and 32 * 7! * 7! fits 32 bits.
                    sums.iter_mut().zip(&dense).for_each(|(sum, count)| *sum += count);
                }
                let product = |&[in_dense, in_sparse]: &[u32; 2]| {
                    u128::from(
                        u64::from(sums[in_dense as usize]) * u64::from(sparse[in_sparse as usize]),
                    )
                };
                for (total, places) in totals.iter_mut().flatten().zip(self.places.iter().flatten())
                {
                    *total += places.iter().map(product).sum::<u128>();
                }
            }
        }
        let weights = part.weights(block.v.start, block.u.start);
        let weighted = totals.iter().flatten().zip(weights.iter().flatten());
        Ok(weighted.map(|(&total, &weight)| total * u128::from(weight)).sum())
    }
}

impl Scratch {
    /// The slabs of one color, for every form whose tile is a rotation of `columns`.
    fn color_tile(
        &mut self,
        lines: Lines,
        columns: LineSet,
        rows: RowForms,
        context: &Context,
    ) -> Result<ColorTile, Error> {
        let mut slabs: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for set in lines.rotations(columns) {
            // A form has line 0, so an even tile must have it.
            for parity in (0..2).filter(|&parity| parity == 1 || set.0 & 1 == 1) {
                for group in &rows.groups {
                    let listing = listing(lines.n, [group.parity, parity], set, &group.tiles);
                    let order = LaneOrder::LongestFirst;
                    let built = Slabs::new(&mut self.generator, &listing, order, context)?;
                    slabs.entry((parity, set)).or_default().push(built);
                }
            }
        }
        Ok(ColorTile { rows, slabs })
    }

    /// Fills `table` with a color's counts for one form of its `columns`.
    fn fill_table(
        &mut self,
        tile: &ColorTile,
        columns: Pattern,
        streams: &mut Streams,
        table: &mut Vec<u32>,
        context: &Context,
    ) -> Result<(), Error> {
        let groups = &tile.rows.groups;
        let streams = streams.entry((columns.parity, columns.stream)).or_default();
        for group in &groups[streams.len()..] {
            let parities = [1 - group.parity, 1 - columns.parity];
            let listing = listing(tile.rows.lines.n, parities, columns.stream, &group.streams);
            let mut stream = Stream::default();
            stream.fill(&mut self.generator, &listing, context)?;
            streams.push(stream);
        }
        table.clear();
        let slabs = &tile.slabs[&(columns.parity, columns.tile)];
        for ((group, slabs), stream) in groups.iter().zip(slabs).zip(&*streams) {
            let rows: Vec<u32> = (0..group.streams.len() as u32).collect();
            self.counter.join(slabs, stream, &rows, &mut self.counts, context)?;
            // Each set of slabs has put the tile's row sets in an order of its own.
            for row in (0..rows.len()).map(|row| self.counts.row(row)) {
                table.extend(slabs.positions.iter().map(|&position| row[position as usize]));
            }
        }
        Ok(())
    }
}
