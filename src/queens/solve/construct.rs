//! `construct`: a formula in place of a search.
//!
//! Counting from 1, the queens walk down the even columns and then the odd ones, a knight's move
//! apart. The two staircases share a diagonal only if N is 2 or 3 modulo 6, and then a few queens
//! are moved:
//!
//! ```text
//! N mod 6 = 2:   2 4 6 ... N,       3 1 7 9 ... N-1 5
//! N mod 6 = 3:   4 6 ... N-1 2,     5 7 ... N 1 3
//! ```

use super::Answer;
use crate::queens::{Completion, Placement, Puzzle};
use crate::{Context, Error, Solver};

pub(crate) struct Construct;

fn column(size: u32, row: u32) -> u32 {
    let (evens, odds) = (size / 2, size.div_ceil(2));
    match (size % 6, row.checked_sub(evens)) {
        (3, None) if row + 1 == evens => 1,
        (3, None) => 2 * row + 3,
        (3, Some(odd)) if odd + 2 >= odds => 2 * (odd + 2 - odds),
        (3, Some(odd)) => 2 * odd + 4,
        (2, Some(odd @ 0..2)) => 2 - 2 * odd,
        (2, Some(odd)) if odd + 1 == odds => 4,
        (2, Some(odd)) => 2 * odd + 2,
        (_, None) => 2 * row + 1,
        (_, Some(odd)) => 2 * odd,
    }
}

impl Solver<Completion> for Construct {
    fn name(&self) -> &str {
        "construct"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        puzzle.is_plain().then_some(()).ok_or_else(|| {
            Error::Input("construct solves only boards without constraints; use auto".into())
        })
    }

    fn solve(&self, puzzle: &Puzzle, _: &Context) -> Result<Answer, Error> {
        self.admit(puzzle)?;
        Ok(match puzzle.size() {
            2 | 3 => Answer::Unsatisfiable,
            size => Answer::Found(Placement::from_formula(size, column)),
        })
    }
}
