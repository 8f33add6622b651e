//! A block that is counted by necklaces. `necklace.rs` has the idea.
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

use std::collections::BTreeMap;
use std::ops::Range;

use super::super::board::{Class, LineSet, Lines};
use super::super::kernels::{LaneOrder, Listing, Slabs, Stream};
use super::super::necklace::Pattern;
use super::super::part::{AxisEntry, Block, KINDS, Part};
use super::row_forms::RowForms;
use super::scratch::Worker;
use crate::{Context, Error};

/// All that depends on a block's `v`, `r` and `s`, and serves every `u`.
pub(crate) struct NecklaceTile {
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
    let class = Class { rows, columns: column_lines };
    Listing { class, columns, row_sets: row_sets.iter().copied().zip(0..).collect() }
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

impl Worker {
    /// Builds the tile of a trimmed block whose `v` are of one family.
    pub(super) fn necklace_tile(
        &mut self,
        part: &Part,
        block: &Block,
        context: &Context,
    ) -> Result<NecklaceTile, Error> {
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
        let dense = self.color_tile(lines, columns, dense, context)?;
        let sparse = self.color_tile(lines, lines.complement(columns), sparse, context)?;
        Ok(NecklaceTile { u: block.u.clone(), dense, sparse, places })
    }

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

    /// Counts `block`, which is the tile's but for its `u`, and returns twelfths.
    ///
    /// Its `u` are one family, or half of one. A half stands for half of the family's necklaces,
    /// not for its own cells, so only the sum of both halves is right.
    pub(super) fn count_necklaces(
        &mut self,
        part: &Part,
        tile: &NecklaceTile,
        block: &Block,
        context: &Context,
    ) -> Result<u128, Error> {
        let lines = part.v.lines;
        let sparse_form = |columns: &Pattern| columns.complement(lines).form(lines);
        let (mut dense, mut sparse, mut sums) = (Vec::new(), Vec::new(), Vec::new());
        let mut dense_form = None;
        let mut totals = [[0; KINDS]; KINDS];
        let family = part.u.families(&tile.u).find(|family| family.contains(&block.u.start));
        let family = family.expect("the tile has the block's u");
        let visits = visits(part, &Block { u: family.clone(), ..block.clone() });
        let share = |u: usize| (u - family.start) * visits.len() / family.len();
        for units in &visits[share(block.u.start)..share(block.u.end)] {
            let (mut dense_streams, mut sparse_streams) = (Streams::new(), Streams::new());
            for run in units.chunk_by(|a, b| sparse_form(a) == sparse_form(b)) {
                let form = sparse_form(&run[0]);
                self.fill_table(&tile.sparse, form, &mut sparse_streams, &mut sparse, context)?;
                sums.clear();
                sums.resize(tile.dense.rows.len(), 0u32);
                for form in run.iter().map(|columns| columns.form(lines)) {
                    if dense_form.replace(form) != Some(form) {
                        self.fill_table(
                            &tile.dense,
                            form,
                            &mut dense_streams,
                            &mut dense,
                            context,
                        )?;
                    }
                    // A run has at most 32 units, and 32 * 7! * 7! fits 32 bits.
                    sums.iter_mut().zip(&dense).for_each(|(sum, count)| *sum += count);
                }
                let product = |&[in_dense, in_sparse]: &[u32; 2]| {
                    u128::from(
                        u64::from(sums[in_dense as usize]) * u64::from(sparse[in_sparse as usize]),
                    )
                };
                for (total, places) in totals.iter_mut().flatten().zip(tile.places.iter().flatten())
                {
                    *total += places.iter().map(product).sum::<u128>();
                }
            }
        }
        let weights = part.weights(block.v.start, block.u.start);
        let weighted = totals.iter().flatten().zip(weights.iter().flatten());
        Ok(weighted.map(|(&total, &weight)| total * u128::from(weight)).sum())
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
            self.counter.join(slabs, stream, &rows, &mut self.dense_counts, context)?;
            // Each set of slabs has put the tile's row sets in an order of its own.
            for row in (0..rows.len()).map(|row| self.dense_counts.row(row)) {
                table.extend(slabs.positions.iter().map(|&position| row[position as usize]));
            }
        }
        Ok(())
    }
}
