//! Alpha-beta's window.

use super::Score;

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
        Window { alpha: self.alpha, beta: self.alpha.next_up() }
    }

    pub(super) fn is_null(self) -> bool {
        self.beta == self.alpha.next_up()
    }
}
