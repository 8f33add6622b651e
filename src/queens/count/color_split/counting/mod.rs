//! Counting: list both classes of a color, and test every pair of placements.
//!
//! A color has two classes, the *tile* and the *stream*. A tile placement and a stream placement are
//! *compatible* if they share no diagonal, and a *join* counts such pairs. The tile is put into a
//! form that is quick to test (`slabs.rs`), and the stream (`stream.rs`) is run past it (`join.rs`).
//!
//! ```text
//! list the dense and the sparse stream of each u
//! for each v, and each u:
//!     sparse = the join of the sparse tile and stream: a matrix by s and r
//!     dense  = the join of the dense tile and stream: a matrix by r and s
//!     total += the sum of weight * sparse[s][r] * dense[r][s]
//! ```
//!
//! # The example in these files
//!
//! The light squares of the 8 by 8 board. The tile has rows 0 and 4 and columns 0 and 2; the stream
//! has rows 3 and 7 and columns 3 and 5. Each has two placements. Diagonals are numbered within
//! their color, as in `board.rs`.
//!
//! ```text
//!        queens (row, column)    rising diagonals    falling diagonals
//! T0     (0, 0)  (4, 2)          0 3                 3 4
//! T1     (4, 0)  (0, 2)          1 2                 2 5
//! S0     (3, 3)  (7, 5)          3 6                 3 4
//! S1     (7, 3)  (3, 5)          4 5                 2 5
//! ```
//!
//! The compatible pairs are T0 with S1, and T1 with S0, so the join gives 2.

mod blocks;
mod join;
mod matrix;
mod one_color;
mod slabs;
mod stream;

use std::sync::Arc;

use super::decomposition::PieceWeights;
use super::listing::Generator;
use super::method::{HEADROOM, Memory, Method, Tile, Worker};
use super::part::{Block, Part};
use crate::{Context, Error};
pub(super) use blocks::{Sides, SparseCounter, SparseTile};
pub(super) use join::Counter;
pub(super) use matrix::Matrix;
pub(super) use one_color::CountingOneColor;
pub(super) use slabs::{LaneOrder, Slabs};
pub(super) use stream::{MAX_COUNTED_QUEENS, Stream};

/// With these sides a unit's two matrices stay in the second-level cache, and each stream that is
/// listed serves many `v`.
const ROW_SETS: usize = 512;
const TILE_SETS: usize = 4096;

/// Counts both colors by the counting join.
#[derive(Clone, Copy)]
pub(super) struct Counting {
    pub(super) sides: Sides,
    pub(super) cell_cost: f64,
    /// The bits of a dot product's lane. Tests lower it, to force the path for large numbers.
    pub(super) lane_bits: u32,
}

struct CountingTile {
    method: Counting,
    block: Block,
    /// The sparse and the dense tile of each `v`.
    tiles: Vec<(SparseTile, Slabs)>,
}

#[derive(Default)]
struct Scratch {
    generator: Generator,
    sparse: SparseCounter,
    /// The dense stream of each `u` of a task.
    streams: Vec<Stream>,
    /// One unit's dense counts, with a row for each `r` and a column for each `s`.
    dense: Matrix,
    /// Where the dot product transposes those.
    transposed: Matrix,
}

impl Counting {
    pub(super) fn new(part: &Part, scale: f64) -> Option<Counting> {
        (part.v.queens <= MAX_COUNTED_QUEENS).then(|| Counting {
            sides: Sides::new(part, TILE_SETS, ROW_SETS, scale),
            cell_cost: Counter::cell_cost(part.dense_lengths())
                + Counter::cell_cost(part.sparse_lengths()),
            lane_bits: u32::BITS,
        })
    }
}

impl Method for Counting {
    fn cost(&self, _: &Part, block: &Block, _: &PieceWeights) -> f64 {
        self.cell_cost * block.volume() as f64
    }

    fn reserve(&self, part: &Part, memory: &mut Memory) {
        let Sides { tile_sets, stream_sets, r, s } = self.sides;
        let [tile, stream] = part.dense_lengths().map(|length| HEADROOM * length);
        let [sparse_tile, sparse] = self.sides.sparse_bytes(part);
        let sorting = Stream::sorting_bytes(s, tile).max(Stream::sorting_bytes(r, stream));
        let dense = Stream::bytes(stream_sets, stream) + sorting + Matrix::bytes(r, s) as f64;
        memory.reserve(Memory::TILE, sparse_tile + Slabs::bytes(part.n(), tile_sets, tile));
        memory.reserve("counting", sparse + dense);
    }

    fn split(&self, _: &Part, block: &Block) -> Option<[Block; 2]> {
        self.sides.split(block)
    }

    fn tile(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<Option<Arc<dyn Tile>>, Error> {
        let Scratch { generator, .. } = worker.scratch();
        let order = LaneOrder::LongestFirst;
        let mut tiles = Vec::new();
        for v in block.v.clone() {
            let listing = part.list_dense_tile(v, part.s.kept(&block.s, &part.v.sets[v]));
            let dense = Slabs::new(generator, &listing, order, context)?;
            // Slabs reorder their row sets. So that the two matrices match, each takes its rows in
            // the order of the other's columns.
            let rows = dense.positions.clone();
            tiles.push((SparseTile::new(part, block, v, order, rows, generator, context)?, dense));
        }
        Ok(Some(Arc::new(CountingTile { method: *self, block: block.clone(), tiles })))
    }
}

impl Tile for CountingTile {
    fn tasks(&self, _: &Part, block: &Block) -> Vec<Block> {
        self.method.sides.tasks(&self.block, block.u.clone())
    }

    fn count(
        &self,
        part: &Part,
        block: &Block,
        worker: &mut Worker,
        context: &Context,
    ) -> Result<u128, Error> {
        let Some(Block { u, .. }) = part.trim(block) else { return Ok(0) };
        let block = Block { u, ..block.clone() };
        let Scratch { generator, sparse, streams, dense, transposed } = worker.scratch();
        sparse.start(part, &block, generator, context)?;
        streams.resize_with(block.u.len(), Stream::default);
        for (u, stream) in block.u.clone().zip(&mut *streams) {
            stream.fill(generator, &part.list_dense_stream(u, block.r.clone()), context)?;
        }
        let (lane_bits, simd) = (self.method.lane_bits, context.simd());
        let mut total = 0;
        for (tile, slabs) in &self.tiles {
            for u in block.u.clone().filter(|&u| part.has_unit(&block, tile.v, u)) {
                sparse.count(tile, u, part.weights(tile.v, u), context)?;
                let stream = &streams[u - block.u.start];
                sparse.counter.join(slabs, stream, &tile.slabs.positions, dense, context)?;
                total += sparse.counts.dot(dense, &sparse.weights, lane_bits, transposed, simd);
            }
        }
        Ok(total)
    }
}
