//! Who has won, or whose turn it is.

use std::fmt;

use super::{Checker, Color, Path, Position};

/// What a position says about the game by itself, without the moves that led to it.
pub(crate) struct Status {
    pub(crate) position: Position,
    /// A network of White's and one of Black's, where they have one.
    pub(crate) networks: [Option<Path>; 2],
    /// `None` while the game goes on. It is never a repetition, which takes a history to see.
    pub(crate) ending: Option<Ending>,
}

impl Status {
    /// Judges `position` with checker `C`.
    pub(crate) fn of<C: Checker>(position: &Position) -> Status {
        let board = C::new(position);
        let networks = Color::BOTH.map(|color| board.network(color));
        // If the side to move has a network, its opponent's last move uncovered it.
        let mover = position.mover();
        let ending = match (networks[mover as usize], networks[mover.opponent() as usize]) {
            (Some(path), Some(_)) => Some(Ending::Both(mover, path)),
            (Some(path), None) => Some(Ending::Uncovered(mover, path)),
            (None, Some(path)) => Some(Ending::Completed(mover.opponent(), path)),
            (None, None) => (board.count_moves() == 0).then_some(Ending::NoMove(mover)),
        };
        Status { position: *position, networks, ending }
    }
}

/// How a game ended. Each kind of win holds the winner and its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The winner's move made a network.
    Completed(Color, Path),
    /// The loser's step uncovered the winner's network.
    Uncovered(Color, Path),
    /// The loser's step made a network for each side.
    Both(Color, Path),
    /// A draw: this side is to move, and has no legal move.
    NoMove(Color),
    /// A draw: the position has occurred for the third time.
    Repetition,
}

impl Ending {
    /// The winner and its network, unless this is a draw.
    pub(crate) fn win(self) -> Option<(Color, Path)> {
        match self {
            Ending::Completed(winner, path)
            | Ending::Uncovered(winner, path)
            | Ending::Both(winner, path) => Some((winner, path)),
            Ending::NoMove(_) | Ending::Repetition => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Ending::Completed(winner, _) => write!(f, "{winner} wins"),
            Ending::Uncovered(winner, _) => {
                write!(f, "{winner} wins: {} uncovered its network", winner.opponent())
            }
            Ending::Both(winner, _) => {
                write!(f, "{winner} wins: {} made a network for both sides", winner.opponent())
            }
            Ending::NoMove(mover) => write!(f, "Draw: {mover} has no legal move"),
            Ending::Repetition => f.write_str("Draw: the position stands for the third time"),
        }
    }
}
