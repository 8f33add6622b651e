//! The `network-check` workload: is this move legal?

use std::hint::black_box;

use oorandom::Rand32;

use super::Using;
use crate::network::dispatch::dispatch;
use crate::network::{Checker, Move, Position, Square, seeded};
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

/// A million checks in all: too many for a branch predictor to learn between runs.
const POSITIONS: usize = 4096;
const MOVES_EACH: usize = 256;

pub(crate) struct Check;

/// A position, moves to judge there, and what the plain rules say of each.
pub(crate) struct Quiz {
    position: Position,
    moves: [Move; MOVES_EACH],
    legal: [bool; MOVES_EACH],
}

impl Quiz {
    /// As many positions are in the add phase as in the step phase.
    fn new(random: &mut Rand32) -> Quiz {
        let position = seeded::random_position(random.rand_range(0..40), random);
        let own: Vec<_> = position.chips(position.mover()).iter().collect();
        let moves = std::array::from_fn(|_| {
            let [from, to] = [(); 2].map(|()| Square::from_index(random.rand_range(0..64)));
            // Most moves are of the right kind, so that the rules of the square decide.
            match (random.rand_range(0..32), seeded::pick(&own, random)) {
                (0, _) => Move::add(to),
                (1, _) => Move::step(from, to),
                (_, Some(chip)) if position.must_step() => Move::step(chip, to),
                _ => Move::add(to),
            }
        });
        Quiz { position, moves, legal: moves.map(|mv| position.check(mv).is_ok()) }
    }
}

impl Workload for Check {
    type Input = Vec<Quiz>;
    type Answer = Vec<[bool; MOVES_EACH]>;

    fn name(&self) -> &str {
        "network-check"
    }

    fn description(&self) -> &str {
        "Judge a million seeded Network moves, one at a time"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Vec<Quiz>>>, Error> {
        let seed = super::only_seed(self.name(), selection)?;
        Ok(vec![Case::new(format!("seed-{seed}"), move || {
            let mut random = Rand32::new(seed);
            Ok((0..POSITIONS).map(|_| Quiz::new(&mut random)).collect())
        })])
    }

    fn check(&self, quizzes: &Vec<Quiz>, answer: &Self::Answer) -> Verdict {
        let Some((quiz, legal)) = quizzes.iter().zip(answer).find(|(q, legal)| q.legal != **legal)
        else {
            return Verdict::of_count(answer.len() as u128, Some(quizzes.len() as u128));
        };
        let first = legal.iter().zip(quiz.legal).take_while(|&(&given, right)| given == right);
        Verdict::Wrong(format!("misjudged {} in {}", quiz.moves[first.count()], quiz.position))
    }

    fn summary(&self, answer: &Self::Answer) -> String {
        format!("{} legal", answer.as_flattened().iter().filter(|&&legal| legal).count())
    }
}

impl<C: Checker> Solver<Check> for Using<C> {
    fn name(&self) -> &str {
        C::NAME
    }

    fn description(&self) -> &str {
        C::DESCRIPTION
    }

    fn solve(
        &self,
        quizzes: &Vec<Quiz>,
        context: &Context,
    ) -> Result<Vec<[bool; MOVES_EACH]>, Error> {
        let mut answer = vec![[false; MOVES_EACH]; quizzes.len()];
        for (quiz, verdicts) in quizzes.iter().zip(&mut answer) {
            context.check()?;
            let board = C::new(&quiz.position);
            dispatch(
                context.simd(),
                #[inline(always)]
                || {
                    for (&mv, verdict) in quiz.moves.iter().zip(verdicts) {
                        // Hidden from the optimizer, so that no check shares work with the next.
                        *verdict = black_box(&board).is_legal(mv);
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
