//! A game in progress: a position and the moves that led to it.

use super::status::{Ending, Status};
use super::{BitboardChecker, Move, Position};

/// The game is drawn when a position occurs this many times.
pub(super) const REPETITIONS: usize = 3;

/// A first position and the moves played since.
#[derive(Clone, Debug)]
pub(crate) struct Game {
    position: Position,
    history: Vec<(Position, Move)>,
}

impl Game {
    /// A game that starts from `position`.
    pub(crate) fn new(position: Position) -> Game {
        Game { position, history: Vec::new() }
    }

    /// The current position.
    pub(crate) fn position(&self) -> &Position {
        &self.position
    }

    /// Each earlier position, oldest first, with the move that was played in it.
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

    /// How the game ended, or `None` while it goes on.
    pub(crate) fn ending(&self) -> Option<Ending> {
        let earlier = self.history.iter().filter(|(earlier, _)| *earlier == self.position);
        let repetition = (earlier.count() + 1 >= REPETITIONS).then_some(Ending::Repetition);
        Status::of::<BitboardChecker>(&self.position).ending.or(repetition)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{Checker, seeded};

    #[test]
    fn the_third_occurrence_of_a_position_is_a_draw() {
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
