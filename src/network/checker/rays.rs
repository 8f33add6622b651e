//! How the bitboard checker finds a network. A *ray* is the squares from one square to the edge, in
//! one of the eight directions.
//!
//! ```text
//! y\x 0  1  2  3  4  5  6  7
//!  2  W  .  W  .  .  .  .  |     along a row:       02-22, 24-44, 43-73
//!  3  |  .  .  .  W  .  .  W     along a column:    22-24, 43-44
//!  4  |  .  W  .  W  .  .  |     along a diagonal:  02-24, 22-44
//! ```
//!
//! 1. [`linked`] finds, for all chips at once, those with a link along each line.
//! 2. A network needs a linked chip in each goal, here 02 and 73. Between them it needs four chips
//!    with links along two lines, at which it can turn: here 22, 24, 43 and 44. Most positions fail
//!    this test, and the work ends there.
//! 3. Otherwise [`network`] searches depth first over those chips alone. It goes from 02 to 22, 24,
//!    44 and 43, which is linked to 73 in the far goal: six chips, a network. It would not accept
//!    the short cut 02 22 44 43 73, which has only five.

use super::Links;
use crate::network::{CHIPS, Color, Path, SHORTEST_NETWORK, Square, SquareSet};

/// The eight directions as `(dx, dy)`. The first four follow the lines of [`Links`] toward higher
/// bits, and direction `d + 4` is the opposite of `d`.
const DIRECTIONS: [(i8, i8); 8] =
    [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)];

/// The ray of each square and direction. It does not include the square itself.
static RAYS: [[u64; 8]; 64] = {
    let mut rays = [[0; 8]; 64];
    let mut entry = 0;
    while entry < 64 * 8 {
        let (dx, dy) = DIRECTIONS[entry % 8];
        let mut at = Square::from_index(entry as u32 / 8);
        while let Some(next) = at.offset(dx, dy) {
            rays[entry / 8][entry % 8] |= 1 << next.index();
            at = next;
        }
        entry += 1;
    }
    rays
};

/// For each direction, the rotation of the word that moves every chip one square, and the squares
/// that can be reached so without wrapping round an edge.
const SLIDES: ([u32; 8], [u64; 8]) = {
    let (mut rotations, mut reachable) = ([0; 8], [0; 8]);
    let mut entry = 0;
    while entry < 64 * 8 {
        let (dx, dy) = DIRECTIONS[entry % 8];
        rotations[entry % 8] = (64 + 8 * dx + dy) as u32 % 64;
        if let Some(next) = Square::from_index(entry as u32 / 8).offset(dx, dy) {
            reachable[entry % 8] |= 1 << next.index();
        }
        entry += 1;
    }
    (rotations, reachable)
};

/// For each line, the `chips` that are linked to another along it.
///
/// In each direction, all chips slide over empty squares at once. The slides double in length, so
/// that three cross the board (a Kogge-Stone fill). One more square then reaches whatever stopped
/// each chip. For one row, sliding right:
///
/// ```text
/// chips              W . . . . . W .
/// slid by 1          x x . . . . x x
/// slid by 2 more     x x x x . . x x
/// slid by 4 more     x x x x x x x x
/// one more, & chips  . . . . . . W .     this chip is linked to one on its left
/// ```
#[inline(always)]
pub(super) fn linked(chips: SquareSet, occupied: SquareSet) -> [SquareSet; 4] {
    let mut hit = [0; 8];
    for (direction, hit) in hit.iter_mut().enumerate() {
        let (rotation, reachable) = (SLIDES.0[direction], SLIDES.1[direction]);
        let mut slid = chips.0;
        // The squares at which a slide of `length` can end: the whole way there is empty.
        let mut free = !occupied.0 & reachable;
        for length in [1, 2, 4] {
            slid |= free & slid.rotate_left(length * rotation);
            free &= free.rotate_left(length * rotation);
        }
        *hit = slid.rotate_left(rotation) & reachable & chips.0;
    }
    [hit[0] | hit[4], hit[1] | hit[5], hit[2] | hit[6], hit[3] | hit[7]].map(SquareSet)
}

/// The nearest chip, of either color, in each direction from `square`.
///
/// On a ray toward higher bits that is the lowest set bit, and on the opposite ray the highest.
/// `| 1` saves a branch for a ray with no chip. It may add square `00` to the result, which does no
/// harm, because a corner is never one of a side's chips.
#[inline(always)]
fn nearest_chips(square: Square, occupied: SquareSet) -> SquareSet {
    let rays = &RAYS[square.index()];
    let mut nearest = 0;
    for line in 0..4 {
        let (higher, lower) = (rays[line] & occupied.0, rays[line + 4] & occupied.0);
        nearest |= higher & higher.wrapping_neg() | 1 << (lower | 1).ilog2();
    }
    SquareSet(nearest)
}

/// `STRAIGHT_ON[from][to]` is the ray that goes on from `to` in the direction that led there. A
/// network must turn at `to`, so its next chip may not be on this ray.
static STRAIGHT_ON: [[u64; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 64 * 64 * 8 {
        let (from, to, direction) = (entry / 512, entry / 8 % 64, entry % 8);
        if RAYS[from][direction] >> to & 1 == 1 {
            table[from][to] = RAYS[to][direction];
        }
        entry += 1;
    }
    table
};

/// A network of `color`, whose links are `links`, if it has one.
///
/// The search keeps its own stack, because recursion cannot be inlined (see `dispatch`).
#[inline(always)]
pub(super) fn network(color: Color, links: &Links, occupied: SquareSet) -> Option<Path> {
    if !links.may_hold_network(color) {
        return None;
    }
    let [first_goal, second_goal] = color.goals();
    let mut path = [Square::from_index(0); CHIPS as usize];
    // For each place in `path`, the other chips that are still to be tried there.
    let mut untried = [SquareSet::EMPTY; CHIPS as usize];
    let mut length = 0;
    // The chips that are still to be tried as `path[length]`.
    let mut choices = links.linked & first_goal;
    // The turning chips that are not on the path.
    let mut unused = links.turning;
    loop {
        let Some(chip) = choices.pop() else {
            // A dead end: take the last chip off the path. If there is none, there is no network.
            length = usize::checked_sub(length, 1)?;
            choices = untried[length];
            unused |= SquareSet::from(path[length]) & links.turning;
            continue;
        };
        // The first chip may go on in any direction: `STRAIGHT_ON[chip][chip]` is empty.
        let previous = if length == 0 { chip } else { path[length - 1] };
        let next =
            nearest_chips(chip, occupied) & !SquareSet(STRAIGHT_ON[previous.index()][chip.index()]);
        (path[length], untried[length]) = (chip, choices);
        length += 1;
        if length + 1 >= SHORTEST_NETWORK
            && let Some(end) = (next & links.chips & second_goal).pop()
        {
            path[length] = end;
            return Path::new(&path[..=length]);
        }
        unused = unused & !SquareSet::from(chip);
        choices = next & unused;
    }
}
