//! Arithmetic on the ranges of an axis.

use std::ops::Range;

/// Cuts `range` in two, at a point from which further cuts end in nearly equal ranges of at most
/// `most`. With `most` = 4, the range `0..12` is cut at 4, not at 6, and ends as three ranges.
pub(super) fn cut(range: &Range<usize>, most: usize) -> [Range<usize>; 2] {
    let ranges = range.len().div_ceil(most);
    let middle = range.start + range.len() * (ranges / 2) / ranges;
    [range.start..middle, middle..range.end]
}

/// What two ranges have in common, which may be nothing.
pub(super) fn overlap(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// Cuts `range` into the fewest nearly equal ranges that are no longer than `most`.
pub(super) fn even_cuts(range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    let cuts = range.len().div_ceil(most);
    let boundary = move |index: usize| range.start + range.len() * index / cuts;
    (0..cuts).map(move |index| boundary(index)..boundary(index + 1))
}

/// The member of `range` that lies `fraction` of the way along it.
pub(super) fn index_at(range: &Range<usize>, fraction: f64) -> usize {
    range.start + ((fraction * range.len() as f64) as usize).min(range.len() - 1)
}

/// The greatest common divisor.
pub(super) fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
