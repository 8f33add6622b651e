//! The one place that chooses how each part is counted. Results do not depend on the choice.
//!
//! It goes by the order that the decomposition has given the part, and by the number of queens.
//! The limits here are measured; `docs/color-split.md` says what each method is good at.

use super::board::Order;
use super::kernels::{LEAST_ADDED_QUEENS, MAX_ADDED_QUEENS, MAX_COUNTED_QUEENS};
use super::part::Part;
use super::view::View;

/// Sifting pays for each compatible pair, so it only wins on long lists with few such pairs: from
/// this many dense queens, and this lead over the sparse ones.
const LEAST_SIFTED_QUEENS: usize = 11;
const LEAST_SIFTED_LEAD: usize = 2;
/// From this many queens, enumerating the sparse color is faster than counting it.
const LEAST_ENUMERATED_SPARSE_QUEENS: usize = 13;

/// How a part's cells are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// List both classes of each color, and join the lists.
    Join(Join),
    /// List one class, and add the other's queens by backtracking.
    Enumerate(Colors),
    /// Count both colors by the counting join, once for all the places that their lines slide to.
    Necklaces,
}

/// How the two classes of the dense color are joined. The sparse color is always counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Join {
    /// Test every pair of placements.
    Count,
    /// Skip most pairs, by a tree over the diagonals that they would share.
    Sift,
}

/// Which colors are enumerated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colors {
    /// The sparse one is then counted by a join.
    Dense,
    Both,
}

/// Which method counts each part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum JoinChoice {
    Fastest,
    /// Another one wherever one can work, as an audit wants.
    Other,
}

/// How the method that [`JoinChoice::Other`] picks would do on a piece.
pub(crate) enum OtherJoin {
    /// Within a few times.
    AsFast,
    /// Perhaps tens of times slower.
    Slower,
    Unusable,
}

impl JoinChoice {
    pub(super) fn for_part(self, part: &Part) -> Method {
        match self {
            JoinChoice::Fastest => part.method(),
            JoinChoice::Other => part.other_method().unwrap_or(part.method()),
        }
    }
}

impl Part {
    /// The fastest method, given how the axes are sorted.
    pub(super) fn method(&self) -> Method {
        let is_long = self.sparse_queens() >= LEAST_ENUMERATED_SPARSE_QUEENS;
        let enumerate = Method::Enumerate(if is_long { Colors::Both } else { Colors::Dense });
        match self.order {
            Order::Central if self.can_use(enumerate) => enumerate,
            Order::Necklace if self.can_use(Method::Necklaces) => Method::Necklaces,
            _ => Method::Join(self.faster_join()),
        }
    }

    fn faster_join(&self) -> Join {
        let pays = self.dense_queens() >= LEAST_SIFTED_QUEENS && self.lead() >= LEAST_SIFTED_LEAD;
        if pays && self.can_use(Method::Join(Join::Sift)) { Join::Sift } else { Join::Count }
    }

    /// A method that counts the dense color by other kernels than [`method`](Self::method).
    fn other_method(&self) -> Option<Method> {
        let other = Method::Join(match self.method() {
            Method::Enumerate(_) => self.faster_join(),
            Method::Join(Join::Count) | Method::Necklaces => Join::Sift,
            Method::Join(Join::Sift) => Join::Count,
        });
        self.can_use(other).then_some(other)
    }

    pub(super) fn other_join(&self) -> OtherJoin {
        match (self.method(), self.other_method()) {
            (_, None) => OtherJoin::Unusable,
            // The two joins are close only where the part is nearly balanced.
            (Method::Join(_), _) if self.lead() > 2 => OtherJoin::Slower,
            // Enumeration's lead over both grows with the lists.
            (Method::Enumerate(_), _) if self.dense_queens() > 14 => OtherJoin::Slower,
            _ => OtherJoin::AsFast,
        }
    }

    /// Whether `method` can handle this part at all.
    pub(super) fn can_use(&self, method: Method) -> bool {
        match method {
            Method::Join(Join::Count) => self.v.queens <= MAX_COUNTED_QUEENS,
            // A stream placement needs a queen, or it would be compatible with a leaf's padding.
            // And a weighted sparse count must fit 32 bits, as 7! * 7! * 96 does.
            Method::Join(Join::Sift) => {
                self.u.queens > 0 && self.r.sparse_queens() < MAX_COUNTED_QUEENS
            }
            // Each color needs a line to slide, and a sum of dense counts must fit 32 bits.
            Method::Necklaces => {
                let has_queens = self.v.queens > 0 && self.v.sparse_queens() > 0;
                self.order == Order::Necklace && has_queens && self.v.queens < MAX_COUNTED_QUEENS
            }
            Method::Enumerate(colors) => {
                let View { v, u, .. } = View::new(self);
                let can_add = |queens| (LEAST_ADDED_QUEENS..=MAX_ADDED_QUEENS).contains(&queens);
                can_add(u.queens) && (colors == Colors::Dense || can_add(v.sparse_queens()))
            }
        }
    }
}
