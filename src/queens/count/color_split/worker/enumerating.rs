//! A block whose dense color is enumerated. The axes here are those of the part's [`View`].
//!
//! One search gives the dense counts of one `v` and one `s`, for a few `u` and all `r`. The sparse
//! counts of those cells are made first, in one of two ways:
//!
//! ```text
//! by the counting join                        by enumeration
//!
//! list the sparse stream of each u            for each s:
//! for each v:                                     for each u:
//!     for each u:                                     sparse[all v][u][all r] = a search
//!         sparse[u][all s][all r] = a join        for each v:
//!     for each s:                                     dense[all u][all r] = a search
//!         dense[all u][all r] = a search              total += weight * sparse * dense
//!         total += weight * sparse * dense
//! ```

use super::super::board::LineSet;
use super::super::kernels::{
    Enumeration, Enumerator, Generator, LaneOrder, Matrix, Path, RowCounts, Slabs, Stream,
};
use super::super::method::Colors;
use super::super::part::{AxisEntry, Block, KINDS, Part};
use super::super::shape::EnumerationShape;
use super::super::view::{Unit, View};
use super::scratch::Worker;
use crate::{Context, Error};

/// All that depends on a block's `v` and `r`, and serves every `u` and `s`.
pub(crate) struct EnumerationTile {
    subtiles: Vec<Subtile>,
    shape: EnumerationShape,
}

/// The share of one `v`. It covers only those of the block's `r` that symmetry keeps.
struct Subtile {
    v: usize,
    /// The rows that are dense in some `r`.
    open_rows: LineSet,
    /// Where the two counts of each `r` are, by its kind.
    places: [Vec<Places>; KINDS],
    /// The sparse tile, if that color is counted by a join.
    slabs: Option<Slabs>,
}

/// Where the counts of one `r` are.
#[derive(Clone, Copy)]
struct Places {
    /// In a [`RowCounts`].
    dense: u16,
    /// In a row of sparse counts.
    sparse: u16,
}

/// What stays the same during one task.
struct Inputs<'a> {
    view: View<'a>,
    block: Block,
    /// The subtiles of the block's `v`, each with its units.
    subtiles: Vec<(&'a Subtile, Vec<Unit>)>,
    /// The dense path of each of the block's `u`.
    paths: Vec<Path>,
    max_count: u32,
    context: &'a Context,
}

/// The lines that any of `sets` gives to one color.
fn union(sets: &[AxisEntry], color: fn(&AxisEntry) -> LineSet) -> LineSet {
    LineSet(sets.iter().fold(0, |lines, set| lines | color(set).0))
}

impl Worker {
    /// Builds the tile of a trimmed block that fits `shape`.
    pub(super) fn enumeration_tile(
        &mut self,
        part: &Part,
        block: &Block,
        shape: &EnumerationShape,
        context: &Context,
    ) -> Result<EnumerationTile, Error> {
        let view = View::new(part);
        let block = view.turn(block);
        let mut subtiles = Vec::new();
        for (v, entry) in block.v.clone().zip(&view.v.sets[block.v.clone()]) {
            let kept = view.r.kept(&block.r, entry);
            let mut slabs = None;
            if shape.colors == Colors::Dense {
                let listing = view.list_sparse_tile(v, kept.clone());
                let order = LaneOrder::LongestFirst;
                slabs = Some(Slabs::new(&mut self.generator, &listing, order, context)?);
            }
            let open_rows = union(&view.r.sets[kept.clone()], |set| set.dense);
            let mut places: [Vec<Places>; KINDS] = Default::default();
            for (tag, r) in kept.enumerate() {
                let dense = RowCounts::index(view.r.sets[r].dense, open_rows);
                let sparse = slabs.as_ref().map_or(tag as u16, |slabs| slabs.positions[tag] as u16);
                places[view.r.kind(r, entry)].push(Places { dense, sparse });
            }
            // The sparse counts have left the nearest caches, so they are best read in order.
            places.iter_mut().for_each(|places| places.sort_unstable_by_key(|at| at.sparse));
            subtiles.push(Subtile { v, open_rows, places, slabs });
        }
        Ok(EnumerationTile { subtiles, shape: *shape })
    }

    /// The subtotal of `block` in twelfths. It has all the `r` of the tile's block.
    pub(super) fn enumerate(
        &mut self,
        part: &Part,
        tile: &EnumerationTile,
        block: &Block,
        context: &Context,
    ) -> Result<u128, Error> {
        let view = View::new(part);
        let block = view.turn(block);
        let subtiles = tile.subtiles.iter().filter(|subtile| block.v.contains(&subtile.v));
        let subtiles = subtiles.map(|subtile| (subtile, view.units(&block, subtile.v))).collect();
        let path = |u: usize| Path::new(view.dense_added(), view.u.sets[u].dense);
        let paths = block.u.clone().map(path).collect();
        let max_count = tile.shape.max_count;
        let inputs = Inputs { view, block, subtiles, paths, max_count, context };
        match tile.shape.colors {
            Colors::Dense => self.enumerate_dense(&inputs),
            Colors::Both => inputs.block.s.clone().map(|s| self.enumerate_both(&inputs, s)).sum(),
        }
    }

    /// Counts the sparse color by a join, and enumerates the dense one.
    fn enumerate_dense(&mut self, inputs: &Inputs) -> Result<u128, Error> {
        let Inputs { view, block, context, .. } = inputs;
        let Worker { generator, counter, enumerator, sparse_streams, sparse_matrices, .. } = self;
        sparse_streams.resize_with(block.u.len(), Stream::default);
        for (u, stream) in block.u.clone().zip(&mut *sparse_streams) {
            stream.fill(generator, &view.list_sparse_stream(u, block.s.clone()), context)?;
        }
        sparse_matrices.resize_with(block.u.len(), Matrix::default);
        let rows: Vec<u32> = (0..block.s.len() as u32).collect();
        let mut total = 0;
        for (subtile, units) in &inputs.subtiles {
            let slabs = subtile.slabs.as_ref().expect("the sparse color is counted");
            for unit in units {
                let (u, rows) = (unit.u - block.u.start, &rows[..unit.s.end - block.s.start]);
                counter.join(slabs, &sparse_streams[u], rows, &mut sparse_matrices[u], context)?;
            }
            for s in block.s.clone() {
                let sparse = |u: usize| sparse_matrices[u - block.u.start].row(s - block.s.start);
                total += search_dense(inputs, subtile, units, s, sparse, enumerator, generator)?;
            }
        }
        Ok(total)
    }

    /// Enumerates both colors, for the cells that have one `s`.
    fn enumerate_both(&mut self, inputs: &Inputs, s: usize) -> Result<u128, Error> {
        let Inputs { view, block, subtiles, max_count, context, .. } = inputs;
        let Worker { generator, enumerator, sparse_table, .. } = self;
        let row_of = |v: usize, u: usize| {
            let unit = (v - block.v.start) * block.u.len() + u - block.u.start;
            unit * block.r.len()..(unit + 1) * block.r.len()
        };
        sparse_table.clear();
        sparse_table.reserve_exact(block.v.len() * block.u.len() * block.r.len());
        sparse_table.resize(block.v.len() * block.u.len() * block.r.len(), 0);

        let row_sets = &view.r.sets[block.r.clone()];
        let open_rows = union(row_sets, |set| set.sparse);
        let index = |set: &AxisEntry| RowCounts::index(set.sparse, open_rows);
        let indices: Vec<u16> = row_sets.iter().map(index).collect();
        let path = |v: usize| Path::new(view.sparse_tile(), view.v.sets[v].sparse);
        let all_paths: Vec<Path> = block.v.clone().map(path).collect();
        for u in block.u.clone() {
            let is_wanted = |unit: &Unit| unit.u == u && view.has_cells(unit, s);
            let wanted = subtiles.iter().filter(|(_, units)| units.iter().any(is_wanted));
            let paths = wanted.map(|(tile, _)| (all_paths[tile.v - block.v.start], tile.v));
            let seeds = view.list_sparse_stream(u, s..s + 1);
            let request = Enumeration::new(seeds, paths, open_rows, *max_count);
            enumerator.count(&request, generator, context, &mut |v, counts| {
                // A sparse class has at most 8 queens, and 8! * 8! fits a cell.
                for (cell, &index) in sparse_table[row_of(v, u)].iter_mut().zip(&indices) {
                    *cell += counts.at(index);
                }
            })?;
        }

        let mut total = 0;
        for (subtile, units) in subtiles {
            let sparse = |u: usize| &sparse_table[row_of(subtile.v, u)];
            total += search_dense(inputs, subtile, units, s, sparse, enumerator, generator)?;
        }
        Ok(total)
    }
}

/// The subtotal of the cells of `units` that have this `s`. `sparse` gives the sparse counts of a
/// `u`, for all `r`.
fn search_dense<'a>(
    inputs: &Inputs,
    subtile: &Subtile,
    units: &[Unit],
    s: usize,
    sparse: impl Fn(usize) -> &'a [u32],
    enumerator: &mut Enumerator,
    generator: &mut Generator,
) -> Result<u128, Error> {
    let Inputs { view, block, paths, max_count, context, .. } = inputs;
    let wanted = units.iter().zip(0..).filter(|(unit, _)| view.has_cells(unit, s));
    let paths = wanted.map(|(unit, tag)| (paths[unit.u - block.u.start], tag));
    let seeds = view.list_dense_seeds(subtile.v, s);
    let request = Enumeration::new(seeds, paths, subtile.open_rows, *max_count);
    let mut total = 0;
    enumerator.count(&request, generator, context, &mut |tag, dense| {
        let sparse = sparse(units[tag].u);
        let product = |at: &Places| {
            u128::from(u64::from(dense.at(at.dense)) * u64::from(sparse[usize::from(at.sparse)]))
        };
        for (places, weight) in subtile.places.iter().zip(view.weights(&units[tag], s)) {
            total += u128::from(weight) * places.iter().map(product).sum::<u128>();
        }
    })?;
    Ok(total)
}
