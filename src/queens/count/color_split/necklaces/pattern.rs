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

use super::super::board::{LineSet, Lines};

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
