//! Counting one block: build the tile for its `v`, then join it with the streams of its `u`.

mod counting;
mod sifting;
mod tile;

use std::ops::Range;

use super::kernels::{Counter, Generator, Matrix, Pile, Sifter, Stream, Weights};
use super::part::{Block, Part};
use crate::{Context, Error};
pub(super) use tile::Tile;
use tile::{Dense, TileColumns};

/// One thread's scratch space.
#[derive(Default)]
pub(super) struct Worker {
    generator: Generator,
    counter: Counter,
    sparse: Sparse,
    /// For the counting join: a stream for each `u`, and the dense matrix with its transpose.
    dense_streams: Vec<Stream>,
    dense: Matrix,
    turned: Matrix,
    /// For the sifting join.
    sifter: Box<Sifter>,
    pile: Pile,
    /// One 16-bit digit of each weighted sparse count, by `v`, `s`, `u` and `r`.
    worth: Vec<u16>,
}

/// The sparse color, which is always counted.
#[derive(Default)]
struct Sparse {
    /// For each `u` of a join.
    streams: Vec<Stream>,
    /// One unit's, by `s` and `r`.
    counts: Matrix,
    weights: Weights,
}

/// What stays the same while a tile is joined with some `u`.
struct Meeting<'a> {
    part: &'a Part,
    tile: &'a Tile,
    us: Range<usize>,
    context: &'a Context,
}

impl Meeting<'_> {
    /// False if symmetry or the spread bound rule out all of the unit within this block.
    fn has_unit(&self, v: usize, u: usize) -> bool {
        self.part.trim(&Block { v: v..v + 1, u: u..u + 1, ..self.tile.block.clone() }).is_some()
    }
}

impl Worker {
    /// The twelfths of the tile's block, for as many of its `u` as its shape allows at once.
    pub(super) fn join(
        &mut self,
        part: &Part,
        tile: &Tile,
        u: Range<usize>,
        context: &Context,
    ) -> Result<u128, Error> {
        let Some(block) = part.trim(&Block { u, ..tile.block.clone() }) else { return Ok(0) };
        self.sparse.streams.resize_with(block.u.len(), Stream::default);
        for (u, stream) in block.u.clone().zip(&mut self.sparse.streams) {
            stream.fill(
                &mut self.generator,
                &part.list_sparse_stream(u, tile.block.s.clone()),
                context,
            )?;
        }
        let meeting = Meeting { part, tile, us: block.u, context };
        match &tile.dense {
            Dense::Slabs(slabs) => self.count(&meeting, slabs),
            Dense::Tree(tree) => self.sift(&meeting, tree),
        }
    }

    /// Fills the sparse counts and their weights for the unit of `columns` and `u`.
    fn count_sparse(
        &mut self,
        meeting: &Meeting,
        columns: &TileColumns,
        u: usize,
        weights: [[u32; 4]; 4],
    ) -> Result<(), Error> {
        let Sparse { streams, counts, .. } = &mut self.sparse;
        let stream = &streams[u - meeting.us.start];
        self.counter.join(&columns.sparse, stream, &columns.s_places, counts, meeting.context)?;
        self.sparse.weights.set(weights, &columns.s_kinds, &columns.r_kinds);
        Ok(())
    }
}
