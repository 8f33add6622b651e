//! Networks by bitboard rays.
//!
//! First all chips slide at once, in all eight directions, which shows those that could be part of
//! a network. Usually there are too few. Otherwise a depth-first search tries those chips alone,
//! and takes each next chip from the nearest bit of a ray instead of walking to it.

use super::Links;
use crate::network::{CHIPS, Color, Path, SHORTEST_NETWORK, Square, SquareSet};

/// Along the lines of [`Links`] toward higher bits, then the same lines toward lower bits.
const DIRECTIONS: [(i8, i8); 8] =
    [(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0), (-1, -1), (-1, 1)];

/// For each square and direction, the squares from there to the edge.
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

/// For each line, the `chips` that see another along it.
///
/// The slides double in length, as in a Kogge-Stone adder, so that three cross the board.
#[inline(always)]
pub(super) fn linked(chips: SquareSet, occupied: SquareSet) -> [SquareSet; 4] {
    let mut hit = [0; 8];
    for (direction, hit) in hit.iter_mut().enumerate() {
        let (rotation, reachable) = (SLIDES.0[direction], SLIDES.1[direction]);
        let (mut slid, mut free) = (chips.0, !occupied.0 & reachable);
        for length in [1, 2, 4] {
            slid |= free & slid.rotate_left(length * rotation);
            free &= free.rotate_left(length * rotation);
        }
        *hit = slid.rotate_left(rotation) & reachable & chips.0;
    }
    [hit[0] | hit[4], hit[1] | hit[5], hit[2] | hit[6], hit[3] | hit[7]].map(SquareSet)
}

/// The nearest chip in each direction from `square`. Square `00`, which holds none, may come too.
#[inline(always)]
fn in_sight(square: Square, occupied: SquareSet) -> SquareSet {
    let rays = &RAYS[square.index()];
    let mut nearest = 0;
    for line in 0..4 {
        let (higher, lower) = (rays[line] & occupied.0, rays[line + 4] & occupied.0);
        nearest |= higher & higher.wrapping_neg() | 1 << (lower | 1).ilog2();
    }
    SquareSet(nearest)
}

/// For each square and each square in line with it, the ray that leads straight on.
static BEYOND: [[u64; 64]; 64] = {
    let mut beyond = [[0; 64]; 64];
    let mut entry = 0;
    while entry < 64 * 64 * 8 {
        let (from, to, direction) = (entry / 512, entry / 8 % 64, entry % 8);
        if RAYS[from][direction] >> to & 1 == 1 {
            beyond[from][to] = RAYS[to][direction];
        }
        entry += 1;
    }
    beyond
};

/// A network of the side whose links these are. The search keeps its own stack, because recursion
/// cannot be inlined into a kernel.
#[inline(always)]
pub(super) fn network(color: Color, links: &Links, occupied: SquareSet) -> Option<Path> {
    if !links.may_hold_network(color) {
        return None;
    }
    let [near, far] = color.goals();
    let mut path = [Square::from_index(0); CHIPS as usize];
    let mut untried = [SquareSet::EMPTY; CHIPS as usize];
    let (mut length, mut choices, mut unused) = (0, links.linked & near, links.turning);
    loop {
        let Some(chip) = choices.pop() else {
            length = usize::checked_sub(length, 1)?;
            choices = untried[length];
            unused |= SquareSet::from(path[length]) & links.turning;
            continue;
        };
        let previous = if length == 0 { chip } else { path[length - 1] };
        let next = in_sight(chip, occupied) & !SquareSet(BEYOND[previous.index()][chip.index()]);
        (path[length], untried[length]) = (chip, choices);
        length += 1;
        if length + 1 >= SHORTEST_NETWORK
            && let Some(end) = (next & links.chips & far).pop()
        {
            path[length] = end;
            return Path::new(&path[..=length]);
        }
        unused = unused & !SquareSet::from(chip);
        choices = next & unused;
    }
}
