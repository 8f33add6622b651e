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
//!
//! Patterns of lines, and why on an even board one count of a color serves many cells.
//!
//! A color's count depends only on the distances between its lines, so it does not change when they
//! all slide, or are mirrored. Write the columns as a string, `D` for dense and `s` for sparse, and
//! rotate it by one place at a time. The letter that wraps round changes its own color's count. The
//! other color only slides:
//!
//! ```text
//! string      dense form    sparse form
//! DDsDss      DD.D          s.ss
//! DsDssD      D.D..D        s.ss          a D has wrapped, so the sparse count stays
//! sDssDD      D..DD         s.ss
//! DssDDs      D..DD         ss..s         an s has wrapped, so the dense count stays
//! ssDDsD      DD.D          ss..s
//! sDDsDs      DD.D          s..s.s
//! ```
//!
//! So the N rotations of a string, its *necklace*, need one count for each letter instead of two.
//! The rows do the same, which leaves about a quarter of all counts.
//!
//! A rotation by one place swaps the even half of the string with the odd half, and rotates one of
//! them. A block thus holds whole necklaces if each of its four ranges is closed under rotation and
//! mirroring. Such a run of an axis is a *family*.

use fixedbitset::FixedBitSet;

use crate::queens::count::color_split::board::{LineSet, Lines};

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

/// The lines of one color along one side of an even board: its rows, or its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pattern {
    /// That of the tile's lines. The stream's lines have the other.
    pub(super) parity: usize,
    pub(super) tile: LineSet,
    pub(super) stream: LineSet,
}

impl Pattern {
    /// The pattern's image in a mirror. `lines` are the even ones, or the odd.
    pub(super) fn mirrored(self, lines: Lines) -> Pattern {
        let [tile, stream] = [self.tile, self.stream].map(|set| lines.reversed(set));
        Pattern { parity: 1 - self.parity, tile, stream }
    }

    /// The lines that this pattern leaves to the other color.
    pub(super) fn complement(self, lines: Lines) -> Pattern {
        let [tile, stream] = [self.tile, self.stream].map(|set| lines.complement(set));
        Pattern { tile, stream, ..self }
    }

    /// The same lines, with the tile's given to the stream and the stream's to the tile.
    pub(super) fn swapped(self) -> Pattern {
        Pattern { parity: 1 - self.parity, tile: self.stream, stream: self.tile }
    }

    /// Moves every line one place towards line 0, which wraps round. Only even lines change their
    /// index: line 2 becomes line 1, the first of the odd ones.
    pub(super) fn rotated(self, lines: Lines) -> Pattern {
        match self.parity {
            0 => Pattern { parity: 1, tile: lines.rotated(self.tile), ..self },
            _ => Pattern { parity: 0, stream: lines.rotated(self.stream), ..self },
        }
    }

    /// Its *form*: the pattern slid until it has line 0. It must have some line.
    pub(super) fn form(mut self, lines: Lines) -> Pattern {
        while [self.tile, self.stream][self.parity].0 & 1 == 0 {
            self = self.rotated(lines);
        }
        self
    }
}
