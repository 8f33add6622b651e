//! The checkers: boards that are built for speed, behind one trait.
//!
//! Read `array` first, which is the plain way, and then `bitboard` and `rays`, which give the same
//! answers by shifts and masks.
//!
//! Their hot methods are `#[inline(always)]`, so that they are compiled into the caller, with the
//! instructions of its SIMD back end (see `dispatch`).

mod array;
mod bitboard;
mod links;
mod rays;

pub use array::ArrayChecker;
pub use bitboard::BitboardChecker;
pub(super) use links::Links;

use super::{Color, Move, Path, Position};

/// A representation of the board that judges, lists and plays moves, and finds networks.
///
/// A network that already stands makes no move illegal. Implement this trait and call
/// [`add_checker`](super::add_checker) to enter a board of your own in the benchmarks.
pub trait Checker: Clone + Send + Sync + 'static {
    /// The solver's name on the command line and in results.
    const NAME: &'static str;
    /// One line for `queenside list`.
    const DESCRIPTION: &'static str = "";

    /// Sets up a position.
    fn new(position: &Position) -> Self;

    /// Whether the mover may play `mv`. [`Position::check`] says why not.
    fn is_legal(&self, mv: Move) -> bool;

    /// Plays a move, which must be legal: otherwise later answers mean nothing.
    fn make(&mut self, mv: Move);

    /// Takes back `mv`, which must be the move that was made last.
    fn undo(&mut self, mv: Move);

    /// Passes each legal move to `visit`, in order.
    fn for_each_move(&self, visit: impl FnMut(Move));

    /// One of the networks of `color`, if it has any, from its left or top goal to the other.
    fn network(&self, color: Color) -> Option<Path>;

    /// The number of legal moves.
    #[inline(always)]
    fn count_moves(&self) -> u32 {
        let mut count = 0;
        self.for_each_move(|_| count += 1);
        count
    }

    /// The legal moves, in order.
    fn moves(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.for_each_move(|mv| moves.push(mv));
        moves
    }
}

/// A checker that the engine can search with: it also finds the links that the evaluation scores.
pub(crate) trait EngineChecker: Checker {
    /// Which chips of `color` are linked to each other.
    fn links(&self, color: Color) -> Links;

    /// Whether `color` has a network. `links` are its links, which the caller has already found.
    fn has_network(&self, color: Color, links: &Links) -> bool;
}
