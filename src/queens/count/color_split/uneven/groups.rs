//! What an uneven join visits: groups of column sets, and the row sets that lead to a wanted one.
//!
//! Any two columns of a set may be its outer ones. They are chosen so that many sets have the same
//! inner columns, since the lists are built once for each such *group*. With one inner column:
//!
//! ```text
//! column sets    abc abd abe acd ace ade    bcd bce bde    cde
//! inner          a                          b              c
//! ```

use std::collections::BTreeMap;

use super::super::board::{Class, ColumnDiagonals, LineSet, Lines, MAX_LINES, bits};

/// The place of a row set whose count is not wanted.
pub(super) const UNWANTED: u16 = u16::MAX;

pub(super) struct Group {
    /// From the center outwards.
    pub(super) inner: Vec<ColumnDiagonals>,
    /// Every column that is outer in some set.
    pub(super) outer: Vec<ColumnDiagonals>,
    pub(super) sets: Vec<OuterPair>,
}

/// One column set of a group.
pub(super) struct OuterPair {
    /// Which of all column sets it is.
    pub(super) index: usize,
    /// Two indices into [`Group::outer`].
    pub(super) columns: [usize; 2],
    /// By the distance of their rows: all ones if queens in the two columns are safe, else zero.
    pub(super) safe_distances: [u32; MAX_LINES],
}

/// Covers `sets` with few groups, by always taking the largest that is left. The groups are sorted,
/// so that neighbors share their first inner columns.
pub(super) fn cover(class: Class, sets: &[LineSet]) -> Vec<Group> {
    let mut candidates: BTreeMap<u16, Vec<usize>> = BTreeMap::new();
    for (index, set) in sets.iter().enumerate() {
        for b in bits(set.0.into()) {
            for a in bits(set.0.into()).take_while(|&a| a < b) {
                candidates.entry(set.0 ^ 1 << a ^ 1 << b).or_default().push(index);
            }
        }
    }
    // Of equally large groups, the one with the most central inner columns has the shortest lists.
    let mut candidates = Vec::from_iter(candidates);
    candidates.sort_by_cached_key(|&(inner, _)| class.columns.spread(LineSet(inner)));

    let mut groups = Vec::new();
    while let Some((inner, taken)) = candidates.iter().rev().max_by_key(|(_, sets)| sets.len()) {
        let (inner, taken) = (*inner, taken.clone());
        candidates.retain_mut(|(_, sets)| {
            sets.retain(|index| !taken.contains(index));
            !sets.is_empty()
        });
        let outer = taken.iter().fold(0, |all, &index| all | sets[index].0) ^ inner;
        let pair = |&index: &usize| {
            let lines = sets[index].0 ^ inner;
            let [a, b] = [lines.trailing_zeros(), lines.ilog2()];
            let columns = [a, b].map(|line| (outer & ((1 << line) - 1)).count_ones() as usize);
            let mut safe_distances = [!0; MAX_LINES];
            safe_distances[(b - a) as usize] = 0;
            OuterPair { index, columns, safe_distances }
        };
        groups.push(Group {
            inner: class.central_first(LineSet(inner)),
            outer: class.diagonals_of(LineSet(outer)).collect(),
            sets: taken.iter().map(pair).collect(),
        });
    }
    groups.sort_by(|a, b| a.inner.cmp(&b.inner));
    groups
}

/// The wanted row sets, which are all of one size, and their subsets.
pub(super) struct RowSets {
    /// The place of each wanted set.
    pub(super) wanted: Vec<u16>,
    /// The rows that any of them has.
    pub(super) all: u16,
    /// The sets of each size, in rising order. Neighbors then have most of their own
    /// subsets in common, which keeps the lists of those in the cache.
    pub(super) by_size: Vec<Vec<u16>>,
    /// For every set of rows: its *place*, the index among those of its size.
    pub(super) places: Vec<u16>,
}

impl RowSets {
    pub(super) fn new(lines: Lines, wanted: &[LineSet]) -> RowSets {
        let mut places = vec![UNWANTED; 1 << lines.count()];
        let mut by_size = Vec::new();
        let mut sets = Vec::from_iter(wanted.iter().map(|set| set.0));
        while !sets.is_empty() {
            sets.sort_unstable();
            (0..).zip(&sets).for_each(|(place, &set)| places[usize::from(set)] = place);
            let subsets =
                sets.iter().flat_map(|&set| bits(set.into()).map(move |row| set ^ 1 << row));
            let is_new =
                |&set: &u16| std::mem::replace(&mut places[usize::from(set)], 0) == UNWANTED;
            let smaller = subsets.filter(is_new).collect();
            by_size.insert(0, std::mem::replace(&mut sets, smaller));
        }
        let all = wanted.iter().fold(0, |all, set| all | set.0);
        let wanted = wanted.iter().map(|set| places[usize::from(set.0)]).collect();
        RowSets { wanted, all, by_size, places }
    }
}
