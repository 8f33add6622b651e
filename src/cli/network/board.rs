//! The board, drawn for a terminal.

use std::io::IsTerminal;

use crate::network::{Color, Move, Position, Square, SquareSet};

/// How to read the picture.
pub(super) const LEGEND: &str =
    "Squares are xy: column, then row. White joins the goals marked |, Black those marked -.";

/// A position and what to point out in it.
pub(super) struct Picture<'a> {
    pub(super) position: &'a Position,
    /// Drawn as `[W]`, and the square that it left as `[.]`.
    pub(super) last_move: Option<Move>,
    /// The chips that are part of a network, drawn as `(W)`.
    pub(super) networks: SquareSet,
}

impl Picture<'_> {
    /// The lines of the picture, in color if standard output is a terminal that wants it.
    pub(super) fn draw(&self) -> String {
        let in_color = std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        let mut text = String::from("y\\x 0  1  2  3  4  5  6  7");
        for y in 0..8 {
            text += &format!("\n {y} ");
            for square in (0..8).filter_map(|x| Square::new(x, y)) {
                text += &self.cell(square, in_color);
            }
            text.truncate(text.trim_end().len());
        }
        text
    }

    /// One square, three characters wide.
    fn cell(&self, square: Square, in_color: bool) -> String {
        let is_goal_of = |color: Color| color.goals().iter().any(|goal| goal.contains(square));
        // The styles are ANSI codes: 1 is bold, 2 dim, 7 reversed, 33 yellow and 36 cyan.
        let (symbol, style) = match self.position.chip_at(square) {
            Some(Color::White) => ('W', "1;33"),
            Some(Color::Black) => ('B', "1;36"),
            None if is_goal_of(Color::White) => ('|', "33"),
            None if is_goal_of(Color::Black) => ('-', "36"),
            None if SquareSet::CORNERS.contains(square) => return "   ".into(),
            None => ('.', "2"),
        };
        let is_moved =
            self.last_move.is_some_and(|mv| mv.to() == square || mv.from() == Some(square));
        let (open, close, emphasis) = match (self.networks.contains(square), is_moved) {
            (true, _) => ('(', ')', ";7"),
            (false, true) => ('[', ']', ""),
            (false, false) => (' ', ' ', ""),
        };
        let cell = format!("{open}{symbol}{close}");
        if in_color { format!("\x1b[{style}{emphasis}m{cell}\x1b[0m") } else { cell }
    }
}
