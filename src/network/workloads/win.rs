//! The `network-win` workload: has either side a network?

use oorandom::Rand32;

use super::common::{CheckerSolver, builds_on, seed_of_only_case};
use crate::network::dispatch::dispatch;
use crate::network::{Checker, Color, Path, Position, rules, seeded};
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

/// Too many for a branch predictor to learn between runs.
const POSITIONS: usize = 1 << 14;
/// How far into a random game a position is. After 12 plies both sides have the six chips that a
/// network needs, and steps begin at 20.
const PLIES: std::ops::Range<u32> = 12..40;
/// How many positions are judged between two checks of the time limit.
const POSITIONS_PER_POLL: usize = 256;

/// Times `Checker::network` on seeded positions. The plain rules judge each path and each miss.
pub(crate) struct WinWorkload;

/// Positions, and whether the plain rules find a network there for White and for Black.
pub(crate) struct PositionBatch {
    positions: Vec<Position>,
    has_network: Vec<[bool; 2]>,
}

impl PositionBatch {
    fn new(seed: u64) -> PositionBatch {
        let mut random = Rand32::new(seed);
        let mut draw = || *seeded::random_game(random.rand_range(PLIES), &mut random).position();
        let positions: Vec<_> = (0..POSITIONS).map(|_| draw()).collect();
        let judge = |position: &Position| {
            Color::BOTH
                .map(|color| rules::has_network(color, position.chips(color), position.occupied()))
        };
        PositionBatch { has_network: positions.iter().map(judge).collect(), positions }
    }
}

impl Workload for WinWorkload {
    type Input = PositionBatch;
    type Answer = Vec<[Option<Path>; 2]>;

    fn name(&self) -> &str {
        "network-win"
    }

    fn description(&self) -> &str {
        "Find each side's network, if any, in 16,384 seeded positions"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<PositionBatch>>, Error> {
        let seed = seed_of_only_case(self.name(), selection)?;
        Ok(vec![Case::new(format!("seed-{seed}"), move || Ok(PositionBatch::new(seed)))])
    }

    fn check(&self, batch: &PositionBatch, answer: &Self::Answer) -> Verdict {
        for ((position, expected), found) in
            batch.positions.iter().zip(&batch.has_network).zip(answer)
        {
            for color in Color::BOTH {
                let fault = match found[color as usize] {
                    Some(path) if !position.is_network(color, &path) => {
                        format!("took {path} for a network of {color} in {position}")
                    }
                    None if expected[color as usize] => {
                        format!("missed a network of {color} in {position}")
                    }
                    _ => continue,
                };
                return Verdict::Wrong(fault);
            }
        }
        Verdict::of_count(answer.len() as u128, Some(batch.positions.len() as u128))
    }

    fn summary(&self, answer: &Self::Answer) -> String {
        format!("{} networks", answer.as_flattened().iter().flatten().count())
    }
}

impl<C: Checker> Solver<WinWorkload> for CheckerSolver<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn description(&self) -> &str {
        C::DESCRIPTION
    }

    fn builds_on(&self) -> Option<&str> {
        builds_on::<C>()
    }

    fn solve(
        &self,
        batch: &PositionBatch,
        context: &Context,
    ) -> Result<Vec<[Option<Path>; 2]>, Error> {
        let mut answer = Vec::with_capacity(batch.positions.len());
        for positions in batch.positions.chunks(POSITIONS_PER_POLL) {
            context.check()?;
            dispatch(
                context.simd(),
                #[inline(always)]
                || {
                    for position in positions {
                        let board = C::new(position);
                        answer.push([board.network(Color::White), board.network(Color::Black)]);
                    }
                },
            );
        }
        Ok(answer)
    }

    fn is_vectorized(&self) -> bool {
        true
    }
}
