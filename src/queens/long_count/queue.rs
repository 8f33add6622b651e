//! The pieces that are still to be handed out to threads or ranks.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use crate::queens::count::color_split::Plan;

/// Hands out some pieces in the order of [`Plan::strips`]. The pieces of a strip share work, so
/// they are handed out together where that can be.
pub(super) struct PieceQueue<'a> {
    plan: &'a Plan,
    wanted: FixedBitSet,
    strips: Box<dyn Iterator<Item = Range<usize>> + Send + 'a>,
    /// What is left of the current strip.
    strip: Range<usize>,
    /// The expected cost of the wanted pieces that have not been handed out.
    cost_left: f64,
}

impl<'a> PieceQueue<'a> {
    pub(super) fn new(plan: &'a Plan, wanted: FixedBitSet) -> PieceQueue<'a> {
        let cost_left = plan.cost_of(wanted.ones());
        PieceQueue { plan, wanted, strips: Box::new(plan.strips()), strip: 0..0, cost_left }
    }

    /// Takes the next piece, and with it the following ones of its strip, for as long as they
    /// come to at most `max_share` of the cost that is left.
    pub(super) fn take(&mut self, max_share: f64) -> Option<Range<usize>> {
        let first = loop {
            match self.strip.find(|&piece| self.wanted[piece]) {
                Some(piece) => break piece,
                None => self.strip = self.strips.next()?,
            }
        };
        let mut cost = self.plan.cost(first);
        for piece in self.strip.clone() {
            if !self.wanted[piece] || cost + self.plan.cost(piece) > max_share * self.cost_left {
                break;
            }
            cost += self.plan.cost(piece);
            self.strip.start += 1;
        }
        self.cost_left -= cost;
        Some(first..self.strip.start)
    }
}
