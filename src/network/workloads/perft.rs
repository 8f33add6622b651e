//! The `network-perft` workload: move generation, make and undo.

use super::common::{CheckerSolver, builds_on};
use crate::network::perft::{self, PerftInput};
use crate::network::{BitboardChecker, Checker, Position};
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

const DEFAULT_DEPTHS: [u32; 4] = [3, 4, 5, 6];

/// The counts from the empty board, by depth. Three public implementations agree up to depth 5; the
/// rest is from a separate program that shares no code with the checkers.
const KNOWN_COUNTS: [u128; 8] =
    [1, 48, 2268, 104_904, 4_773_960, 205_209_696, 8_678_973_600, 340_013_511_360];

/// Times perft from the empty board. The known counts judge the answers.
pub(crate) struct PerftWorkload;

impl Workload for PerftWorkload {
    type Input = PerftInput;
    type Answer = u128;

    fn name(&self) -> &str {
        "network-perft"
    }

    fn description(&self) -> &str {
        "Count the sequences of N Network moves from the empty board"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<PerftInput>>, Error> {
        selection.refuse_puzzles(self.name())?;
        let case = |&depth: &u32| {
            perft::check_depth(depth)?;
            let input = PerftInput { position: Position::START, depth };
            Ok(Case::new(depth.to_string(), move || Ok(input)).sized(depth))
        };
        selection.sizes.as_deref().unwrap_or(&DEFAULT_DEPTHS).iter().map(case).collect()
    }

    fn check(&self, input: &PerftInput, &answer: &u128) -> Verdict {
        let known = KNOWN_COUNTS.get(input.depth as usize).copied();
        Verdict::of_count(answer, known.filter(|_| input.position == Position::START))
    }

    fn summary(&self, answer: &u128) -> String {
        answer.to_string()
    }

    fn answer_from_number(&self, number: u128) -> Option<u128> {
        Some(number)
    }
}

impl<C: Checker> Solver<PerftWorkload> for CheckerSolver<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn description(&self) -> &str {
        C::DESCRIPTION
    }

    fn builds_on(&self) -> Option<&str> {
        builds_on::<C>()
    }

    fn solve(&self, input: &PerftInput, context: &Context) -> Result<u128, Error> {
        perft::count::<C>(input, context)
    }

    fn admit(&self, input: &PerftInput) -> Result<(), Error> {
        perft::check_depth(input.depth)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    /// Any other checker may be as slow as `array`, which would make a default run too long.
    fn largest_default_size(&self) -> Option<u32> {
        (C::NAME != BitboardChecker::NAME).then_some(4)
    }
}
