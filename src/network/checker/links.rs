//! Which chips of a side see each other: what the engine's evaluation is made from.

use crate::network::{Color, SHORTEST_NETWORK, SquareSet};

/// How one side's chips are linked. Two are linked if they are in line with no chip between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Links {
    pub(crate) chips: SquareSet,
    /// The chips with a link along a column, a row, a falling diagonal and a rising one.
    pub(crate) along: [SquareSet; 4],
    /// The chips with any link.
    pub(crate) linked: SquareSet,
    /// The chips outside the goals with links along two lines, at which a path can turn.
    pub(crate) turning: SquareSet,
}

impl Links {
    #[inline(always)]
    pub(super) fn new(color: Color, chips: SquareSet, mut along: [SquareSet; 4]) -> Links {
        // No network uses a link within a goal.
        let [columns, rows] = match color {
            Color::White => [SquareSet::INTERIOR, chips],
            Color::Black => [chips, SquareSet::INTERIOR],
        };
        (along[0], along[1]) = (along[0] & columns, along[1] & rows);
        let [a, b, c, d] = along;
        let turning = (a & b | c & d | (a | b) & (c | d)) & SquareSet::INTERIOR;
        Links { chips, along, linked: a | b | c | d, turning }
    }

    /// False for most sides that have no network, and for none that has.
    #[inline(always)]
    pub(super) fn may_hold_network(&self, color: Color) -> bool {
        let [near, far] = color.goals();
        !(self.linked & near).is_empty()
            & !(self.linked & far).is_empty()
            & (self.turning.len() as usize >= SHORTEST_NETWORK - 2)
    }
}
