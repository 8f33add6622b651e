//! The shapes of blocks that are enumerated. The axes here are those of the part's [`View`].
//!
//! A search finds all `r` at once, so blocks are never cut along `r`.

use super::super::kernels::{Counter, Enumerator, Generator, Matrix};
use super::super::method::{Colors, Method};
use super::super::part::{Block, Part};
use super::super::view::View;
use super::cut::{cut, even_cuts};
use super::memory::{HEADROOM, WorkerBytes, slab_bytes, sorting_bytes, stream_bytes};

/// A trie of this many column sets shares nearly all the work that a larger one would.
const PATHS: usize = 32;
/// Where the sparse color is counted, each of its streams is listed once for all `v` of a tile.
/// That only matters for short lists, so a tile gets as many `v` as make this many placements.
const TILE_PLACEMENTS: f64 = 4e5;
/// There the tables of a slab serve all `s` of a task. But its sparse counts wait in memory for the
/// dense ones, and should stay near the second-level cache.
const SPARSE_CELLS: usize = 1 << 19;
/// Below this scale the sparse color is enumerated too. That is slower, but needs no slabs, which
/// cannot shrink beyond those of one `v`.
const LEAST_SCALE_FOR_SLABS: f64 = 0.25;

/// The limits on the blocks of a part whose dense color is enumerated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EnumerationShape {
    pub(crate) colors: Colors,
    /// The most `v` in a tile.
    pub(crate) v: usize,
    /// The most `u`, and the most `s`, in a task.
    pub(crate) u: usize,
    pub(crate) s: usize,
    /// See [`Enumeration::max_count`](super::super::kernels::Enumeration::max_count).
    pub(crate) max_count: u32,
}

impl EnumerationShape {
    pub(super) fn new(part: &Part, colors: Colors, scale: f64) -> EnumerationShape {
        let both = Method::Enumerate(Colors::Both);
        let colors =
            if scale < LEAST_SCALE_FOR_SLABS && part.can_use(both) { Colors::Both } else { colors };
        let (v, s) = match colors {
            Colors::Dense => {
                let view = View::new(part);
                let (r, [length, _]) = (view.r.sets.len(), view.sparse_lengths());
                let v = (TILE_PLACEMENTS / (r as f64 * length)) as usize;
                (v.clamp(1, 4), (SPARSE_CELLS / (PATHS * r)).clamp(4, 32))
            }
            // The sparse color's trie is made of `v`, and no work is shared between two `s`.
            Colors::Both => (PATHS / 2, 1),
        };
        let [v, u, s] = [v, PATHS, s].map(|side| (side as f64 * scale).ceil() as usize);
        EnumerationShape { colors, v, u, s, max_count: u32::MAX }
    }

    /// Cuts a block in two if it is too large for one tile.
    pub(super) fn split(&self, part: &Part, block: &Block) -> Option<[Block; 2]> {
        let view = View::new(part);
        let block = view.turn(block);
        let half = |v| view.turn(&Block { v, ..block.clone() });
        (block.v.len() > self.v).then(|| cut(&block.v, self.v).map(half))
    }

    /// Cuts a block that fits one tile into the blocks of single tasks.
    pub(super) fn tasks(&self, part: &Part, block: &Block) -> Vec<Block> {
        let view = View::new(part);
        let block = view.turn(block);
        let mut tasks = Vec::new();
        for u in even_cuts(block.u.clone(), self.u) {
            let task = |s| view.turn(&Block { u: u.clone(), s, ..block.clone() });
            tasks.extend(even_cuts(block.s.clone(), self.s).map(task));
        }
        tasks
    }

    /// What a worker needs for blocks of this shape.
    pub(super) fn bytes(&self, part: &Part) -> WorkerBytes {
        let view = View::new(part);
        let r = view.r.sets.len();
        let queens = view.v.queens.max(view.u.queens);
        let search = Enumerator::bytes(self.u.max(self.v), view.r.lines.count(), queens);
        let cells = (self.v * r * size_of::<u32>()) as f64;
        let mut bytes = WorkerBytes {
            // The tile says for each `v` and `r` where the two counts are.
            tile: 2.0 * cells,
            lists: Generator::bytes(queens) as f64,
            enumeration: search as f64,
            ..WorkerBytes::default()
        };
        match self.colors {
            Colors::Both => bytes.enumeration += self.u as f64 * cells,
            Colors::Dense => {
                let [tile, stream] = view.sparse_lengths().map(|length| HEADROOM * length);
                bytes.tile += self.v as f64 * slab_bytes(part.n(), r, tile);
                bytes.lists += Counter::BYTES as f64
                    + stream_bytes(self.u * self.s, stream)
                    + sorting_bytes(r, tile).max(sorting_bytes(self.s, stream));
                bytes.enumeration += (self.u * Matrix::bytes(self.s, r)) as f64;
            }
        }
        bytes
    }
}
