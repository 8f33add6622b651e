//! Boards as text: the formats that we write, and all the notations that we read.
//!
//! Input is read as a stream, in four layers:
//!
//! ```text
//! lines    bytes to lines of text         "[[0, 1],  # top", " [1, 0]]"
//! tokens   no comments, cut after `]`     "[[0, 1]", ",", " [1, 0]", "]"
//! items    each token parsed alone        Numbers([0, 1]), Numbers([1, 0])
//! read     items gathered into boards     a 2 by 2 board with two queens
//! ```
//!
//! `kind` guesses a token's notation, and each notation has its parser: `grid`, `list`,
//! `algebraic`, `fen` and `param`. A board that has been read then becomes a puzzle to solve
//! (`puzzle_file`), or is checked as a solution (`check`).

mod algebraic;
mod board;
mod characters;
mod check;
mod comment;
mod error;
mod fen;
mod grid;
mod items;
mod kind;
mod label;
mod lines;
mod list;
mod param;
mod puzzle_file;
mod read;
mod svg;
#[cfg(test)]
mod tests;
mod tokens;
mod write;

pub(crate) use algebraic::parse_squares;
pub(crate) use check::{Problem, Totals, verify_stream};
pub(crate) use error::{ParseError, source_name};
pub(crate) use puzzle_file::PuzzleFile;
pub(crate) use write::{Format, Writer};
