//! `queenside::network`. The rules themselves are tested in `tests/network/`.

use queenside::Registry;
use queenside::network::Color::{Black, White};
use queenside::network::{
    ArrayChecker, BitboardChecker, Checker, Color, IllegalMove, Move, ParseMoveError, Path,
    Position, PositionError, Square, SquareSet, add_checker,
};

const fn square(x: u8, y: u8) -> Square {
    Square::new(x, y).unwrap()
}

/// A user's checker, with only the items that the trait requires.
#[derive(Clone)]
struct Wrapper(BitboardChecker);

impl Checker for Wrapper {
    const NAME: &'static str = "wrapper";

    fn new(position: &Position) -> Self {
        Wrapper(BitboardChecker::new(position))
    }

    fn is_legal(&self, mv: Move) -> bool {
        self.0.is_legal(mv)
    }

    fn make(&mut self, mv: Move) {
        self.0.make(mv);
    }

    fn undo(&mut self, mv: Move) {
        self.0.undo(mv);
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.0.for_each_move(visit);
    }

    fn network(&self, color: Color) -> Option<Path> {
        self.0.network(color)
    }
}

/// Plays White's winning move on a `C`, and takes it back.
fn assert_finds_a_win<C: Checker>() {
    let path = [(0, 2), (2, 2), (2, 4), (4, 4), (4, 3), (7, 3)].map(|(x, y)| square(x, y));
    let white = path[..5].iter().copied().collect();
    let mut position = Position::new(white, SquareSet::EMPTY, White).unwrap();
    let mut board = C::new(&position);
    let win = Move::add(path[5]);
    assert!(board.is_legal(win) && board.moves().contains(&win));

    board.make(win);
    position.make(win).unwrap();
    let network = board.network(White).unwrap();
    assert_eq!(Path::new(&path), Some(network));
    assert_eq!(network.to_string(), "02 22 24 44 43 73");
    assert!(position.is_network(White, &network));

    board.undo(win);
    assert_eq!(board.network(White), None);
    assert_eq!(C::new(&Position::START).count_moves(), 48);
}

#[test]
fn built_in_and_outside_checkers_work_alike() {
    assert_finds_a_win::<ArrayChecker>();
    assert_finds_a_win::<BitboardChecker>();
    assert_finds_a_win::<Wrapper>();
    assert_eq!([ArrayChecker::NAME, BitboardChecker::NAME], ["array", "bitboard"]);
    assert_eq!(Wrapper::DESCRIPTION, "");
    add_checker::<Wrapper>(&mut Registry::standard()).unwrap();
}

#[test]
fn squares_moves_and_sets_work_in_constants() {
    const FROM: Square = square(3, 4);
    const STEP: Move = Move::step(FROM, square(5, 2));
    const LEFT_GOAL: SquareSet = Black.opponent().goals()[0];
    assert_eq!(const { (FROM.x(), FROM.y()) }, (3, 4));
    assert_eq!(const { (STEP.from(), STEP.to()) }, (Some(FROM), square(5, 2)));
    assert_eq!(const { Move::add(FROM).from() }, None);
    assert_eq!(const { (LEFT_GOAL.len(), LEFT_GOAL.is_empty()) }, (6, false));
    const { assert!(LEFT_GOAL.contains(square(0, 1))) };
}

#[test]
fn sets_combine_and_list_their_squares_in_order() {
    let (first, second) = (square(1, 7), square(2, 0));
    let one = SquareSet::from(first);
    let both = SquareSet::from_iter([second, first]);
    assert_eq!(Vec::from_iter(both.iter()), [first, second]);
    assert_eq!([one & both, one | both, one ^ both], [one, both, second.into()]);
    assert_eq!((!both).len(), 62);

    let mut set = SquareSet::default();
    set |= both;
    set ^= one;
    assert_eq!(set, second.into());
    assert_eq!(Path::new(&[first; 11]), None);
}

#[test]
fn a_position_follows_its_moves_and_reads_back_from_text() {
    let mut position: Position = "start".parse().unwrap();
    let mv: Move = "34".parse().unwrap();
    position.make(mv).unwrap();
    assert_eq!(position.mover(), Black);
    assert_eq!(position.chips(White), square(3, 4).into());
    assert_eq!(position.chip_at(square(3, 4)), Some(White));
    assert!(!position.must_step());
    assert_eq!(position.check(mv), Err(IllegalMove::Occupied));

    let text = "......../......../......../......../...W..../......../......../........ b";
    assert_eq!(position.to_string(), text);
    assert_eq!(text.parse(), Ok(position));
    position.undo(mv).unwrap();
    assert_eq!(position, Position::START);
}

#[test]
fn values_and_errors_have_their_text() {
    for color in [White, Black] {
        // This compiles only while `Color` has just these variants.
        let name = match color {
            Color::White => "White",
            Color::Black => "Black",
        };
        assert_eq!(color.to_string(), name);
    }
    assert_eq!(square(3, 4).to_string(), "34");
    assert_eq!(Move::step(square(3, 4), square(5, 2)).to_string(), "34-52");

    for (rule, words) in [
        (IllegalMove::MustAdd, "may not step"),
        (IllegalMove::MustStep, "must be a step"),
        (IllegalMove::NotOwnChip, "own chips"),
        (IllegalMove::StepInPlace, "different square"),
        (IllegalMove::Corner, "corner"),
        (IllegalMove::WrongGoal, "goal"),
        (IllegalMove::Occupied, "occupied"),
        (IllegalMove::Group, "group"),
    ] {
        assert!(rule.to_string().contains(words), "{rule}");
    }
    assert_eq!("x".parse::<Move>(), Err(ParseMoveError::Malformed));
    assert_eq!("80".parse::<Move>(), Err(ParseMoveError::OffBoard(8, 0)));
    let no_mover = ["........"; 8].join("/");
    assert_eq!(no_mover.parse::<Position>(), Err(PositionError::UnknownMover));
}
