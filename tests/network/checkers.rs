//! Both checkers against the plain rules, and so against each other.

use proptest::prelude::*;
use queenside::Registry;
use queenside::network::{
    ArrayChecker, BitboardChecker, Checker, Color, Move, Path, Position, add_checker,
};

use crate::generators::{all_squares, any_game, any_position, seeded};

/// Every add and every step, legal or not, in the order in which checkers list them.
fn all_moves() -> impl Iterator<Item = Move> {
    let steps = all_squares().flat_map(|from| all_squares().map(move |to| Move::step(from, to)));
    all_squares().map(Move::add).chain(steps)
}

/// Asserts that `C` allows, lists and counts just the moves that `Position::check` allows.
fn assert_judges_every_move<C: Checker>(position: &Position) {
    let board = C::new(position);
    let mut legal = Vec::new();
    for mv in all_moves() {
        let expected = position.check(mv).is_ok();
        assert_eq!(board.is_legal(mv), expected, "{}: {mv} in {position}", C::NAME);
        if expected {
            legal.push(mv);
        }
    }
    // This also shows that none of those checks changed the board.
    assert_eq!(board.moves(), legal, "{}: {position}", C::NAME);
    assert_eq!(board.count_moves() as usize, legal.len());
}

/// Asserts that `C` has the right moves at each turn of a game, played forwards and then back.
fn assert_makes_and_undoes<C: Checker>(game: &[Move]) {
    let mut position = Position::START;
    let mut board = C::new(&position);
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

/// Asserts that both checkers find a network or neither does, and that what they find is one.
fn assert_networks_agree(position: &Position) {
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
    assert_judges_every_move::<ByTheRules>(&Position::START);
    let mut registry = Registry::standard();
    add_checker::<ByTheRules>(&mut registry).unwrap();
    let again = add_checker::<ByTheRules>(&mut registry).unwrap_err();
    assert!(again.to_string().contains("already has a solver 'by-the-rules'"));
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn networks_agree_in_any_position(position in any_position()) {
        assert_networks_agree(&position);
    }

    #[test]
    fn networks_agree_throughout_a_game(game in any_game()) {
        let mut position = Position::START;
        for mv in game {
            position.make(mv).unwrap();
            assert_networks_agree(&position);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_move_is_judged_by_the_rules(position in any_position()) {
        assert_judges_every_move::<ArrayChecker>(&position);
        assert_judges_every_move::<BitboardChecker>(&position);
    }

    #[test]
    fn make_and_undo_keep_up_with_a_game(game in any_game()) {
        assert_makes_and_undoes::<ArrayChecker>(&game);
        assert_makes_and_undoes::<BitboardChecker>(&game);
    }
}
