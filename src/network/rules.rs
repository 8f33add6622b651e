//! The rules, spelled out without regard to speed. They give the reason for a refusal, and are the
//! reference by which the checkers are judged.

use std::fmt;

use super::{CHIPS, Color, Move, SHORTEST_NETWORK, Square, SquareSet};

/// The rule that a move breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// A step, while the mover still has chips to add.
    MustAdd,
    /// An add, when the mover has ten chips on the board.
    MustStep,
    /// A step from an empty square, or with the opponent's chip.
    NotOwnChip,
    /// A step to the square that it leaves.
    StepInPlace,
    /// The square is a corner.
    Corner,
    /// The square is in the opponent's goal.
    WrongGoal,
    /// The square holds a chip.
    Occupied,
    /// The chip would be one of three or more of its color that touch, diagonals counting.
    Group,
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MustAdd => "a side may not step until all ten of its chips are on the board",
            Self::MustStep => {
                "all ten chips are on the board, so the move must be a step, like 34-52"
            }
            Self::NotOwnChip => "a step must lift one of the mover's own chips",
            Self::StepInPlace => "a step must go to a different square",
            Self::Corner => "a chip may not go on a corner",
            Self::WrongGoal => "a chip may not go in the other side's goal",
            Self::Occupied => "a chip may not go on an occupied square",
            Self::Group => "a chip may not make a connected group of three or more of its color",
        })
    }
}

impl std::error::Error for IllegalMove {}

/// The first rule that `mv` breaks, if any. `own` is the mover's chips, `occupied` both sides'.
pub(super) fn check(
    mover: Color,
    own: SquareSet,
    occupied: SquareSet,
    mv: Move,
) -> Result<(), IllegalMove> {
    let to = mv.to();
    Err(match mv.from() {
        None if own.len() == CHIPS => IllegalMove::MustStep,
        Some(_) if own.len() < CHIPS => IllegalMove::MustAdd,
        Some(from) if !own.contains(from) => IllegalMove::NotOwnChip,
        Some(from) if from == to => IllegalMove::StepInPlace,
        _ if SquareSet::CORNERS.contains(to) => IllegalMove::Corner,
        _ if !mover.territory().contains(to) => IllegalMove::WrongGoal,
        _ if occupied.contains(to) => IllegalMove::Occupied,
        _ if group(to, own ^ mv.changed()).len() >= 3 => IllegalMove::Group,
        _ => return Ok(()),
    })
}

/// The group of the chip on `start`: itself, the chips that touch it, those that touch them...
fn group(start: Square, chips: SquareSet) -> SquareSet {
    let touch = |a: Square, b: Square| a.x().abs_diff(b.x()) <= 1 && a.y().abs_diff(b.y()) <= 1;
    let mut group = SquareSet::from(start);
    let mut unvisited = group;
    while let Some(member) = unvisited.pop() {
        let joined = (chips & !group).iter().filter(|&chip| touch(chip, member)).collect();
        group |= joined;
        unvisited |= joined;
    }
    group
}

/// Whether `path`, in either direction, is a network of `color`, whose chips are `own`.
pub(super) fn is_network(
    color: Color,
    own: SquareSet,
    occupied: SquareSet,
    path: &[Square],
) -> bool {
    let [first, inner @ .., last] = path else { return false };
    let [first_goal, second_goal] = color.goals();
    let joins = |start: SquareSet, end: SquareSet| start.contains(*first) && end.contains(*last);
    path.len() >= SHORTEST_NETWORK
        && (joins(first_goal, second_goal) || joins(second_goal, first_goal))
        && inner.iter().all(|&chip| SquareSet::INTERIOR.contains(chip))
        && is_chain(own, occupied, path)
}

/// Whether `color` has a network, by trying every chain that starts in one of its goals.
pub(super) fn has_network(color: Color, own: SquareSet, occupied: SquareSet) -> bool {
    let mut chains: Vec<_> = (own & color.goals()[0]).iter().map(|chip| vec![chip]).collect();
    while let Some(chain) = chains.pop() {
        if is_network(color, own, occupied, &chain) {
            return true;
        }
        let longer = own.iter().map(|chip| [&chain[..], &[chip]].concat());
        chains.extend(longer.filter(|chain| is_chain(own, occupied, chain)));
    }
    false
}

/// Whether these are different chips of `own`, each linked to the next, with a turn at each.
fn is_chain(own: SquareSet, occupied: SquareSet, path: &[Square]) -> bool {
    let direction = |from: usize| link_direction(path[from], path[from + 1], occupied);
    (path.iter().copied().collect::<SquareSet>() & own).len() as usize == path.len()
        && (1..path.len()).all(|to| direction(to - 1).is_some())
        && (2..path.len()).all(|to| direction(to - 2) != direction(to - 1))
}

/// The direction from one chip to another, if they are linked: in line, with no chip between.
fn link_direction(from: Square, to: Square, occupied: SquareSet) -> Option<(i8, i8)> {
    let (dx, dy) = (to.x().cmp(&from.x()) as i8, to.y().cmp(&from.y()) as i8);
    let mut line = std::iter::successors(from.offset(dx, dy), |square| square.offset(dx, dy));
    (line.find(|&square| occupied.contains(square)) == Some(to)).then_some((dx, dy))
}
