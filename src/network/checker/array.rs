//! `array`: the baseline checker, with a cell for each square and loops over the cells.
//!
//! The 8 by 8 board lies in a 10 by 10 array, column by column. The border around it ends every
//! walk, so no loop has to test for the edge. Square `xy` is cell `10 * (x + 1) + (y + 1)`, and its
//! neighbors are at these offsets:
//!
//! ```text
//! -11  -1  +9
//! -10   .  +10
//!  -9  +1  +11
//! ```
//!
//! A chip may land on an empty square of the mover's territory, unless it makes a group of three.
//! So one loop counts its *friends*, the mover's chips that touch the square. Two friends make a
//! group of three, and so does one friend that has a friend of its own.
//!
//! A network is found depth first, walking cell by cell from each chip to the next.

use super::{Checker, EngineChecker, Links};
use crate::network::{CHIPS, Color, Move, Path, Position, SHORTEST_NETWORK, Square, SquareSet};

/// The checker that keeps a cell for each square.
#[derive(Clone, Debug)]
pub struct ArrayChecker {
    cells: [Cell; WIDTH * WIDTH],
    /// How many chips White and Black have on the board.
    counts: [u32; 2],
    mover: Color,
}

/// What a cell of the array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cell {
    White,
    Black,
    Empty,
    Border,
}

impl From<Color> for Cell {
    #[inline(always)]
    fn from(color: Color) -> Cell {
        match color {
            Color::White => Cell::White,
            Color::Black => Cell::Black,
        }
    }
}

/// How many of the mover's chips touch a cell.
#[derive(PartialEq)]
enum Friends {
    None,
    /// One, on this cell.
    One(usize),
    Several,
}

/// Eight squares, and a border cell at each end.
const WIDTH: usize = 10;
/// The offsets from a cell to its eight neighbors.
const NEIGHBOR_OFFSETS: [isize; 8] = [-11, -10, -9, -1, 1, 9, 10, 11];
/// The offset to the next cell along a column, a row, and each diagonal, in the order of [`Links`].
const LINES: [isize; 4] = [1, 10, 11, 9];
/// Passed as the lifted chip's cell for an add. It is a border cell, so it matches no chip.
const NO_CELL: usize = 0;

/// The index of a square's cell.
#[inline(always)]
fn cell(square: Square) -> usize {
    WIDTH * (usize::from(square.x()) + 1) + usize::from(square.y()) + 1
}

/// The square of a cell that is not on the border.
#[inline(always)]
fn square(cell: usize) -> Square {
    Square::from_index((8 * (cell / WIDTH - 1) + cell % WIDTH - 1) as u32)
}

/// How far across the board a square is for `color`: 0 in its first goal, 7 in its second.
#[inline(always)]
fn progress(color: Color, square: Square) -> u8 {
    if color == Color::White { square.x() } else { square.y() }
}

impl ArrayChecker {
    #[inline(always)]
    fn must_step(&self) -> bool {
        self.counts[self.mover as usize] == CHIPS
    }

    /// The mover's chips that touch cell `center`, leaving out the one on cell `lifted`.
    #[inline(always)]
    fn friends(&self, center: usize, lifted: usize) -> Friends {
        let mut friends = Friends::None;
        for offset in NEIGHBOR_OFFSETS {
            let neighbor = center.wrapping_add_signed(offset);
            if self.cells[neighbor] == self.mover.into() && neighbor != lifted {
                if friends != Friends::None {
                    return Friends::Several;
                }
                friends = Friends::One(neighbor);
            }
        }
        friends
    }

    /// Whether a chip may land on cell `to` of the mover's territory.
    #[inline(always)]
    fn may_land(&self, to: usize, lifted: usize) -> bool {
        self.cells[to] == Cell::Empty
            && match self.friends(to, lifted) {
                Friends::None => true,
                Friends::One(friend) => self.friends(friend, lifted) == Friends::None,
                Friends::Several => false,
            }
    }

    /// Visits each square on which a chip may land, once the chip on cell `lifted` is lifted.
    #[inline(always)]
    fn for_each_target(&self, lifted: usize, mut visit: impl FnMut(Square)) {
        let (columns, rows) = if self.mover == Color::White { (0..8, 1..7) } else { (1..7, 0..8) };
        for x in columns {
            for y in rows.clone() {
                if self.may_land(WIDTH * (x + 1) + y + 1, lifted) {
                    visit(Square::from_index((8 * x + y) as u32));
                }
            }
        }
    }

    /// Walks from cell `from` by `stride` to the first chip. Returns its cell if it is of `color`.
    #[inline(always)]
    fn linked_chip(&self, color: Color, from: usize, stride: isize) -> Option<usize> {
        let mut at = from.wrapping_add_signed(stride);
        while self.cells[at] == Cell::Empty {
            at = at.wrapping_add_signed(stride);
        }
        (self.cells[at] == color.into()).then_some(at)
    }

    /// Tries to extend `path` through cell `at` to a network; if it cannot, `path` is unchanged.
    ///
    /// The path came to `at` along line `arrival` (0 at the start), and must leave by another.
    fn extend_path(&self, color: Color, path: &mut Path, at: usize, arrival: isize) -> bool {
        path.push(square(at));
        for line in LINES.into_iter().filter(|&line| line != arrival) {
            for stride in [line, -line] {
                let Some(next) = self.linked_chip(color, at, stride) else { continue };
                let chip = square(next);
                match progress(color, chip) {
                    7 if path.len() + 1 >= SHORTEST_NETWORK => {
                        path.push(chip);
                        return true;
                    }
                    1..7 if !path.contains(&chip) && self.extend_path(color, path, next, line) => {
                        return true;
                    }
                    _ => {}
                }
            }
        }
        path.pop();
        false
    }
}

impl Checker for ArrayChecker {
    const NAME: &'static str = "array";
    const DESCRIPTION: &'static str = "An array of cells, with loops over neighbors and lines";

    #[inline(always)]
    fn new(position: &Position) -> Self {
        let mut cells = [Cell::Border; WIDTH * WIDTH];
        for column in cells.chunks_exact_mut(WIDTH).skip(1).take(8) {
            column[1..=8].fill(Cell::Empty);
        }
        for color in Color::BOTH {
            position.chips(color).iter().for_each(|chip| cells[cell(chip)] = color.into());
        }
        let counts = Color::BOTH.map(|color| position.chips(color).len());
        ArrayChecker { cells, counts, mover: position.mover() }
    }

    #[inline(always)]
    fn is_legal(&self, mv: Move) -> bool {
        let lifted = match mv.from().map(cell) {
            None if !self.must_step() => NO_CELL,
            Some(from) if self.must_step() && self.cells[from] == self.mover.into() => from,
            _ => return false,
        };
        // The corners and the opponent's goals make up two whole edges.
        (1..7).contains(&progress(self.mover.opponent(), mv.to()))
            && self.may_land(cell(mv.to()), lifted)
    }

    #[inline(always)]
    fn make(&mut self, mv: Move) {
        match mv.from() {
            Some(from) => self.cells[cell(from)] = Cell::Empty,
            None => self.counts[self.mover as usize] += 1,
        }
        self.cells[cell(mv.to())] = self.mover.into();
        self.mover = self.mover.opponent();
    }

    #[inline(always)]
    fn undo(&mut self, mv: Move) {
        self.mover = self.mover.opponent();
        self.cells[cell(mv.to())] = Cell::Empty;
        match mv.from() {
            Some(from) => self.cells[cell(from)] = self.mover.into(),
            None => self.counts[self.mover as usize] -= 1,
        }
    }

    #[inline(always)]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        if !self.must_step() {
            return self.for_each_target(
                NO_CELL,
                #[inline(always)]
                |to| visit(Move::add(to)),
            );
        }
        for lifted in WIDTH..WIDTH * 9 {
            if self.cells[lifted] == self.mover.into() {
                let from = square(lifted);
                self.for_each_target(
                    lifted,
                    #[inline(always)]
                    |to| visit(Move::step(from, to)),
                );
            }
        }
    }

    fn network(&self, color: Color) -> Option<Path> {
        // `edge` is the goal's column or row in the array: 1 for the first goal, 8 for the second.
        let chips_in_goal = |edge: usize| {
            let (along, across) = if color == Color::White { (1, WIDTH) } else { (WIDTH, 1) };
            let cells = (2..8).map(move |place| edge * across + place * along);
            cells.filter(move |&cell| self.cells[cell] == color.into())
        };
        if (self.counts[color as usize] as usize) < SHORTEST_NETWORK {
            return None;
        }
        chips_in_goal(8).next()?;
        let mut path = Path::EMPTY;
        chips_in_goal(1).any(|start| self.extend_path(color, &mut path, start, 0)).then_some(path)
    }
}

impl EngineChecker for ArrayChecker {
    fn links(&self, color: Color) -> Links {
        let mut chips = SquareSet::EMPTY;
        let mut along = [SquareSet::EMPTY; 4];
        for from in (WIDTH..WIDTH * 9).filter(|&cell| self.cells[cell] == color.into()) {
            let chip = SquareSet::from(square(from));
            chips |= chip;
            for (linked, line) in along.iter_mut().zip(LINES) {
                if let Some(to) = self.linked_chip(color, from, line) {
                    *linked |= chip | square(to).into();
                }
            }
        }
        Links::new(color, chips, along)
    }

    fn has_network(&self, color: Color, links: &Links) -> bool {
        links.may_hold_network(color) && self.network(color).is_some()
    }
}
