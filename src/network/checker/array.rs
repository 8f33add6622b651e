//! `array`: the baseline, an 8 by 8 array of cells.
//!
//! A square is refused if it is not the mover's to use, or holds a chip. Then one loop counts the
//! mover's chips around it. Two make a group of three; so does one that has a neighbor of its own.
//! A border of cells around the board spares that loop any test for the edge.
//!
//! A network is found depth first, walking cell by cell from each chip to the next.

use super::{Checker, Links, Playable};
use crate::network::{CHIPS, Color, Move, Path, Position, SHORTEST_NETWORK, Square, SquareSet};

/// The checker that keeps a cell for each square.
#[derive(Clone, Debug)]
pub struct ArrayChecker {
    cells: [Cell; WIDTH * WIDTH],
    counts: [u32; 2],
    mover: Color,
}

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

#[derive(PartialEq)]
enum Friends {
    None,
    One(usize),
    Several,
}

const WIDTH: usize = 10;
/// From a cell to the eight around it.
const AROUND: [isize; 8] = [-11, -10, -9, -1, 1, 9, 10, 11];
/// One cell along a column, a row, and each diagonal, in the order of [`Links`].
const LINES: [isize; 4] = [1, 10, 11, 9];
/// In place of a lifted chip's cell, for an add.
const NO_CELL: usize = 0;

#[inline(always)]
fn cell(square: Square) -> usize {
    WIDTH * (usize::from(square.x()) + 1) + usize::from(square.y()) + 1
}

#[inline(always)]
fn square(cell: usize) -> Square {
    Square::from_index((8 * (cell / WIDTH - 1) + cell % WIDTH - 1) as u32)
}

/// How far a square is from the first goal of `color`: 7 in the second.
#[inline(always)]
fn advance(color: Color, square: Square) -> u8 {
    if color == Color::White { square.x() } else { square.y() }
}

impl ArrayChecker {
    #[inline(always)]
    fn must_step(&self) -> bool {
        self.counts[self.mover as usize] == CHIPS
    }

    /// The mover's chips that touch cell `center`; the one on `lifted` is not there.
    #[inline(always)]
    fn friends(&self, center: usize, lifted: usize) -> Friends {
        let mut friends = Friends::None;
        for offset in AROUND {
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

    #[inline(always)]
    fn for_each_landing(&self, lifted: usize, mut visit: impl FnMut(Square)) {
        let (columns, rows) = if self.mover == Color::White { (0..8, 1..7) } else { (1..7, 0..8) };
        for x in columns {
            for y in rows.clone() {
                if self.may_land(WIDTH * (x + 1) + y + 1, lifted) {
                    visit(Square::from_index((8 * x + y) as u32));
                }
            }
        }
    }

    /// The chip of `color` that a walk from cell `from` meets first, if it meets one.
    #[inline(always)]
    fn in_sight(&self, color: Color, from: usize, stride: isize) -> Option<usize> {
        let mut at = from.wrapping_add_signed(stride);
        while self.cells[at] == Cell::Empty {
            at = at.wrapping_add_signed(stride);
        }
        (self.cells[at] == color.into()).then_some(at)
    }

    /// Extends `path`, which came to cell `at` along line `arrival`, to a network.
    fn complete(&self, color: Color, path: &mut Path, at: usize, arrival: isize) -> bool {
        path.push(square(at));
        for line in LINES.into_iter().filter(|&line| line != arrival) {
            for stride in [line, -line] {
                let Some(next) = self.in_sight(color, at, stride) else { continue };
                let chip = square(next);
                match advance(color, chip) {
                    7 if path.len() + 1 >= SHORTEST_NETWORK => {
                        path.push(chip);
                        return true;
                    }
                    1..7 if !path.contains(&chip) && self.complete(color, path, next, line) => {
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
        (1..7).contains(&advance(self.mover.opponent(), mv.to()))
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
            return self.for_each_landing(
                NO_CELL,
                #[inline(always)]
                |to| visit(Move::add(to)),
            );
        }
        for lifted in WIDTH..WIDTH * 9 {
            if self.cells[lifted] == self.mover.into() {
                let from = square(lifted);
                self.for_each_landing(
                    lifted,
                    #[inline(always)]
                    |to| visit(Move::step(from, to)),
                );
            }
        }
    }

    fn network(&self, color: Color) -> Option<Path> {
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
        chips_in_goal(1).any(|start| self.complete(color, &mut path, start, 0)).then_some(path)
    }
}

impl Playable for ArrayChecker {
    fn links(&self, color: Color) -> Links {
        let (mut chips, mut along) = (SquareSet::EMPTY, [SquareSet::EMPTY; 4]);
        for from in (WIDTH..WIDTH * 9).filter(|&cell| self.cells[cell] == color.into()) {
            let chip = SquareSet::from(square(from));
            chips |= chip;
            for (linked, line) in along.iter_mut().zip(LINES) {
                if let Some(to) = self.in_sight(color, from, line) {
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
