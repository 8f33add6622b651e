//! How long pieces are expected to take, in rough nanoseconds on one core.
//!
//! Progress is reported by these costs, and an estimate picks its samples by them. Only their
//! ratios matter. The numbers in the formulas are fitted to measured times.

use super::decomposition::PieceWeights;
use super::method::{Colors, Join, Method};
use super::part::{Block, Part};
use super::shape::ListLengths;

/// The costs of one part's pieces.
pub(super) struct Costs {
    method: Method,
    /// The cost of an average cell.
    cell: f64,
    pub(super) weights: PieceWeights,
}

impl Costs {
    pub(super) fn new(part: &Part) -> Costs {
        let ListLengths { dense_tile, dense_stream, sparse_tile, sparse_stream } =
            ListLengths::new(part, 1.0);
        let (dense_pairs, lead) = (dense_tile * dense_stream, part.lead() as f64);
        // Counting takes time for each pair, and for the unused bits of the slabs.
        let count = |tile: f64, stream: f64| 0.1 + (tile + 16.0) * stream / 750.0;
        let sparse = count(sparse_tile, sparse_stream);
        // The other methods skip more as the lists grow, and the greater the lead, the fewer
        // compatible pairs there are.
        let enumerate = |pairs: f64, lead: f64| 3.5 + pairs.powf(0.7) / 110.0 * 0.68f64.powf(lead);
        let method = part.method();
        let cell = match method {
            Method::Join(Join::Count) => count(dense_tile, dense_stream) + sparse,
            Method::Join(Join::Sift) => dense_pairs.powf(0.7) / (45.0 * lead) + sparse,
            Method::Necklaces => 0.35 * (count(dense_tile, dense_stream) + sparse),
            Method::Enumerate(Colors::Dense) => enumerate(dense_pairs, lead) + sparse,
            Method::Enumerate(Colors::Both) => {
                enumerate(dense_pairs, lead) + enumerate(sparse_tile * sparse_stream, -lead)
            }
        };
        Costs { method, cell, weights: PieceWeights::new(part) }
    }

    /// The cost of some pieces of one band, which make up `block`.
    pub(super) fn of(&self, part: &Part, block: &Block) -> f64 {
        let average_cells = match self.method {
            Method::Join(Join::Count) => block.volume() as f64,
            // Later `v` have a greater spread and admit rows of greater spread, so more pairs
            // survive.
            Method::Join(Join::Sift) => {
                let along = (block.v.start + block.v.end) as f64 / (2 * part.v.sets.len()) as f64;
                block.volume() as f64 * (0.4 + 1.2 * along * along)
            }
            Method::Enumerate(_) | Method::Necklaces => {
                self.weights.of(part, block) as f64 / PieceWeights::AVERAGE_CELL as f64
            }
        };
        self.cell * average_cells
    }
}
