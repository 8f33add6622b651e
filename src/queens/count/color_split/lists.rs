//! The four lists of placements that a unit needs, as requests to the generator.
//!
//! Each function takes the index of a column set and a range of row sets, on the axes that its
//! arguments are named after. The placements of the `i`-th row set of the range get the tag `i`.

use std::ops::Range;

use super::board::{Class, LineSet};
use super::kernels::Listing;
use super::part::{AxisEntry, Part};

/// `color` picks the dense or the sparse lines of each of `rows`.
pub(super) fn listing(
    class: Class,
    columns: LineSet,
    rows: &[AxisEntry],
    color: fn(&AxisEntry) -> LineSet,
) -> Listing {
    Listing { class, columns, row_sets: rows.iter().map(color).zip(0..).collect() }
}

impl Part {
    pub(super) fn list_dense_tile(&self, v: usize, s: Range<usize>) -> Listing {
        listing(self.dense_tile(), self.v.sets[v].dense, &self.s.sets[s], |set| set.dense)
    }

    pub(super) fn list_dense_stream(&self, u: usize, r: Range<usize>) -> Listing {
        listing(self.dense_stream(), self.u.sets[u].dense, &self.r.sets[r], |set| set.dense)
    }

    pub(super) fn list_sparse_tile(&self, v: usize, r: Range<usize>) -> Listing {
        listing(self.sparse_tile(), self.v.sets[v].sparse, &self.r.sets[r], |set| set.sparse)
    }

    pub(super) fn list_sparse_stream(&self, u: usize, s: Range<usize>) -> Listing {
        listing(self.sparse_stream(), self.u.sets[u].sparse, &self.s.sets[s], |set| set.sparse)
    }
}

impl Listing {
    /// The same listing, with tags that count from `first`.
    pub(super) fn tagged_from(mut self, first: usize) -> Listing {
        self.row_sets.iter_mut().for_each(|(_, tag)| *tag += first);
        self
    }
}
