//! The chips of a network, in order.

use std::fmt;
use std::ops::Deref;

use super::{CHIPS, Square};

/// Up to ten squares in order; it reads as a slice.
///
/// [`Position::is_network`](super::Position::is_network) says whether they obey the rules.
#[derive(Clone, Copy)]
pub struct Path {
    /// The first `len` are the path. An array, so that finding a network allocates nothing.
    squares: [Square; CHIPS as usize],
    len: u8,
}

impl Path {
    pub(super) const EMPTY: Path =
        Path { squares: [Square::from_index(0); CHIPS as usize], len: 0 };

    /// A path through these squares, unless there are more than ten.
    pub fn new(squares: &[Square]) -> Option<Path> {
        let mut path = Path::EMPTY;
        path.squares.get_mut(..squares.len())?.copy_from_slice(squares);
        Some(Path { len: squares.len() as u8, ..path })
    }

    /// Appends a square to a path of fewer than ten.
    #[inline(always)]
    pub(super) fn push(&mut self, square: Square) {
        self.squares[usize::from(self.len)] = square;
        self.len += 1;
    }

    /// Removes the last square of a path that is not empty.
    #[inline(always)]
    pub(super) fn pop(&mut self) {
        self.len -= 1;
    }
}

impl Deref for Path {
    type Target = [Square];

    #[inline(always)]
    fn deref(&self) -> &[Square] {
        &self.squares[..self.len.into()]
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Path) -> bool {
        **self == **other
    }
}

impl Eq for Path {}

impl fmt::Display for Path {
    /// The squares' names, with spaces between.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.split_first() else { return Ok(()) };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|square| write!(f, " {square}"))
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
