//! Network, Sid Sackson's game for two.
//!
//! Each side tries to join its two goals, on opposite edges of an 8 by 8 board, by a *network*: a
//! chain of six or more of its chips. `docs/network.md` has the rules.
//!
//! A [`Position`] is always valid, and explains why a [`Move`] is illegal. A [`Checker`] is a board
//! built for speed; the benchmarks compare [`ArrayChecker`] with [`BitboardChecker`].
//!
//! ```
//! use queenside::network::{BitboardChecker, Checker, IllegalMove, Position};
//!
//! let mut position = Position::START;
//! position.make("34".parse()?)?;
//! assert_eq!(position.check("70".parse()?), Err(IllegalMove::Corner));
//! assert_eq!(BitboardChecker::new(&position).moves().len(), 47);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any_checker;
mod checker;
mod color;
mod dispatch;
pub(crate) mod engine;
pub(crate) mod game;
#[cfg(feature = "cli")]
pub(crate) mod lines;
pub(crate) mod matches;
mod moves;
mod notation;
mod path;
pub(crate) mod perft;
mod position;
mod rules;
mod seeded;
mod square;
mod square_set;
pub(crate) mod status;
pub(crate) mod workloads;

pub(crate) use any_checker::AnyChecker;
pub(crate) use checker::EngineChecker;
pub use checker::{ArrayChecker, BitboardChecker, Checker};
pub use color::Color;
pub use moves::Move;
pub use notation::ParseMoveError;
pub use path::Path;
pub use position::{Position, PositionError};
pub use rules::IllegalMove;
pub use square::Square;
pub use square_set::SquareSet;
pub use workloads::add_checker;

/// How many chips each side has, and so the most that a network can have.
const CHIPS: u32 = 10;

/// The fewest chips that make a network.
const SHORTEST_NETWORK: usize = 6;
