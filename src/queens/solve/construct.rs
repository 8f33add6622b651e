//! `construct`: a formula in place of a search.
//!
//! Counting from 1, the queens go down the even columns and then the odd ones. That makes two
//! staircases of knight's moves. For N = 6 the columns are `2 4 6 1 3 5`:
//!
//! ```text
//! . Q . . . .
//! . . . Q . .
//! . . . . . Q
//! Q . . . . .
//! . . Q . . .
//! . . . . Q .
//! ```
//!
//! The staircases share a diagonal only if N is 2 or 3 modulo 6, and then a few queens are moved:
//!
//! ```text
//!                even columns     odd columns          example
//! N mod 6 = 2    2 4 6 ... N      3 1 7 9 ... N-1 5    2 4 6 8 3 1 7 5
//! N mod 6 = 3    4 6 ... N-1 2    5 7 ... N 1 3        4 6 8 2 5 7 9 1 3
//! ```

use super::Answer;
use super::reduced::require_memory_to_verify;
use crate::queens::{Completion, Placement, Puzzle};
use crate::{Context, Error, Solver};

/// The solver `construct`.
pub(super) struct Construct;

/// The column of the queen in `row`. Both count from 0, so it is one less than in the table above.
fn column(size: u32, row: u32) -> u32 {
    let evens = size / 2;
    let odds = size - evens;
    // `step` is the row's index in the second staircase, if it is in that.
    match (size % 6, row.checked_sub(evens)) {
        (3, None) if row + 1 == evens => 1,
        (3, None) => 2 * row + 3,
        (3, Some(step)) if step + 2 >= odds => 2 * (step + 2 - odds),
        (3, Some(step)) => 2 * step + 4,
        (2, Some(step @ 0..2)) => 2 - 2 * step,
        (2, Some(step)) if step + 1 == odds => 4,
        (2, Some(step)) => 2 * step + 2,
        (_, None) => 2 * row + 1,
        (_, Some(step)) => 2 * step,
    }
}

impl Solver<Completion> for Construct {
    fn name(&self) -> &str {
        "construct"
    }

    fn admit(&self, puzzle: &Puzzle) -> Result<(), Error> {
        let cause = "construct solves only boards without constraints; use auto";
        if puzzle.is_unconstrained() { Ok(()) } else { Err(Error::Input(cause.into())) }
    }

    fn solve(&self, puzzle: &Puzzle, context: &Context) -> Result<Answer, Error> {
        self.admit(puzzle)?;
        // The formula takes no memory, but every answer is verified.
        require_memory_to_verify(puzzle, context)?;
        Ok(match puzzle.size() {
            2 | 3 => Answer::Unsatisfiable,
            size => Answer::Found(Placement::from_formula(size, column)),
        })
    }
}
