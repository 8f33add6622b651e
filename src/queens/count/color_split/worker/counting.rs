//! A block whose dense color is counted.
//!
//! ```text
//! list the dense stream of each u
//! for each v, and each u:
//!     sparse = the counting join of the sparse tile and stream: a matrix by s and r
//!     dense  = the counting join of the dense tile and stream: a matrix by r and s
//!     total += the sum of weight * sparse[s][r] * dense[r][s]
//! ```

use super::super::kernels::{Slabs, Stream};
use super::join::JoinInputs;
use super::scratch::Worker;
use crate::Error;

impl Worker {
    /// The join's subtotal in twelfths. `dense` has the dense tile's slabs for each `v`.
    pub(super) fn count_dense(
        &mut self,
        inputs: &JoinInputs,
        dense: &[Slabs],
    ) -> Result<u128, Error> {
        let JoinInputs { part, tile, u_range, context } = inputs;
        self.dense_streams.resize_with(u_range.len(), Stream::default);
        for (u, stream) in u_range.clone().zip(&mut self.dense_streams) {
            let listing = part.list_dense_stream(u, tile.block.r.clone());
            stream.fill(&mut self.generator, &listing, context)?;
        }
        let lane_bits = 2 * tile.shape.digit_bits;
        let mut total = 0;
        for (subtile, slabs) in tile.subtiles.iter().zip(dense) {
            for u in u_range.clone().filter(|&u| inputs.has_unit(subtile.v, u)) {
                self.count_sparse(inputs, subtile, u, part.weights(subtile.v, u))?;
                let Worker { sparse_counts, dense_counts, weights, transposed, .. } = self;
                let stream = &self.dense_streams[u - u_range.start];
                // Slabs reorder their row sets. So that the two matrices match, each takes its
                // rows in the order of the other's columns.
                let rows = &subtile.sparse.positions;
                self.counter.join(slabs, stream, rows, dense_counts, context)?;
                total +=
                    sparse_counts.dot(dense_counts, weights, lane_bits, transposed, context.simd());
            }
        }
        Ok(total)
    }
}
