//! The subcommands of `network`.

mod game;
mod moves;
mod play;
pub mod positions;
mod streams;
