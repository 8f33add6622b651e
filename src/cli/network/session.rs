//! The dialogue of `queenside network play`: prompts, replies and the board.

use std::io::{self, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use super::board::{LEGEND, Picture};
use crate::cli::output;
use crate::network::engine::Player;
use crate::network::game::Game;
use crate::network::lines::LineReader;
use crate::network::status::Ending;
use crate::network::{BitboardChecker, Checker, Color, Move, ParseMoveError, Position, Square};
use crate::{Error, Interrupt, sys};

const HELP: &str = "\
Link your two goals by six or more chips, each in line with the next, turning at every chip. \
You may not make a group of three chips that touch, even diagonally.
Type 34 to add a chip or, once all ten are out, 34-52 to step one. Or type:
  moves  list the legal moves
  hint   ask the computer
  undo   take back your last move
  board  draw the board
  help   show this
  quit   leave, and show the position";

/// How often a wait for input checks whether Ctrl-C was pressed.
const SIGNAL_POLL: Duration = Duration::from_millis(50);
/// The width at which text is wrapped if standard output is not a terminal.
const DEFAULT_WIDTH: usize = 80;

/// Prints `text` wrapped at spaces to the terminal's width. A step like `34-52` stays whole.
fn print_wrapped(text: &str) -> Result<(), Error> {
    let terminal = terminal_size::terminal_size_of(io::stdout());
    let width = terminal.map_or(DEFAULT_WIDTH, |(width, _)| width.0.into());
    let options =
        textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    output::line(textwrap::fill(text, options))
}

/// The lines that the person types, trimmed and in lower case.
///
/// Ctrl-C cannot interrupt a read, so it is done by a thread that the game can leave behind.
fn read_in_background() -> io::Result<Receiver<io::Result<String>>> {
    let (sender, receiver) = mpsc::sync_channel(0);
    std::thread::Builder::new().spawn(move || {
        let mut lines = LineReader::new(io::stdin().lock());
        while let Some(line) = lines.read_line().transpose() {
            if sender.send(line.map(|line| line.trim().to_lowercase())).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// A game between the person at the terminal and the computer.
pub(super) struct Session {
    game: Game,
    /// The side that the person plays.
    person: Color,
    computer: Player,
    keyboard: Receiver<io::Result<String>>,
    /// Raised by Ctrl-C.
    interrupt: Interrupt,
}

impl Session {
    /// Starts to read standard input.
    pub(super) fn new(
        start: Position,
        person: Color,
        computer: Player,
        interrupt: Interrupt,
    ) -> Result<Self, Error> {
        let keyboard =
            read_in_background().map_err(Error::io("cannot start a thread to read moves"))?;
        Ok(Session { game: Game::new(start), person, computer, keyboard, interrupt })
    }

    /// Plays the game. However that ends, prints the position, so that the person can go on later.
    pub(super) fn run(mut self) -> Result<(), Error> {
        let played = self.play();
        let position = self.game.position();
        output::line(format_args!("Position: {position}"))?;
        if self.game.ending().is_none() {
            let side = self.person.to_string().to_lowercase();
            let position = sys::quote_command([position.to_string()]);
            output::line(format_args!("To go on: queenside network play {position} --as {side}"))?;
        }
        played
    }

    /// Returns when the game is over or the person leaves.
    fn play(&mut self) -> Result<(), Error> {
        print_wrapped(&format!("You are {}.\n{LEGEND}\n{HELP}", self.person))?;
        loop {
            if let Some(ending) = self.game.ending() {
                return self.announce(ending);
            }
            if self.game.position().mover() != self.person {
                let mv = self.best_move()?;
                output::line(format_args!("{} plays {mv}.", self.person.opponent()))?;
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
                "help" | "?" => print_wrapped(&format!("{LEGEND}\n{HELP}"))?,
                "board" => self.draw(&[])?,
                "moves" => self.list_moves()?,
                "hint" => output::line(format_args!("Hint: {}", self.best_move()?))?,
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

    /// The move that `text` names, or what to tell the person if it is not a legal one.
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
                Ok(line) => break line.map(Some).map_err(Error::io("standard input")),
                Err(RecvTimeoutError::Disconnected) => break Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
            }
        };
        // A terminal has echoed what was typed and ended the line. Otherwise that is done here.
        match &line {
            Ok(Some(_)) if io::stdin().is_terminal() && out.is_terminal() => {}
            Ok(Some(text)) => output::line(text.escape_debug())?,
            _ => output::line("")?,
        }
        line
    }

    /// The computer's choice for the side to move. A search that Ctrl-C cut short does not count.
    fn best_move(&self) -> Result<Move, Error> {
        let mv = self.computer.choose_move(&self.game)?;
        if self.interrupt.is_raised() { Err(Error::Interrupted) } else { Ok(mv) }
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
        print_wrapped(&names.join(" "))
    }

    /// Prints the board, with the last move and the chips of `network` marked.
    fn draw(&self, network: &[Square]) -> Result<(), Error> {
        let picture = Picture {
            position: self.game.position(),
            last_move: self.game.history().last().map(|&(_, mv)| mv),
            networks: network.iter().copied().collect(),
        };
        output::line(format_args!("\n{}\n", picture.draw()))
    }

    /// Prints the final board and the result.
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
