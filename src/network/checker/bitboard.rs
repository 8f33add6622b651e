//! `bitboard`: the fast checker, with one 64-bit word for each side's chips.
//!
//! Bit `8 * x + y` is square `xy` (`square_set.rs` has the picture). So a shift by 1 moves all of a
//! side's chips one row, and a shift by 8 one column. A move is an exclusive or.
//!
//! The costly rule is that no chip may make a group of three that touch. A new chip can do that in
//! two ways: it touches two chips, or it touches one chip that is already half of a pair. With
//! White's chips on 22, 32, 62 and 54:
//!
//! ```text
//! y\x 0  1  2  3  4  5  6  7
//!  0     -  -  -  -  -  -
//!  1  .  p  p  p  p  .  .  .     p  touches a chip of the pair 22, 32
//!  2  .  p  W  W  p  .  W  .     c  is crowded: it touches both 62 and 54
//!  3  .  p  p  p  p  c  c  .     .  is legal
//!  4  .  .  .  .  .  W  .  .     -  is Black's goal
//!  5  .  .  .  .  .  .  .  .
//! ```
//!
//! [`touching`] finds, by a few shifts, the squares that touch one chip of a set and those that
//! touch two. Two calls of it give every legal square at once, without a loop or a branch:
//!
//! ```text
//! paired  = own & touching(own).one          22 and 32
//! p       = touching(paired).one
//! c       = touching(own).two
//! targets = territory & !occupied & !p & !c
//! ```
//!
//! For a step, the lifted chip is taken out of `own` first. `rays.rs` finds the networks.

use super::{Checker, EngineChecker, Links, rays};
use crate::network::{CHIPS, Color, Move, Path, Position, Square, SquareSet};

/// The checker that keeps each side's chips in one 64-bit word.
#[derive(Clone, Debug)]
pub struct BitboardChecker {
    /// The mover's chips.
    own: SquareSet,
    /// The opponent's chips. The two words change places with every move.
    other: SquareSet,
    mover: Color,
}

/// The squares that touch at least one chip of a set, and those that touch at least two.
struct Touching {
    one: SquareSet,
    two: SquareSet,
}

/// Counts, for all 64 squares at once and up to two, the chips among their eight neighbors.
///
/// A count is kept as two sets, "at least one" and "at least two". The neighbors are counted in
/// three parts, which are then added:
///
/// ```text
/// A V B      V  the two neighbors in the square's own column
/// A . B      A  three squares of the column to the left
/// A V B      B  three squares of the column to the right
/// ```
#[inline(always)]
const fn touching(SquareSet(chips): SquareSet) -> Touching {
    // Masked so that no chip wraps between the bottom of one column and the top of the next.
    const TOP_ROW: u64 = 0x0101_0101_0101_0101;
    let (below_chip, above_chip) = (chips << 1 & !TOP_ROW, (chips & !TOP_ROW) >> 1);
    let (one_in_v, two_in_v) = (below_chip | above_chip, below_chip & above_chip);
    // V and the square itself are the A of its right neighbor, and the B of its left one.
    let (one_of_three, two_of_three) = (one_in_v | chips, two_in_v | one_in_v & chips);
    let (one_in_b, one_in_a) = (one_of_three >> 8, one_of_three << 8);
    let two_in_one_part = two_in_v | two_of_three >> 8 | two_of_three << 8;
    Touching {
        one: SquareSet(one_in_v | one_in_b | one_in_a),
        // Two chips in one part, or one in each of two parts.
        two: SquareSet(two_in_one_part | one_in_b & one_in_a | one_in_v & (one_in_b | one_in_a)),
    }
}

/// The neighbors of each square. Entry 64 is empty: an empty set has 64 trailing zeros, so the
/// neighbors of a set's first square can be looked up without testing that it has one.
static NEIGHBORS: [SquareSet; 65] = {
    let mut table = [SquareSet::EMPTY; 65];
    let mut index = 0;
    while index < 64 {
        table[index] = touching(SquareSet(1 << index)).one;
        index += 1;
    }
    table
};

impl BitboardChecker {
    #[inline(always)]
    fn must_step(&self) -> bool {
        self.own.len() == CHIPS
    }

    #[inline(always)]
    fn chips(&self, color: Color) -> SquareSet {
        if color == self.mover { self.own } else { self.other }
    }

    /// The empty squares of the mover's territory.
    #[inline(always)]
    fn free_squares(&self) -> SquareSet {
        self.mover.territory() & !(self.own | self.other)
    }

    /// Every square on which a chip may land. `standing` is the mover's chips, less a lifted one.
    #[inline(always)]
    fn targets(&self, standing: SquareSet) -> SquareSet {
        let Touching { one: near, two: crowded } = touching(standing);
        let paired = standing & near;
        self.free_squares() & !(crowded | touching(paired).one)
    }

    /// Every square to which the chip on `from` may step.
    #[inline(always)]
    fn step_targets(&self, from: Square) -> SquareSet {
        self.targets(self.own ^ from.into())
    }
}

impl Checker for BitboardChecker {
    const NAME: &'static str = "bitboard";
    const DESCRIPTION: &'static str = "A word for each side, with shifts and masks for loops";

    #[inline(always)]
    fn new(position: &Position) -> Self {
        let mover = position.mover();
        Self { own: position.chips(mover), other: position.chips(mover.opponent()), mover }
    }

    /// One square needs no shifts. Its *friends* are the mover's chips that touch it. They, and the
    /// chips that touch the first of them, would join the new chip's group; two are too many.
    #[inline(always)]
    fn is_legal(&self, mv: Move) -> bool {
        let standing = self.own & !mv.lifted();
        let friends = NEIGHBORS[mv.to().index()] & standing;
        let group = friends | NEIGHBORS[friends.0.trailing_zeros() as usize] & standing;
        let lifts_own_or_nothing = (mv.lifted() & !self.own).is_empty();
        // `&` instead of `&&`: a mispredicted branch would cost more than the whole check.
        lifts_own_or_nothing
            & (mv.from().is_some() == self.must_step())
            & self.free_squares().contains(mv.to())
            & (group.len() < 2)
    }

    #[inline(always)]
    fn make(&mut self, mv: Move) {
        (self.own, self.other) = (self.other, self.own ^ mv.changed());
        self.mover = self.mover.opponent();
    }

    #[inline(always)]
    fn undo(&mut self, mv: Move) {
        (self.own, self.other) = (self.other ^ mv.changed(), self.own);
        self.mover = self.mover.opponent();
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        if !self.must_step() {
            for to in self.targets(self.own).iter() {
                visit(Move::add(to));
            }
            return;
        }
        for from in self.own.iter() {
            for to in self.step_targets(from).iter() {
                visit(Move::step(from, to));
            }
        }
    }

    /// Counts the bits of the targets, without visiting any move.
    #[inline(always)]
    fn count_moves(&self) -> u32 {
        if !self.must_step() {
            return self.targets(self.own).len();
        }
        let mut count = 0;
        for from in self.own.iter() {
            count += self.step_targets(from).len();
        }
        count
    }

    #[inline(always)]
    fn network(&self, color: Color) -> Option<Path> {
        rays::network(color, &self.links(color), self.own | self.other)
    }
}

impl EngineChecker for BitboardChecker {
    #[inline(always)]
    fn links(&self, color: Color) -> Links {
        let chips = self.chips(color);
        Links::new(color, chips, rays::linked(chips, self.own | self.other))
    }

    #[inline(always)]
    fn has_network(&self, color: Color, links: &Links) -> bool {
        rays::network(color, links, self.own | self.other).is_some()
    }
}
