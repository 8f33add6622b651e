//! One solution for each *class*: the solutions that turning and mirroring map onto each other.
//!
//! A class is listed by its lexicographically first member, so no earlier solution is remembered.

use crate::queens::{Placement, Puzzle, verify};

/// Whether no image of `solution` that also solves `puzzle` comes before it.
pub(super) fn is_first_of_class(puzzle: &Puzzle, solution: &Placement) -> bool {
    let columns: Vec<u32> = solution.columns().collect();
    let mut transposed = vec![0; columns.len()];
    solution.squares().for_each(|queen| transposed[queen.column as usize] = queen.row);
    let last = columns.len().saturating_sub(1);
    // Each of the eight symmetries is a choice of three reflections. Number 0 changes nothing.
    !(1..8).any(|symmetry| {
        let [left_right, top_bottom, transpose] = [1, 2, 4].map(|bit| symmetry & bit != 0);
        let source = if transpose { &transposed } else { &columns };
        let image = (0..columns.len()).map(|row| {
            let column = source[if top_bottom { last - row } else { row }];
            if left_right { last as u32 - column } else { column }
        });
        image.clone().lt(solution.columns())
            && (puzzle.is_unconstrained()
                || verify(puzzle, &Placement::new(image.collect())).is_ok())
    })
}
