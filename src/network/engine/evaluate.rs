//! A guess at who is nearer to a network.

use super::Score;
use crate::network::Color;
use crate::network::checker::Links;

/// For each line along which a chip outside the goals has a link.
const LINK: u32 = 4;
/// For each chip at which a path can turn.
const TURN: u32 = 4;
/// For each goal that has a chip, and again if a chip there has a link.
const GOAL: u32 = 12;
const GOAL_LINKED: u32 = 8;

/// The position's worth to `color`, whose links are `own`.
#[inline(always)]
pub(super) fn evaluate(color: Color, own: &Links, other: &Links) -> Score {
    Score(promise(color, own) - promise(color.opponent(), other))
}

#[inline(always)]
fn promise(color: Color, links: &Links) -> i16 {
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
