//! The value of a position, the window of values that matter to a search, and what a search found.

use std::fmt;
use std::ops::Neg;

use super::MAX_DEPTH;
use crate::network::Move;

/// A position's value to one side; the other side's is its negative. Higher is better.
///
/// A small number is an estimate. A win in `n` plies is `WIN - n`, and a loss its negative, so the
/// engine prefers a sooner win and a later loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub(super) i16);

/// The score of a game that is won: far above any estimate, and within an `i16`.
const WIN: i16 = 30_000;

impl Score {
    pub(super) const DRAW: Score = Score(0);
    /// Above every real score.
    pub(super) const INFINITE: Score = Score(WIN + 1000);

    /// A win that is `plies` moves away.
    #[inline(always)]
    pub(super) fn win_in(plies: usize) -> Score {
        Score(WIN - plies as i16)
    }

    /// The plies to a forced win, or minus the plies to a forced loss. `None` for an estimate.
    pub(crate) fn plies_to_win(self) -> Option<i16> {
        let plies = WIN - self.0.abs();
        (0..=2 * MAX_DEPTH as i16).contains(&plies).then_some(plies * self.0.signum())
    }

    /// The estimate, unless the result is forced.
    pub(crate) fn estimate(self) -> Option<i16> {
        self.plies_to_win().is_none().then_some(self.0)
    }

    /// The same result, seen from a position that is `plies` moves nearer to it: a win in 5 is a
    /// win in 3 two plies later. An estimate stays as it is.
    pub(super) fn nearer(self, plies: i16) -> Score {
        if self.plies_to_win().is_some() { Score(self.0 + plies * self.0.signum()) } else { self }
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.plies_to_win() {
            Some(plies @ 1..) => write!(f, "win in {plies}"),
            Some(plies) => write!(f, "loss in {}", -plies),
            None => write!(f, "{:+}", self.0),
        }
    }
}

/// The scores that matter to a search: those above `alpha` and below `beta`.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// The side to move can already get this much by another move.
    pub(super) alpha: Score,
    /// The opponent can already hold it to this much, by avoiding this position.
    pub(super) beta: Score,
}

impl Window {
    /// Every score matters.
    pub(super) const FULL: Window =
        Window { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The same window, as the opponent sees it: (4, 10) becomes (-10, -4).
    pub(super) fn flipped(self) -> Window {
        Window { alpha: -self.beta, beta: -self.alpha }
    }

    /// The null window at `alpha`: (4, 10) becomes (4, 5). No score is inside it, so a search with
    /// it only tells whether the value is above `alpha`.
    pub(super) fn null(self) -> Window {
        Window { alpha: self.alpha, beta: Score(self.alpha.0 + 1) }
    }

    pub(super) fn is_null(self) -> bool {
        self.beta == self.null().beta
    }
}

/// The result of a search to one depth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Analysis {
    pub(crate) depth: u32,
    /// The position's value to the side to move.
    pub(crate) score: Score,
    /// The best move, the best reply to it, and so on. It is never empty.
    pub(crate) principal_variation: Vec<Move>,
    /// The positions visited, at all depths and by all threads; 0 until the whole search has ended.
    pub(crate) nodes: u64,
}

impl Analysis {
    pub(crate) fn best_move(&self) -> Move {
        self.principal_variation[0]
    }
}

/// A callback that is given the result of each depth as soon as some thread has finished it.
pub(crate) type OnDepth<'a> = &'a (dyn Fn(&Analysis) + Sync);
