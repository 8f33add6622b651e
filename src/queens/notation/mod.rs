//! Boards as text: the formats that we write, and all the notations that we read.
//!
//! # How a text becomes boards
//!
//! Input is read as a stream, in three steps.
//!
//! ```text
//! lines    bytes to lines, less comments    "Solution 1: [[0, 1],", " [1, 0]]"
//! items    each line parsed alone           a label; a list or a row; a list or a row
//! read     items gathered into boards       a 2 by 2 matrix with two queens
//! ```
//!
//! Each line is one of these:
//!
//! ```text
//! line = border | "case" number | size | statements | [label] (fen | groups) | prose
//! ```
//!
//! `group` cuts a line at its brackets, and gives each piece to the grammars, which take all of it
//! or none: `numbers` (columns and pairs), `algebraic` and `row`. `fen` and `param` read whole boards.
//! Three rules keep a board from being misread:
//!
//! 1. If two grammars accept a line, as with `1 0 0 0`, the item keeps both readings, and the lines
//!    below decide (`grid`, `read`). If they don't, the error asks for the notation.
//! 2. If none does, the line is skipped only if it is plain prose (`prose`). Otherwise the error is
//!    that of the grammar which got furthest.
//! 3. A label or a heading is skipped only if it cannot change what the board means (`prose`).
//!
//! A board that has been read then becomes a puzzle to solve (`puzzle_file`), or is checked as a
//! solution (`check`). `write` and `svg` print solutions.

mod algebraic;
mod board;
mod check;
mod error;
mod fen;
mod grid;
mod group;
mod items;
mod lines;
mod list;
mod numbers;
mod param;
mod pattern;
mod prose;
mod puzzle_file;
mod read;
mod row;
mod span;
mod svg;
mod write;

pub(crate) use algebraic::parse_squares;
pub(crate) use board::{Hints, Notation};
pub(crate) use check::{Problem, Totals, verify_stream};
pub(crate) use error::ParseError;
pub(crate) use puzzle_file::PuzzleFile;
pub(crate) use write::{Format, Writer};
