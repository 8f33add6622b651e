//! The value of a position.

use std::fmt;
use std::ops::Neg;

use super::MAX_DEPTH;

/// Higher is better. A sooner win is above a later one, and a later loss above a sooner one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(pub(super) i16);

const WIN: i16 = 30_000;

impl Score {
    pub(super) const DRAW: Score = Score(0);
    pub(super) const INFINITE: Score = Score(WIN + 1000);

    /// A win that is `plies` moves away.
    #[inline(always)]
    pub(super) fn win_in(plies: usize) -> Score {
        Score(WIN - plies as i16)
    }

    /// The moves to a forced win, or minus those to a forced loss.
    pub(crate) fn forced(self) -> Option<i16> {
        let plies = WIN - self.0.abs();
        (0..=2 * MAX_DEPTH as i16).contains(&plies).then_some(plies * self.0.signum())
    }

    /// The estimate, unless the result is forced.
    pub(crate) fn estimate(self) -> Option<i16> {
        self.forced().is_none().then_some(self.0)
    }

    /// The next score up.
    pub(super) fn above(self) -> Score {
        Score(self.0 + 1)
    }

    /// The same result, seen from a position that is `plies` moves nearer to it.
    pub(super) fn nearer(self, plies: i16) -> Score {
        if self.forced().is_some() { Score(self.0 + plies * self.0.signum()) } else { self }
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
        match self.forced() {
            Some(plies @ 1..) => write!(f, "win in {plies}"),
            Some(plies) => write!(f, "loss in {}", -plies),
            None => write!(f, "{:+}", self.0),
        }
    }
}
