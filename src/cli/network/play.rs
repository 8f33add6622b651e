//! `queenside network play`.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use clap::ValueEnum;

use super::board::{LEGEND, Picture};
use super::input::Lines;
use super::thinking::{Engine, EngineOptions, Limits};
use crate::cli::{Outcome, catch_signals, output};
use crate::network::game::{Ending, Game};
use crate::network::{BitboardChecker, Checker, Color, Move, ParseMoveError, Position, Square};
use crate::{Error, Interrupt};

const HELP: &str = "\
Link your two goals by six or more chips, each in line with the next, turning at every chip.
Type 34 to add a chip or, once all ten are out, 34-52 to step one. Or type:
  moves  list the legal moves      undo   take back your last move      board  draw the board
  hint   ask the computer          quit   leave, and show the position  help   show this";

/// How often a wait for input looks up to see whether Ctrl-C was pressed.
const SIGNAL_POLL: Duration = Duration::from_millis(50);
const MOVES_PER_LINE: usize = 14;

#[derive(clap::Args)]
#[command(
    after_help = "--depth and --timeout bound each of the computer's moves, in place of --level."
)]
pub(super) struct Args {
    /// 'start', or 8 rows joined by '/', a space, and w or b
    #[arg(default_value = "start")]
    position: Position,
    /// Your side [default: the side to move]
    #[arg(long = "as", value_name = "SIDE", ignore_case = true)]
    side: Option<Side>,
    /// The computer's strength
    #[arg(long, default_value = "medium", conflicts_with_all = ["depth", "timeout"])]
    level: Level,
    #[command(flatten)]
    engine: EngineOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
}

#[derive(Clone, Copy, ValueEnum)]
enum Level {
    /// Looks one move ahead, and so never blocks on purpose
    Easy,
    /// Looks three moves ahead
    Medium,
    /// Thinks for two seconds
    Hard,
}

pub(super) fn run(args: &Args) -> Result<Outcome, Error> {
    let limits = match args.level {
        Level::Easy => Limits::depth(1),
        Level::Medium => Limits::depth(3),
        Level::Hard => Limits::millis(2000),
    };
    let interrupt = catch_signals();
    let mut session = Session {
        game: Game::new(args.position),
        person: match args.side {
            Some(Side::White) => Color::White,
            Some(Side::Black) => Color::Black,
            None => args.position.mover(),
        },
        engine: args.engine.engine(limits, interrupt.clone())?,
        keyboard: read_in_background(),
        interrupt,
    };
    let played = session.play();
    let position = session.game.position();
    output::line(format_args!("Position: {position}"))?;
    if session.game.ending().is_none() {
        let side = session.person.to_string().to_lowercase();
        output::line(format_args!("To go on: queenside network play '{position}' --as {side}"))?;
    }
    played.map(|()| Outcome::Yes)
}

/// A read cannot be interrupted, so it gets a thread that the game need not wait for.
fn read_in_background() -> Receiver<Result<String, Error>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::spawn(move || {
        let mut lines = Lines::new();
        while let Some(line) = lines.read().transpose() {
            if sender.send(line.map(|line| line.trim().to_lowercase())).is_err() {
                break;
            }
        }
    });
    receiver
}

struct Session {
    game: Game,
    person: Color,
    engine: Engine,
    keyboard: Receiver<Result<String, Error>>,
    interrupt: Interrupt,
}

impl Session {
    /// Returns when the game is over or the person leaves.
    fn play(&mut self) -> Result<(), Error> {
        output::line(format_args!("You are {}.\n{LEGEND}\n{HELP}", self.person))?;
        loop {
            if let Some(ending) = self.game.ending() {
                return self.announce(ending);
            }
            if self.game.position().mover() != self.person {
                let (mv, computer) = (self.think()?, self.person.opponent());
                output::line(format_args!("{computer} plays {mv}."))?;
                self.game.play(mv);
            } else if !self.take_turn()? {
                return Ok(());
            }
        }
    }

    /// Answers the person until the position changes. False if they leave instead.
    fn take_turn(&mut self) -> Result<bool, Error> {
        self.draw(&[])?;
        while let Some(line) = self.ask()? {
            match line.as_str() {
                "" => {}
                "quit" | "q" | "exit" => break,
                "help" | "?" => output::line(format_args!("{LEGEND}\n{HELP}"))?,
                "board" => self.draw(&[])?,
                "moves" => self.list_moves()?,
                "hint" => output::line(format_args!("Hint: {}", self.think()?))?,
                "undo" if self.undo()? => return Ok(true),
                "undo" => output::line("You have no move to take back.")?,
                text => match self.legal_move(text) {
                    Ok(mv) => {
                        self.game.play(mv);
                        return Ok(true);
                    }
                    Err(complaint) => output::line(complaint)?,
                },
            }
        }
        Ok(false)
    }

    fn legal_move(&self, text: &str) -> Result<Move, String> {
        let mv = text.parse().map_err(|cause| match cause {
            ParseMoveError::Malformed => format!("Not understood: {cause}. Or type 'help'."),
            ParseMoveError::OffBoard(..) => format!("illegal: {cause}"),
        })?;
        self.game.position().check(mv).map(|()| mv).map_err(|rule| format!("illegal: {rule}"))
    }

    /// Prompts for a line. `None` at the end of input.
    fn ask(&self) -> Result<Option<String>, Error> {
        let position = self.game.position();
        let task = match position.chips(self.person).len() {
            _ if position.must_step() => "step a chip".into(),
            placed => format!("add chip {} of 10", placed + 1),
        };
        let mut out = io::stdout();
        let prompted = write!(out, "{}, {task}> ", self.person).and_then(|()| out.flush());
        prompted.map_err(Error::io("standard output"))?;
        let line = loop {
            match self.keyboard.recv_timeout(SIGNAL_POLL) {
                _ if self.interrupt.is_raised() => break Err(Error::Interrupted),
                Ok(line) => break line.map(Some),
                Err(RecvTimeoutError::Disconnected) => break Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        // Only a terminal shows what was typed and ends the prompt's line.
        match &line {
            Ok(Some(_)) if io::stdin().is_terminal() && out.is_terminal() => {}
            Ok(Some(text)) => output::line(text.escape_debug())?,
            _ => output::line("")?,
        }
        line
    }

    fn think(&self) -> Result<Move, Error> {
        let analysis = self.engine.analyze(&self.game)?;
        if self.interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(analysis.best()) }
    }

    /// Takes back the computer's reply and the person's move, if there are both.
    fn undo(&mut self) -> Result<bool, Error> {
        let &[.., (_, mv), (_, reply)] = self.game.history() else { return Ok(false) };
        self.game.undo();
        self.game.undo();
        output::line(format_args!("Took back {mv} and the reply {reply}."))?;
        Ok(true)
    }

    fn list_moves(&self) -> Result<(), Error> {
        let moves = BitboardChecker::new(self.game.position()).moves();
        let names: Vec<_> = moves.iter().map(Move::to_string).collect();
        names.chunks(MOVES_PER_LINE).try_for_each(|names| output::line(names.join(" ")))
    }

    fn draw(&self, network: &[Square]) -> Result<(), Error> {
        let picture = Picture {
            position: self.game.position(),
            last_move: self.game.history().last().map(|&(_, mv)| mv),
            networks: network.iter().copied().collect(),
        };
        output::line(format_args!("\n{}\n", picture.draw()))
    }

    fn announce(&self, ending: Ending) -> Result<(), Error> {
        let Some((winner, path)) = ending.win() else {
            self.draw(&[])?;
            return output::line(format_args!("{ending}."));
        };
        self.draw(&path)?;
        let remark = if winner == self.person { " Well played!" } else { "" };
        output::line(format_args!("{winner}'s network: {path}\n{ending}.{remark}"))
    }
}
