//! A checker that is chosen by its name, for the commands that are no benchmarks.

use super::checker::{EngineChecker, Links};
use super::engine::Player;
use super::status::Status;
use super::{BitboardChecker, Checker, Color, Move, Path, Position};
use crate::{Context, Error, Registry};

/// What the commands do with one checker.
pub(crate) struct AnyChecker {
    name: &'static str,
    pub(crate) is_legal: fn(&Position, Move) -> bool,
    /// Appends each legal move and a space.
    pub(crate) list_moves: fn(&Position, &mut String),
    pub(crate) status: fn(&Position) -> Status,
    /// A player that looks at most so many moves ahead.
    pub(crate) player: fn(Context, u32) -> Player,
}

impl AnyChecker {
    pub(super) fn of<C: EngineChecker>() -> AnyChecker {
        AnyChecker {
            name: C::NAME,
            is_legal: |position, mv| C::new(position).is_legal(mv),
            list_moves: |position, text| {
                C::new(position).for_each_move(|mv| {
                    mv.write_to(text);
                    text.push(' ');
                });
            },
            status: Status::of::<C>,
            player: Player::new::<C>,
        }
    }

    pub(crate) fn find<'a>(registry: &'a Registry, name: &str) -> Result<&'a AnyChecker, Error> {
        let all = registry.extras.iter().filter_map(|extra| extra.downcast_ref::<AnyChecker>());
        all.clone().find(|checker| checker.name == name).ok_or_else(|| {
            Error::unknown_name("checker", name, &Vec::from_iter(all.map(|checker| checker.name)))
        })
    }
}

/// A user's checker, with one of ours beside it to find the links that the engine scores.
#[derive(Clone)]
pub(super) struct WithLinks<C>(C, BitboardChecker);

impl<C: Checker> Checker for WithLinks<C> {
    const NAME: &'static str = C::NAME;

    fn new(position: &Position) -> Self {
        WithLinks(C::new(position), BitboardChecker::new(position))
    }

    fn is_legal(&self, mv: Move) -> bool {
        self.0.is_legal(mv)
    }

    fn make(&mut self, mv: Move) {
        self.0.make(mv);
        self.1.make(mv);
    }

    fn undo(&mut self, mv: Move) {
        self.0.undo(mv);
        self.1.undo(mv);
    }

    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.0.for_each_move(visit);
    }

    fn network(&self, color: Color) -> Option<Path> {
        self.0.network(color)
    }
}

impl<C: Checker> EngineChecker for WithLinks<C> {
    fn links(&self, color: Color) -> Links {
        self.1.links(color)
    }

    fn has_network(&self, color: Color, _: &Links) -> bool {
        self.network(color).is_some()
    }
}
