//! The `network-perft` workload: move generation, make and undo.

use super::Using;
use crate::network::perft::{self, Sequences};
use crate::network::{BitboardChecker, Checker, Position};
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

const DEFAULT_DEPTHS: [u32; 4] = [3, 4, 5, 6];

/// From the empty board, by depth. Three public implementations agree up to depth 5; the rest is
/// from a separate program that shares no code with the checkers.
const KNOWN: [u128; 8] =
    [1, 48, 2268, 104_904, 4_773_960, 205_209_696, 8_678_973_600, 340_013_511_360];

pub(crate) struct Perft;

impl Workload for Perft {
    type Input = Sequences;
    type Answer = u128;

    fn name(&self) -> &str {
        "network-perft"
    }

    fn description(&self) -> &str {
        "Count the sequences of N Network moves from the empty board"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Sequences>>, Error> {
        selection.refuse_puzzles(self.name())?;
        let case = |&depth: &u32| {
            perft::admit(depth)?;
            let sequences = Sequences { position: Position::START, depth };
            Ok(Case::new(depth.to_string(), move || Ok(sequences)).sized(depth))
        };
        selection.sizes.as_deref().unwrap_or(&DEFAULT_DEPTHS).iter().map(case).collect()
    }

    fn check(&self, sequences: &Sequences, &answer: &u128) -> Verdict {
        let known = KNOWN.get(sequences.depth as usize).copied();
        Verdict::of_count(answer, known.filter(|_| sequences.position == Position::START))
    }

    fn summary(&self, answer: &u128) -> String {
        answer.to_string()
    }

    fn answer_from_number(&self, number: u128) -> Option<u128> {
        Some(number)
    }
}

impl<C: Checker> Solver<Perft> for Using<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn description(&self) -> &str {
        C::DESCRIPTION
    }

    fn solve(&self, sequences: &Sequences, context: &Context) -> Result<u128, Error> {
        perft::count::<C>(sequences, context)
    }

    fn admit(&self, sequences: &Sequences) -> Result<(), Error> {
        perft::admit(sequences.depth)
    }

    fn is_parallel(&self) -> bool {
        true
    }

    fn is_vectorized(&self) -> bool {
        true
    }

    fn largest_default_size(&self) -> Option<u32> {
        (C::NAME != BitboardChecker::NAME).then_some(4)
    }
}
