//! The `network-win` workload: has either side a network?

use oorandom::Rand32;

use super::Using;
use crate::network::dispatch::dispatch;
use crate::network::{Checker, Color, Path, Position, rules, seeded};
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

/// Too many for a branch predictor to learn between runs.
const POSITIONS: usize = 1 << 14;
/// From the first ply at which both sides have the chips for a network, well into the steps.
const PLIES: std::ops::Range<u32> = 12..40;
const POSITIONS_PER_POLL: usize = 256;

pub(crate) struct Win;

/// Positions, and whether the plain rules find a network there for White and for Black.
pub(crate) struct Quiz {
    positions: Vec<Position>,
    has_network: Vec<[bool; 2]>,
}

impl Quiz {
    fn new(seed: u64) -> Quiz {
        let mut random = Rand32::new(seed);
        let mut draw = || *seeded::random_game(random.rand_range(PLIES), &mut random).position();
        let positions: Vec<_> = (0..POSITIONS).map(|_| draw()).collect();
        let judge = |position: &Position| {
            Color::BOTH
                .map(|color| rules::has_network(color, position.chips(color), position.occupied()))
        };
        Quiz { has_network: positions.iter().map(judge).collect(), positions }
    }
}

impl Workload for Win {
    type Input = Quiz;
    type Answer = Vec<[Option<Path>; 2]>;

    fn name(&self) -> &str {
        "network-win"
    }

    fn description(&self) -> &str {
        "Find each side's network, if any, in 16,384 seeded positions"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Quiz>>, Error> {
        let seed = super::only_seed(self.name(), selection)?;
        Ok(vec![Case::new(format!("seed-{seed}"), move || Ok(Quiz::new(seed)))])
    }

    fn check(&self, quiz: &Quiz, answer: &Self::Answer) -> Verdict {
        for ((position, expected), found) in
            quiz.positions.iter().zip(&quiz.has_network).zip(answer)
        {
            for color in Color::BOTH {
                return Verdict::Wrong(match found[color as usize] {
                    Some(path) if !position.is_network(color, &path) => {
                        format!("took {path} for a network of {color} in {position}")
                    }
                    None if expected[color as usize] => {
                        format!("missed a network of {color} in {position}")
                    }
                    _ => continue,
                });
            }
        }
        Verdict::of_count(answer.len() as u128, Some(quiz.positions.len() as u128))
    }

    fn summary(&self, answer: &Self::Answer) -> String {
        format!("{} networks", answer.as_flattened().iter().flatten().count())
    }
}

impl<C: Checker> Solver<Win> for Using<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn description(&self) -> &str {
        C::DESCRIPTION
    }

    fn solve(&self, quiz: &Quiz, context: &Context) -> Result<Vec<[Option<Path>; 2]>, Error> {
        let mut answer = Vec::with_capacity(quiz.positions.len());
        for positions in quiz.positions.chunks(POSITIONS_PER_POLL) {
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
