//! Boards as text: the formats that we write, and all that we read.
//!
//! Reading has four layers. `lines` decodes bytes, `pieces` drops comments, `items` recognizes and
//! parses each piece with the help of a file per notation, and `read` gathers items into boards.

mod algebraic;
mod fen;
mod grid;
mod items;
mod kind;
mod label;
mod lines;
mod list;
mod param;
mod pieces;
mod read;
mod svg;
#[cfg(test)]
mod tests;
mod write;
mod written;

pub(crate) use algebraic::parse_squares;
pub(crate) use read::{Reader, read_puzzle};
pub(crate) use write::{Format, Writer};
pub(crate) use written::PuzzleFile;
