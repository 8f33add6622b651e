//! A game in progress, and how it ends.

use std::fmt;

use super::{BitboardChecker, Checker, Color, Move, Path, Position};

/// A position that stands this many times ends the game.
pub(super) const REPETITIONS: usize = 3;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// The winner's move made a network.
    Completed(Color, Path),
    /// The loser's step uncovered the winner's network.
    Uncovered(Color, Path),
    /// The loser's step made a network for each side.
    Both(Color, Path),
    NoMove(Color),
    Repetition,
}

impl Ending {
    /// How the game stands after the move that led to `board`, leaving repetition aside.
    /// `networks` are White's and Black's.
    pub(crate) fn of(
        board: &impl Checker,
        mover: Color,
        networks: [Option<Path>; 2],
    ) -> Option<Ending> {
        match (networks[mover as usize], networks[mover.opponent() as usize]) {
            (Some(path), Some(_)) => Some(Ending::Both(mover, path)),
            (Some(path), None) => Some(Ending::Uncovered(mover, path)),
            (None, Some(path)) => Some(Ending::Completed(mover.opponent(), path)),
            (None, None) => (board.count_moves() == 0).then_some(Ending::NoMove(mover)),
        }
    }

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

/// A first position and the moves played since.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    position: Position,
    /// Each earlier position, with the move that was played in it.
    history: Vec<(Position, Move)>,
}

impl Game {
    pub(crate) fn new(position: Position) -> Game {
        Game { position, history: Vec::new() }
    }

    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    pub(crate) fn history(&self) -> &[(Position, Move)] {
        &self.history
    }

    /// Plays a move that is known to be legal.
    pub(crate) fn play(&mut self, mv: Move) {
        debug_assert_eq!(self.position.check(mv), Ok(()));
        self.history.push((self.position, mv));
        self.position = self.position.after(mv);
    }

    /// Takes back the last move, if there is one.
    pub(crate) fn undo(&mut self) -> Option<Move> {
        let (position, mv) = self.history.pop()?;
        self.position = position;
        Some(mv)
    }

    /// `None` while the game goes on.
    pub(crate) fn ending(&self) -> Option<Ending> {
        let board = BitboardChecker::new(&self.position);
        let networks = Color::BOTH.map(|color| board.network(color));
        let earlier = self.history.iter().filter(|(earlier, _)| *earlier == self.position);
        Ending::of(&board, self.position.mover(), networks)
            .or((earlier.count() + 1 >= REPETITIONS).then_some(Ending::Repetition))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::seeded;

    #[test]
    fn the_third_standing_of_a_position_is_a_draw() {
        let text = "...B..../WB.W.BB./..W...W./...BB.B./.W.W..W./......../..WW..W./.B.B..B. w";
        let mut game = Game::new(text.parse().unwrap());
        for mv in ["01-02", "30-20", "02-01", "20-30"].repeat(2) {
            assert_eq!(game.ending(), None);
            game.play(mv.parse().unwrap());
        }
        assert_eq!(game.ending(), Some(Ending::Repetition));
        game.undo();
        assert_eq!(game.ending(), None);
    }

    #[test]
    fn whoever_gives_the_opponent_a_network_loses() {
        let mut random = oorandom::Rand32::new(7);
        let mut seen = [0; 3];
        for _ in 0..1500 {
            let game = seeded::random_game(80, &mut random);
            let next = game.position().mover();
            let board = BitboardChecker::new(game.position());
            let has = [next, next.opponent()].map(|color| board.network(color).is_some());
            match (game.ending(), has) {
                (Some(Ending::Completed(won, _)), [false, true]) if won != next => seen[0] += 1,
                (Some(Ending::Uncovered(won, _)), [true, false]) if won == next => seen[1] += 1,
                (Some(Ending::Both(won, _)), [true, true]) if won == next => seen[2] += 1,
                (None, [false, false]) => {}
                other => panic!("{other:?} in {}", game.position()),
            }
        }
        assert!(seen.iter().all(|&games| games > 0), "{seen:?}");
    }
}
