//! Which chips of one side are linked: on one column, row or diagonal, with no chip between.
//!
//! A network is a chain of links. So the links show at little cost that most positions have no
//! network, and the engine scores them to guess who is nearer to one.

use crate::network::{Color, SHORTEST_NETWORK, SquareSet};

/// How one side's chips are linked. A *line* is one of the four ways that a link can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Links {
    /// All of the side's chips.
    pub(crate) chips: SquareSet,
    /// For each line, the chips with a link along it: column, row, diagonal `\`, diagonal `/`.
    pub(crate) along: [SquareSet; 4],
    /// The chips with any link.
    pub(crate) linked: SquareSet,
    /// The chips outside the goals with links along two or more lines. A network turns at each
    /// chip between its ends, so only these can stand there.
    pub(crate) turning: SquareSet,
}

impl Links {
    /// Works out the other sets from `along`.
    #[inline(always)]
    pub(super) fn new(color: Color, chips: SquareSet, mut along: [SquareSet; 4]) -> Links {
        // No network uses a link within a goal, so drop those: White's run along a column, and
        // Black's along a row.
        let [columns, rows] = match color {
            Color::White => [SquareSet::INTERIOR, chips],
            Color::Black => [chips, SquareSet::INTERIOR],
        };
        (along[0], along[1]) = (along[0] & columns, along[1] & rows);
        let [a, b, c, d] = along;
        // In at least two of the four sets.
        let turning = (a & b | c & d | (a | b) & (c | d)) & SquareSet::INTERIOR;
        Links { chips, along, linked: a | b | c | d, turning }
    }

    /// A quick test that a network needs: a linked chip in each goal, and four chips to turn at.
    /// If this is false there is no network; if it is true, a search must decide.
    #[inline(always)]
    pub(super) fn may_hold_network(&self, color: Color) -> bool {
        let [first_goal, second_goal] = color.goals();
        !(self.linked & first_goal).is_empty()
            & !(self.linked & second_goal).is_empty()
            & (self.turning.len() as usize >= SHORTEST_NETWORK - 2)
    }
}
