//! The pieces that are still to be handed out.

use std::ops::Range;

use crate::queens::count::color_split::Plan;

/// Hands out the wanted pieces in the plan's order, neighbors together.
pub(super) struct Queue<'a> {
    plan: &'a Plan,
    wanted: Vec<bool>,
    strips: Box<dyn Iterator<Item = Range<usize>> + Send + 'a>,
    /// What is left of the current strip.
    strip: Range<usize>,
    cost_left: f64,
}

impl<'a> Queue<'a> {
    pub(super) fn new(plan: &'a Plan, wanted: Vec<bool>) -> Queue<'a> {
        let cost_left = cost_of(plan, &wanted);
        Queue { plan, wanted, strips: Box::new(plan.strips()), strip: 0..0, cost_left }
    }

    pub(super) fn cost_left(&self) -> f64 {
        self.cost_left
    }

    /// The next pieces: one, and its neighbors up to `share` of the cost that is left.
    pub(super) fn draw(&mut self, share: f64) -> Option<Range<usize>> {
        let first = loop {
            match self.strip.find(|&piece| self.wanted[piece]) {
                Some(piece) => break piece,
                None => self.strip = self.strips.next()?,
            }
        };
        let mut cost = self.plan.cost(first);
        while let Some(piece) = self.strip.clone().next()
            && self.wanted[piece]
            && cost + self.plan.cost(piece) <= share * self.cost_left
        {
            cost += self.plan.cost(piece);
            self.strip.start += 1;
        }
        self.cost_left -= cost;
        Some(first..self.strip.start)
    }
}

/// The expected cost of the `chosen` pieces.
pub(super) fn cost_of(plan: &Plan, chosen: &[bool]) -> f64 {
    (0..chosen.len()).filter(|&piece| chosen[piece]).fold(0.0, |sum, piece| sum + plan.cost(piece))
}
