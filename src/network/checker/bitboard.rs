//! `bitboard`: a word for each side.
//!
//! Shifting a word moves all its chips at once, so a few shifts find every square on which a chip
//! would make a group of three, without a loop or a branch:
//!
//! ```text
//! p p p p . . . .     p   touches a chip that already has a neighbor
//! p W W p . . W .     c   touches two chips
//! p p p p . c c .     .   legal
//! . . . . . W . .
//! ```

use super::{Checker, Links, Playable, rays};
use crate::network::{CHIPS, Color, Move, Path, Position, Square, SquareSet};

/// The checker that keeps each side's chips in one 64-bit word.
#[derive(Clone, Debug)]
pub struct BitboardChecker {
    /// The mover's chips.
    own: SquareSet,
    other: SquareSet,
    mover: Color,
}

/// The squares that touch at least one chip of a set, and those that touch at least two.
struct Touching {
    one: SquareSet,
    two: SquareSet,
}

/// A saturating sum of the eight shifts: first within each column, then across columns.
#[inline(always)]
const fn touching(SquareSet(chips): SquareSet) -> Touching {
    const TOP_ROW: u64 = 0x0101_0101_0101_0101;
    let (below, above) = (chips << 1 & !TOP_ROW, (chips & !TOP_ROW) >> 1);
    let (beside, between) = (below | above, below & above);
    let (one_of_three, two_of_three) = (beside | chips, between | beside & chips);
    let (left, right) = (one_of_three >> 8, one_of_three << 8);
    let two_in_a_column = between | two_of_three >> 8 | two_of_three << 8;
    Touching {
        one: SquareSet(beside | left | right),
        two: SquareSet(two_in_a_column | left & right | beside & (left | right)),
    }
}

/// The neighbors of each square, and none for the 64 trailing zeros of an empty set.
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
    fn open(&self) -> SquareSet {
        self.mover.territory() & !(self.own | self.other)
    }

    /// Every square on which a chip may land, while the mover's chips on `standing` stay.
    #[inline(always)]
    fn targets(&self, standing: SquareSet) -> SquareSet {
        let Touching { one: near, two: crowded } = touching(standing);
        let paired = standing & near;
        self.open() & !(crowded | touching(paired).one)
    }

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

    /// One square needs only two masks: its neighbors, and those of its first friend.
    #[inline(always)]
    fn is_legal(&self, mv: Move) -> bool {
        let standing = self.own & !mv.lifted();
        let friends = NEIGHBORS[mv.to().index()] & standing;
        let group = friends | NEIGHBORS[friends.0.trailing_zeros() as usize] & standing;
        let lifts_own_or_nothing = (mv.lifted() & !self.own).is_empty();
        // `&` instead of `&&`: a mispredicted branch would cost more than the whole check.
        lifts_own_or_nothing
            & (mv.from().is_some() == self.must_step())
            & self.open().contains(mv.to())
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

impl Playable for BitboardChecker {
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
