//! Both checkers against the plain rules, and so against each other.

use proptest::prelude::*;
use queenside::Registry;
use queenside::network::{
    ArrayChecker, BitboardChecker, Checker, Color, Move, Path, Position, add_checker,
};

use crate::generators::{all_squares, any_game, any_position, seeded};

fn all_moves() -> impl Iterator<Item = Move> {
    let steps = all_squares().flat_map(|from| all_squares().map(move |to| Move::step(from, to)));
    all_squares().map(Move::add).chain(steps)
}

fn judges_every_move<C: Checker>(position: &Position) {
    let board = C::new(position);
    let mut legal = Vec::new();
    for mv in all_moves() {
        let expected = position.check(mv).is_ok();
        assert_eq!(board.is_legal(mv), expected, "{}: {mv} in {position}", C::NAME);
        legal.extend(expected.then_some(mv));
    }
    // After all those checks, none of which may have left a chip behind.
    assert_eq!(board.moves(), legal, "{}: {position}", C::NAME);
    assert_eq!(board.count_moves() as usize, legal.len());
}

fn follows_and_unwinds<C: Checker>(game: &[Move]) {
    let (mut board, mut position) = (C::new(&Position::START), Position::START);
    for &mv in game {
        board.make(mv);
        position.make(mv).unwrap();
        assert_eq!(board.moves(), BitboardChecker::new(&position).moves());
    }
    for &mv in game.iter().rev() {
        board.undo(mv);
        position.undo(mv).unwrap();
        assert_eq!(board.moves(), BitboardChecker::new(&position).moves());
    }
}

fn find_the_same_networks(position: &Position) {
    for color in [Color::White, Color::Black] {
        let array = ArrayChecker::new(position).network(color);
        let bitboard = BitboardChecker::new(position).network(color);
        assert_eq!(array.is_some(), bitboard.is_some(), "{color} in {position}");
        for path in array.into_iter().chain(bitboard) {
            assert!(position.is_network(color, &path), "{path} in {position}");
            assert!(color.goals()[0].contains(path[0]));
        }
    }
}

/// A user's checker, written with the public interface alone.
#[derive(Clone)]
struct ByTheRules(Position);

impl Checker for ByTheRules {
    const NAME: &'static str = "by-the-rules";

    fn new(position: &Position) -> Self {
        ByTheRules(*position)
    }

    fn is_legal(&self, mv: Move) -> bool {
        self.0.check(mv).is_ok()
    }

    fn make(&mut self, mv: Move) {
        self.0.make(mv).unwrap();
    }

    fn undo(&mut self, mv: Move) {
        self.0.undo(mv).unwrap();
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        all_moves().filter(|&mv| self.is_legal(mv)).for_each(visit);
    }

    fn network(&self, color: Color) -> Option<Path> {
        Path::new(&ArrayChecker::new(&self.0).network(color)?)
    }
}

#[test]
fn an_outside_checker_can_join_once() {
    judges_every_move::<ByTheRules>(&Position::START);
    let mut registry = Registry::standard();
    add_checker::<ByTheRules>(&mut registry).unwrap();
    let again = add_checker::<ByTheRules>(&mut registry).unwrap_err();
    assert!(again.to_string().contains("already has a solver 'by-the-rules'"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn networks_agree_in_any_position(position in any_position()) {
        find_the_same_networks(&position);
    }

    #[test]
    fn networks_agree_throughout_a_game(game in any_game()) {
        let mut position = Position::START;
        for mv in game {
            position.make(mv).unwrap();
            find_the_same_networks(&position);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_move_is_judged_by_the_rules(position in any_position()) {
        judges_every_move::<ArrayChecker>(&position);
        judges_every_move::<BitboardChecker>(&position);
    }

    #[test]
    fn make_and_undo_keep_up_with_a_game(game in any_game()) {
        follows_and_unwinds::<ArrayChecker>(&game);
        follows_and_unwinds::<BitboardChecker>(&game);
    }
}
