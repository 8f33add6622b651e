//! The `network-check` workload: is this move legal?

use std::hint::black_box;

use oorandom::Rand32;

use super::common::{CheckerSolver, builds_on, seed_of_only_case};
use crate::network::dispatch::dispatch;
use crate::network::{Checker, Move, Position, Square, seeded};
use crate::{Case, Context, Error, Selection, Solver, Verdict, Workload};

/// A million checks in all: too many for a branch predictor to learn between runs.
const POSITIONS: usize = 4096;
const MOVES_EACH: usize = 256;

/// Times `Checker::is_legal` on seeded moves. The plain rules judge the answers.
pub(crate) struct CheckWorkload;

/// A position, moves to judge there, and what the plain rules say of each.
pub(crate) struct MoveBatch {
    position: Position,
    moves: [Move; MOVES_EACH],
    legal: [bool; MOVES_EACH],
}

impl MoveBatch {
    /// A random position after 0 to 39 plies, and random moves. Steps begin at ply 20, so half of
    /// the positions call for adds and half for steps.
    fn new(random: &mut Rand32) -> MoveBatch {
        let position = seeded::random_position(random.rand_range(0..40), random);
        let own: Vec<_> = position.chips(position.mover()).iter().collect();
        let moves = std::array::from_fn(|_| {
            let [from, to] = [(); 2].map(|()| Square::from_index(random.rand_range(0..64)));
            // One move in 16 is any add or any step. The rest are of the kind that the position
            // calls for, so that the target square decides whether they are legal.
            match (random.rand_range(0..32), seeded::pick(&own, random)) {
                (0, _) => Move::add(to),
                (1, _) => Move::step(from, to),
                (_, Some(chip)) if position.must_step() => Move::step(chip, to),
                _ => Move::add(to),
            }
        });
        MoveBatch { position, moves, legal: moves.map(|mv| position.check(mv).is_ok()) }
    }
}

impl Workload for CheckWorkload {
    type Input = Vec<MoveBatch>;
    type Answer = Vec<[bool; MOVES_EACH]>;

    fn name(&self) -> &str {
        "network-check"
    }

    fn description(&self) -> &str {
        "Judge a million seeded Network moves, one at a time"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<Vec<MoveBatch>>>, Error> {
        let seed = seed_of_only_case(self.name(), selection)?;
        Ok(vec![Case::new(format!("seed-{seed}"), move || {
            let mut random = Rand32::new(seed);
            Ok((0..POSITIONS).map(|_| MoveBatch::new(&mut random)).collect())
        })])
    }

    fn check(&self, batches: &Vec<MoveBatch>, answer: &Self::Answer) -> Verdict {
        for (batch, legal) in batches.iter().zip(answer) {
            if let Some(index) = (0..MOVES_EACH).find(|&index| legal[index] != batch.legal[index]) {
                let mv = batch.moves[index];
                return Verdict::Wrong(format!("misjudged {mv} in {}", batch.position));
            }
        }
        Verdict::of_count(answer.len() as u128, Some(batches.len() as u128))
    }

    fn summary(&self, answer: &Self::Answer) -> String {
        format!("{} legal", answer.as_flattened().iter().filter(|&&legal| legal).count())
    }
}

impl<C: Checker> Solver<CheckWorkload> for CheckerSolver<C> {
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
        batches: &Vec<MoveBatch>,
        context: &Context,
    ) -> Result<Vec<[bool; MOVES_EACH]>, Error> {
        let mut answer = vec![[false; MOVES_EACH]; batches.len()];
        for (batch, verdicts) in batches.iter().zip(&mut answer) {
            context.check()?;
            let board = C::new(&batch.position);
            dispatch(
                context.simd(),
                #[inline(always)]
                || {
                    for (&mv, verdict) in batch.moves.iter().zip(verdicts) {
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
