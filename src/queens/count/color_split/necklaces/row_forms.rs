//! The forms that one color's rows have in a block, laid out as a table.
//!
//! A counting join takes every tile row set with every stream row set. The forms of whole families
//! make a few such products, the *groups*. A form has line 0, which is either the tile's or the
//! stream's:
//!
//! ```text
//! the tile on the even lines:   (the tile sets that have line 0) × (all stream sets)
//! the tile on the odd lines:    (all tile sets) × (the stream sets that have line 0)
//! ```
//!
//! Where `s` is of a family that is its own mirror image, only half of the `r` occur. So those
//! forms get two groups of their own. The table has the groups in turn, each by stream set and then
//! by tile set.

use fixedbitset::FixedBitSet;

use super::super::board::{LineSet, Lines};
use super::pattern::Pattern;

/// A form, and whether the family of its `s` is its own mirror image.
pub(super) type RowForm = (Pattern, bool);

pub(super) struct RowForms {
    pub(super) lines: Lines,
    /// Only those that have forms.
    pub(super) groups: Vec<Group>,
}

/// A product of row sets.
pub(super) struct Group {
    /// That of the tile's rows.
    pub(super) parity: usize,
    is_own_mirror: bool,
    /// Both sorted.
    pub(super) tiles: Vec<LineSet>,
    pub(super) streams: Vec<LineSet>,
}

impl Group {
    fn has(&self, (form, is_own_mirror): RowForm) -> bool {
        (self.parity, self.is_own_mirror) == (form.parity, is_own_mirror)
    }

    fn len(&self) -> usize {
        self.tiles.len() * self.streams.len()
    }
}

impl RowForms {
    pub(super) fn new(lines: Lines, forms: impl Iterator<Item = RowForm> + Clone) -> RowForms {
        let mut groups = Vec::new();
        for (parity, is_own_mirror) in [(0, false), (1, false), (0, true), (1, true)] {
            let mut group = Group { parity, is_own_mirror, tiles: Vec::new(), streams: Vec::new() };
            let distinct = |side: fn(Pattern) -> LineSet| {
                let mut seen = FixedBitSet::with_capacity(1 << lines.count());
                let members = forms.clone().filter(|&form| group.has(form));
                seen.extend(members.map(|(form, _)| usize::from(side(form).0)));
                seen.ones().map(|set| LineSet(set as u16)).collect()
            };
            (group.tiles, group.streams) =
                (distinct(|form| form.tile), distinct(|form| form.stream));
            groups.push(group);
        }
        groups.retain(|group| group.len() > 0);
        RowForms { lines, groups }
    }

    /// The length of the table.
    pub(super) fn len(&self) -> usize {
        self.groups.iter().map(Group::len).sum()
    }

    /// Where the table has one of the forms that it was made from.
    pub(super) fn place(&self, form: RowForm) -> u32 {
        let index = self.groups.iter().position(|group| group.has(form)).expect("a known form");
        let Group { tiles, streams, .. } = &self.groups[index];
        let start: usize = self.groups[..index].iter().map(Group::len).sum();
        let row = streams.partition_point(|&set| set < form.0.stream);
        (start + row * tiles.len() + tiles.partition_point(|&set| set < form.0.tile)) as u32
    }
}
