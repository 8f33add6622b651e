//! Static evaluation: the value of a position without looking ahead. Nearly all of the engine's
//! time goes here.
//!
//! Each side gets points for the things that a network is made of, and the score is the difference.
//! For example, White's chips on 02, 22 and 24 are linked in a triangle, so each has links along
//! two lines: 6 * 4 points. A path can turn at 22 and at 24: 2 * 4. The left goal has a chip, and
//! it is linked: 12 + 8. That makes 52.

use super::repetition::RepetitionHistory;
use super::score::{Score, Window};
use crate::network::checker::Links;
use crate::network::{Color, EngineChecker, Move};

/// Points for each chip, for each line along which it has a link. Links within a goal do not count.
const LINK: u32 = 4;
/// Points for each chip at which a path can turn.
const TURN: u32 = 4;
/// Points for each goal that has a chip.
const GOAL: u32 = 12;
/// More points if a chip in that goal has a link.
const GOAL_LINKED: u32 = 8;

/// A guess at the position's value to `color`, whose links are `own`.
#[inline(always)]
pub(super) fn evaluate(color: Color, own: &Links, other: &Links) -> Score {
    Score(points(color, own) - points(color.opponent(), other))
}

/// One side's points.
#[inline(always)]
fn points(color: Color, links: &Links) -> i16 {
    let mut sum = TURN * links.turning.len();
    for linked in links.along {
        sum += LINK * linked.len();
    }
    for goal in color.goals() {
        sum += GOAL * u32::from(!(links.chips & goal).is_empty());
        sum += GOAL_LINKED * u32::from(!(links.linked & goal).is_empty());
    }
    sum as i16
}

/// The value of a move to the side that makes it, without looking past it.
#[derive(Clone, Copy)]
pub(super) enum MoveValue {
    /// The move ends the game, so this score is certain.
    GameOver(Score),
    /// The game goes on, and this is the evaluation of the new position.
    Estimate(Score),
}

impl MoveValue {
    #[inline(always)]
    pub(super) fn score(self) -> Score {
        let (MoveValue::GameOver(score) | MoveValue::Estimate(score)) = self;
        score
    }
}

/// Evaluates `mv`, which is played `ply` moves from the root, and leaves `board` as it was.
///
/// Looking for a network is costly, so it is skipped where it cannot change the search's result. A
/// move whose estimate reaches `beta` is good enough even if it does not win, and one at `alpha` or
/// below is too poor even if it does not lose. So an estimate outside `window` is only a bound.
#[inline(always)]
pub(super) fn evaluate_move<C: EngineChecker>(
    board: &mut C,
    history: &RepetitionHistory,
    mv: Move,
    ply: usize,
    window: Window,
) -> MoveValue {
    let mover = history.mover();
    let is_step = mv.from().is_some();
    // An add puts one more chip on the board, so only a step can repeat a position.
    if is_step && history.is_drawn_by(mv) {
        return MoveValue::GameOver(Score::DRAW);
    }
    board.make(mv);
    let (own, other) = (board.links(mover), board.links(mover.opponent()));
    let estimate = evaluate(mover, &own, &other);
    let completes = estimate < window.beta && board.has_network(mover, &own);
    // A step loses if it uncovers a network of the opponent's. An add can only block links.
    let uncovers = is_step
        && (completes || estimate > window.alpha)
        && board.has_network(mover.opponent(), &other);
    board.undo(mv);
    match (uncovers, completes) {
        (true, _) => MoveValue::GameOver(-Score::win_in(ply + 1)),
        (false, true) => MoveValue::GameOver(Score::win_in(ply + 1)),
        (false, false) => MoveValue::Estimate(estimate),
    }
}
