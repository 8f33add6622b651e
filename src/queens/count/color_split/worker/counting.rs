//! A block whose dense color is counted: two matrices for each unit, and their dot product.

use super::super::kernels::{Slabs, Stream};
use super::{Meeting, Sparse, Worker};
use crate::Error;

impl Worker {
    pub(super) fn count(&mut self, meeting: &Meeting, dense: &[Slabs]) -> Result<u128, Error> {
        let Meeting { part, tile, us, context } = meeting;
        self.dense_streams.resize_with(us.len(), Stream::default);
        for (u, stream) in us.clone().zip(&mut self.dense_streams) {
            stream.fill(
                &mut self.generator,
                &part.list_dense_stream(u, tile.block.r.clone()),
                context,
            )?;
        }
        let (mut total, lane_bits) = (0, 2 * tile.shape.digit_bits);
        for (columns, slabs) in tile.columns.iter().zip(dense) {
            for u in us.clone().filter(|&u| meeting.has_unit(columns.v, u)) {
                self.count_sparse(meeting, columns, u, part.weights(columns.v, u))?;
                // Each matrix takes its rows in the order of the other's columns.
                let (stream, rows) = (&self.dense_streams[u - us.start], &columns.sparse.places);
                self.counter.join(slabs, stream, rows, &mut self.dense, context)?;
                let Sparse { counts, weights, .. } = &self.sparse;
                total +=
                    counts.dot(&self.dense, weights, lane_bits, &mut self.turned, context.simd());
            }
        }
        Ok(total)
    }
}
