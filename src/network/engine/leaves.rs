//! The value of a move without looking past it: where nearly all of the engine's time goes.

use super::Score;
use super::evaluate::evaluate;
use super::trail::Trail;
use crate::network::{Move, Playable};

/// The scores that matter to a search: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) alpha: Score,
    pub(super) beta: Score,
}

impl Window {
    pub(super) const FULL: Window =
        Window { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The same window, as the opponent sees it.
    pub(super) fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// The narrowest window that tells whether a score is above `alpha`.
    pub(super) fn narrowed(self) -> Window {
        Window { alpha: self.alpha, beta: self.alpha.above() }
    }

    pub(super) fn is_narrow(self) -> bool {
        self.beta == self.alpha.above()
    }
}

/// What a move is worth to its mover.
#[derive(Clone, Copy)]
pub(super) enum Worth {
    /// The move ends the game.
    Final(Score),
    Estimate(Score),
}

impl Worth {
    #[inline(always)]
    pub(super) fn score(self) -> Score {
        let (Worth::Final(score) | Worth::Estimate(score)) = self;
        score
    }
}

/// Values `mv`, which is played `ply` moves from the root.
///
/// An estimate outside `window` is only a bound: a move that is too poor anyway is not examined
/// for a loss, nor one that is good enough anyway for a win.
#[inline(always)]
pub(super) fn worth<C: Playable>(
    board: &mut C,
    trail: &Trail,
    mv: Move,
    ply: usize,
    window: Window,
) -> Worth {
    let (mover, is_step) = (trail.mover(), mv.from().is_some());
    if is_step && trail.is_drawn_by(mv) {
        return Worth::Final(Score::DRAW);
    }
    board.make(mv);
    let (own, other) = (board.links(mover), board.links(mover.opponent()));
    let estimate = evaluate(mover, &own, &other);
    let completes = estimate < window.beta && board.has_network(mover, &own);
    // An add only blocks lines, so it uncovers nothing.
    let uncovers = is_step
        && (completes || estimate > window.alpha)
        && board.has_network(mover.opponent(), &other);
    board.undo(mv);
    match (uncovers, completes) {
        (true, _) => Worth::Final(-Score::win_in(ply + 1)),
        (false, true) => Worth::Final(Score::win_in(ply + 1)),
        (false, false) => Worth::Estimate(estimate),
    }
}
