//! The four lists of a unit, as requests to the generator. A row set's tag is its place in the range.

use std::ops::Range;

use super::board::{Class, LineSet};
use super::kernels::Listing;
use super::part::{Axis, Entry, Part};

fn listing(class: Class, columns: LineSet, rows: &[Entry], side: fn(&Entry) -> LineSet) -> Listing {
    Listing { class, columns, row_sets: rows.iter().map(side).zip(0..).collect() }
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

    /// Those of the row sets `range` of `axis` that leave the dense queens room, if the other
    /// three line sets have a spread of at most `others`.
    pub(super) fn wide_enough(
        &self,
        axis: &Axis,
        range: Range<usize>,
        others: u32,
    ) -> Range<usize> {
        axis.reaching(&range, self.spread_needed().saturating_sub(others))
    }
}

impl Listing {
    /// The same listing, with tags from `first` on.
    pub(super) fn tagged_from(mut self, first: usize) -> Listing {
        self.row_sets.iter_mut().for_each(|(_, tag)| *tag += first);
        self
    }
}
