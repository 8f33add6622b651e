//! `queenside network`: a file per subcommand.
//!
//! They share `options` (flags), `positions` (one position or a stream) and `board` (the picture).
//! `session` is the dialogue of `play`.

mod best;
mod board;
mod check;
mod matches;
mod moves;
mod options;
mod perft;
mod play;
mod positions;
mod session;
mod status;

use clap::Subcommand;

use super::{Globals, Outcome};
use crate::Error;

#[derive(clap::Args)]
#[command(after_help = "\
A POSITION is 'start', or one argument of 8 rows from the top, joined by '/', and the side to move:
  '......../......../......../......../...W..../......../......../........ b'
Square xy is column x from the left and row y from the top, 0 to 7. An add is 34, a step 34-52.")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say whether a move is legal, and if not, why
    Check(check::Args),
    /// List the legal moves
    Moves(moves::Args),
    /// Count the move sequences of a given length
    Perft(perft::Args),
    /// Draw the board, and say whose turn or win it is
    Status(status::Args),
    /// Find the best move
    Best(best::Args),
    /// Play against the computer
    Play(play::Args),
    /// Let the computer play seeded games against a weaker player
    Match(matches::Args),
}

pub(super) fn run(args: &Args, globals: &Globals) -> Result<Outcome, Error> {
    match &args.command {
        Command::Check(args) => check::run(args, globals),
        Command::Moves(args) => moves::run(args, globals),
        Command::Perft(args) => perft::run(args, globals),
        Command::Status(args) => status::run(args, globals),
        Command::Best(args) => best::run(args, globals),
        Command::Play(args) => play::run(args, globals),
        Command::Match(args) => matches::run(args, globals),
    }
}
