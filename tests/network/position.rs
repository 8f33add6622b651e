//! Positions and moves: what loads, what is refused, and why.

use proptest::prelude::*;
use queenside::network::Color::{Black, White};
use queenside::network::{IllegalMove, Move, ParseMoveError, Position, PositionError, Square};

use crate::generators::{any_game, any_position, seeded};
use crate::support::{mv, position, squares};

/// Squares for all ten of White's chips, so that White must step.
const TEN_CHIPS: &str = "01 03 05 21 23 25 41 43 45 46";

#[test]
fn each_rule_gives_its_own_reason() {
    let adding = position("22 33 55", "14", White);
    let stepping = position(TEN_CHIPS, "14", White);
    for (position, text, rule) in [
        (adding, "00", IllegalMove::Corner),
        (adding, "30", IllegalMove::WrongGoal),
        (position("", "", Black), "73", IllegalMove::WrongGoal),
        (adding, "14", IllegalMove::Occupied),
        (adding, "55", IllegalMove::Occupied),
        (adding, "11", IllegalMove::Group),
        (adding, "42", IllegalMove::Group),
        (adding, "55-56", IllegalMove::MustAdd),
        (stepping, "63", IllegalMove::MustStep),
        (stepping, "14-63", IllegalMove::NotOwnChip),
        (stepping, "62-63", IllegalMove::NotOwnChip),
        (stepping, "01-01", IllegalMove::StepInPlace),
        (stepping, "01-32", IllegalMove::Group),
    ] {
        let mut tried = position;
        assert_eq!(tried.make(mv(text)), Err(rule), "{text} in {position}");
        assert_eq!(tried, position);
    }
}

#[test]
fn a_step_lifts_its_chip_first() {
    let position = position(TEN_CHIPS, "", White);
    assert_eq!(position.check(mv("46-56")), Ok(()));
    assert_eq!(position.check(mv("01-56")), Err(IllegalMove::Group));
}

#[test]
fn undoing_the_tenth_chip_returns_to_adding() {
    let mut position = position(TEN_CHIPS.trim_start_matches("01"), "", White);
    position.make(mv("01")).unwrap();
    position.undo(mv("01")).unwrap();
    assert!(!position.must_step());
    assert_eq!(position.check(mv("63")), Ok(()));
}

#[test]
fn undo_refuses_a_move_that_was_not_made() {
    let before = position("34", "55", Black);
    for text in ["55", "22", "00", "22-34", "34-34", "34-22"] {
        let mut position = before;
        assert!(position.undo(mv(text)).is_err(), "{text}");
        assert_eq!(position, before);
    }
}

#[test]
fn bad_chips_are_refused_by_name() {
    let refusal = |white: &str, black| Position::new(squares(white), squares(black), White).err();
    let square = |name| mv(name).to();
    assert_eq!(refusal("", "77"), Some(PositionError::Corner(square("77"))));
    assert_eq!(refusal("30", ""), Some(PositionError::WrongGoal(White, square("30"))));
    assert_eq!(refusal("", "03"), Some(PositionError::WrongGoal(Black, square("03"))));
    assert_eq!(refusal("33", "33"), Some(PositionError::SharedSquare(square("33"))));
    assert_eq!(
        refusal(&format!("{TEN_CHIPS} 63"), ""),
        Some(PositionError::TooManyChips(White, 11))
    );
    assert_eq!(refusal("11 12 13", ""), None, "no game reaches it, but it loads");
}

#[test]
fn bad_text_is_refused_by_place() {
    let start = Position::START.to_string();
    let refusal = |text: &str| text.parse::<Position>().unwrap_err();
    assert_eq!(refusal(""), PositionError::RowCount(0));
    assert_eq!(refusal(&start[9..]), PositionError::RowCount(7));
    assert_eq!(refusal(&start[1..]), PositionError::RowLength(0, 7));
    assert_eq!(refusal(&start[..71]), PositionError::UnknownMover);
    assert_eq!(refusal(&start.replace('w', "red")), PositionError::UnknownMover);
    let unknown = PositionError::UnknownChip(mv("01").to(), 'é');
    assert_eq!(refusal(&start.replacen("/.", "/é", 1)), unknown);
}

#[test]
fn moves_forgive_spaces_and_commas() {
    assert!(["3 4", " 3,4\n", "(3, 4)"].iter().all(|text| mv(text) == mv("34")));
    assert!(["34 52", "3,4 - 5,2", "3452"].iter().all(|text| mv(text).to_string() == "34-52"));
    for text in ["", "3", "345", "3-4", "34-", "-34", "ab", "é", "34-52-11"] {
        assert_eq!(text.parse::<Move>(), Err(ParseMoveError::Malformed), "{text}");
    }
    assert_eq!("34-80".parse::<Move>(), Err(ParseMoveError::OffBoard(8, 0)));
    assert_eq!(Square::new(0, 8), None);
}

#[test]
fn a_path_must_keep_every_rule_to_be_a_network() {
    let chips = "20 60 42 13 33 25 35 55 65 57";
    let is_network = |white, path: &str| {
        let path: Vec<_> = path.split_whitespace().map(|name| mv(name).to()).collect();
        position(white, chips, White).is_network(Black, &path)
    };
    assert!(is_network("", "60 65 55 33 35 57") && is_network("", "57 35 33 55 65 60"));
    assert!(is_network("", "20 25 35 13 33 55 57"));
    assert!(!is_network("64", "60 65 55 33 35 57"), "blocked");
    for (path, fault) in [
        ("", "empty"),
        ("20 42 33 35 57", "five chips"),
        ("60 20 42 33 35 57", "a third chip in a goal"),
        ("60 42 33 35 25 20", "both ends in one goal"),
        ("60 42 33 13 35 33 55 57", "a chip used twice"),
        ("20 25 35 55 33 35 57", "a chip used twice, and no turn"),
        ("60 42 33 35 55 57", "no turn at 42"),
        ("60 65 55 33 13 57", "through a chip of its own"),
        ("60 65 55 44 35 57", "an empty square"),
    ] {
        assert!(!is_network("", path), "{fault}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn text_round_trips(position in any_position()) {
        prop_assert_eq!(position.to_string().parse(), Ok(position));
    }

    #[test]
    fn undoing_a_whole_game_returns_to_the_start(game in any_game()) {
        let mut position = Position::START;
        game.iter().for_each(|&mv| position.make(mv).unwrap());
        game.iter().rev().for_each(|&mv| position.undo(mv).unwrap());
        prop_assert_eq!(position, Position::START);
    }
}
