//! The one place that chooses a method for each color of each part. No result depends on it.
//!
//! It goes by the order that the decomposition has given the part, and by the number of queens.
//! The limits here are measured; `docs/color-split.md` says what each method is good at.

use std::sync::Arc;

use super::board::Order;
use super::by_color::{ByColor, Color, ColorMethod};
use super::counting::{Counting, CountingOneColor};
use super::enumeration::Enumeration;
use super::method::Method;
use super::necklaces::Necklaces;
use super::part::Part;
use super::sifting::Sifting;
use super::uneven::UnevenJoin;

/// Sifting pays for each compatible pair, so it only wins on long lists with few such pairs: from
/// this many dense queens, and this lead over the sparse ones.
const LEAST_SIFTED_QUEENS: usize = 11;
const LEAST_SIFTED_LEAD: usize = 2;
/// The uneven join beats counting from this many sparse queens. On the dense color it beats
/// enumeration up to this lead; beyond that too few arrangements can be finished.
const LEAST_UNEVEN_SPARSE_QUEENS: usize = 11;
const MOST_UNEVEN_LEAD: usize = 4;
/// Below this scale both colors are enumerated, which needs the least memory.
const LEAST_SCALE_FOR_SLABS: f64 = 0.25;

/// How one color is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// Test every pair of placements.
    Count,
    /// Skip most pairs, by a tree over the diagonals that they would share.
    Sift,
    /// Test every pair, once for all the places that the lines slide to.
    Necklaces,
    /// List one class, and add the other's queens by backtracking.
    Enumerate,
    /// The same up to the last two queens, which are counted by bit slices.
    Uneven,
}

/// The ways of the dense color and of the sparse one.
pub(super) type Ways = [Way; 2];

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
    /// The method for `part`, with the sides of its blocks shrunk by the factor `scale`.
    pub(super) fn method(self, part: &Part, scale: f64) -> Box<dyn Method> {
        let other = if self == JoinChoice::Other { other(part) } else { None };
        let ways = other.unwrap_or_else(|| fastest(part, scale));
        method(part, ways, scale).expect("the ways were chosen to suit the part")
    }
}

/// The method that counts the two colors in these ways; `None` if they cannot handle the part.
pub(super) fn method(part: &Part, ways: Ways, scale: f64) -> Option<Box<dyn Method>> {
    let alone = |way, color| -> Option<Arc<dyn ColorMethod>> {
        Some(match way {
            Way::Count => Arc::new(CountingOneColor::new(color)?),
            Way::Enumerate => Arc::new(Enumeration::new(color)?),
            Way::Uneven => Arc::new(UnevenJoin::new(color, scale)?),
            Way::Sift | Way::Necklaces => return None,
        })
    };
    Some(match ways {
        [Way::Count, Way::Count] => Box::new(Counting::new(part, scale)?),
        [Way::Sift, Way::Count] => Box::new(Sifting::new(part, scale)?),
        [Way::Necklaces, Way::Necklaces] => Box::new(Necklaces::new(part, scale)?),
        [dense, sparse] => {
            let (dense, sparse) =
                (alone(dense, Color::dense(part))?, alone(sparse, Color::sparse(part))?);
            Box::new(ByColor::new(part, dense, sparse, scale))
        }
    })
}

/// The fastest ways, given how the part's axes are sorted.
pub(super) fn fastest(part: &Part, scale: f64) -> Ways {
    let is_long = part.sparse_queens() >= LEAST_UNEVEN_SPARSE_QUEENS;
    let wish = match part.order {
        Order::Central if scale < LEAST_SCALE_FOR_SLABS => [Way::Enumerate; 2],
        Order::Central if is_long && part.lead() <= MOST_UNEVEN_LEAD => [Way::Uneven; 2],
        Order::Central if is_long => [Way::Enumerate, Way::Uneven],
        Order::Central => [Way::Enumerate, Way::Count],
        Order::Necklace => [Way::Necklaces; 2],
        Order::Spread => return faster_join(part),
    };
    let usable = [wish, [Way::Enumerate, Way::Count]].into_iter().find(|&ways| can_use(part, ways));
    usable.unwrap_or_else(|| faster_join(part))
}

pub(super) fn can_use(part: &Part, ways: Ways) -> bool {
    method(part, ways, 1.0).is_some()
}

fn faster_join(part: &Part) -> Ways {
    let pays = part.dense_queens() >= LEAST_SIFTED_QUEENS && part.lead() >= LEAST_SIFTED_LEAD;
    let sifts = pays && can_use(part, [Way::Sift, Way::Count]);
    [if sifts { Way::Sift } else { Way::Count }, Way::Count]
}

/// Ways that count the dense color by other kernels than the fastest do.
fn other(part: &Part) -> Option<Ways> {
    let other = match fastest(part, 1.0) {
        [Way::Count | Way::Necklaces, _] => [Way::Sift, Way::Count],
        [Way::Sift, _] => [Way::Count; 2],
        [Way::Uneven, _] => [Way::Enumerate; 2],
        [Way::Enumerate, _] => faster_join(part),
    };
    can_use(part, other).then_some(other)
}

pub(super) fn other_join(part: &Part) -> OtherJoin {
    match (fastest(part, 1.0)[0], other(part)) {
        (_, None) => OtherJoin::Unusable,
        // The two joins are close only where the part is nearly balanced.
        (Way::Count | Way::Sift, _) if part.lead() > 2 => OtherJoin::Slower,
        // Enumeration's lead over both grows with the lists.
        (Way::Enumerate, _) if part.dense_queens() > 14 => OtherJoin::Slower,
        _ => OtherJoin::AsFast,
    }
}
