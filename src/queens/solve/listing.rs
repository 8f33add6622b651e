//! Every solution, one after another.
//!
//! One solution for each *class*: the solutions that turning and mirroring map onto each other.
//!
//! A class is listed by its lexicographically first member, so no earlier solution is remembered.

use super::backtrack::{BacktrackSearch, LexicographicSearch, feasible_board};
use super::bitboard::BitboardSearch;
use super::resumable::{Effort, POLL_EFFORT, Resumable, Step};
use crate::queens::{Placement, Puzzle, verify};
use crate::{Context, Error};

/// On a larger empty board the first solutions lie so deep that [`LexicographicSearch`] reaches
/// them before [`BitboardSearch`].
const BITBOARD_SIZE: u32 = 24;
/// With more queens to place, a constrained board is listed in the order of the search:
/// lexicographic order might not reach its first solution.
const LEXICOGRAPHIC_ROWS: usize = 32;
/// The effort of checking and printing one queen of a solution.
const OUTPUT_EFFORT: Effort = 16;

/// Which solutions to list or count.
#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// Only the first solution of each class under turning and mirroring.
    pub(crate) one_per_class: bool,
    /// At most so many.
    pub(crate) max: Option<u64>,
}

/// The solutions of a puzzle, each found when it is asked for.
pub(crate) struct Listing<'a> {
    puzzle: &'a Puzzle,
    context: &'a Context,
    /// `None` if it is known without a search that there is no solution.
    search: Option<Box<dyn Resumable + 'a>>,
    wanted: Wanted,
    found: u64,
    /// The effort that is left until the next pause.
    effort: Effort,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        wanted: Wanted,
        context: &'a Context,
    ) -> Result<Self, Error> {
        let search = choose_search(puzzle, context)?;
        Ok(Listing { puzzle, context, search, wanted, found: 0, effort: POLL_EFFORT })
    }

    /// How many solutions [`step`](Self::step) has returned.
    pub(crate) fn found(&self) -> u64 {
        self.found
    }

    /// The next solution. It pauses many times a second, so that the caller can flush its output.
    pub(crate) fn step(&mut self) -> Result<Step, Error> {
        let Some(search) = &mut self.search else { return Ok(Step::Exhausted) };
        while self.wanted.max != Some(self.found) {
            match search.step(&mut self.effort) {
                Step::Found(solution) => {
                    let output = OUTPUT_EFFORT * Effort::from(solution.size());
                    self.effort = self.effort.saturating_sub(output);
                    if !self.wanted.one_per_class || is_first_of_class(self.puzzle, &solution) {
                        self.found += 1;
                        return Ok(Step::Found(solution));
                    }
                }
                Step::Paused => {
                    self.effort = POLL_EFFORT;
                    return search.poll(self.context).map(|()| Step::Paused);
                }
                Step::Exhausted => break,
            }
        }
        Ok(Step::Exhausted)
    }
}

/// Whether the solutions of `puzzle` are listed in lexicographic order.
pub(crate) fn lists_in_order(puzzle: &Puzzle) -> bool {
    puzzle.is_unconstrained() || puzzle.open_rows() <= LEXICOGRAPHIC_ROWS
}

fn choose_search<'a>(
    puzzle: &'a Puzzle,
    context: &Context,
) -> Result<Option<Box<dyn Resumable + 'a>>, Error> {
    if puzzle.is_unconstrained() && puzzle.size() <= BITBOARD_SIZE {
        return Ok(Some(Box::new(BitboardSearch::new(puzzle.size()))));
    }
    let Some(board) = feasible_board(puzzle, context)? else { return Ok(None) };
    if lists_in_order(puzzle) {
        return Ok(Some(Box::new(LexicographicSearch::new(board, context))));
    }
    Ok(Some(Box::new(BacktrackSearch::new(board))))
}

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
