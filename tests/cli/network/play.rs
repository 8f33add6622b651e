//! `network play`, from a pipe.

use std::io::Write;
use std::process::Stdio;

use queenside::network::Color::{Black, White};
use queenside::network::Position;

use super::positions::{NO_MOVES, white_wins_in_one};
use crate::driver::{Folder, Run, feed};

/// The position that `play` prints when a game is left.
fn final_position(out: &str) -> Position {
    out.lines().find_map(|line| line.strip_prefix("Position: ")).unwrap().parse().unwrap()
}

#[test]
fn the_end_of_input_leaves_a_position_to_go_on_from() {
    let run = feed("network play", "3, 4\n");
    let position = final_position(&run.output());
    assert_eq!((position.chips(White).len(), position.chips(Black).len()), (1, 1));
    // The last move is marked, and a pipe gets no color codes.
    assert!(run.out.contains("[B]") && !run.out.contains('\x1b'));
    let quote = if cfg!(windows) { '"' } else { '\'' };
    assert!(run.out.ends_with(&format!("network play {quote}{position}{quote} --as white\n")));
    assert_eq!(final_position(&feed(&format!("network play '{position}'"), "").out), position);
}

#[test]
fn mistakes_are_explained_and_change_nothing() {
    let run = feed("network play", b"00\n30\n34-52\n99\nwhat\n\xff\n\nundo\nQuit\n34\n");
    run.shows("corner").shows("other side's goal").shows("may not step").shows("off the board");
    run.shows("Not understood").shows("no move to take back");
    assert_eq!(final_position(&run.output()), Position::START);
}

#[test]
fn undo_takes_back_a_whole_turn_but_not_the_computers_opening() {
    let opening = final_position(&feed("network play --as black --level easy", "").out);
    assert_eq!((opening.mover(), opening.chips(White).len()), (Black, 1));
    let run = feed("network play --as black --level easy", "30\nundo\nundo\n");
    run.shows("Took back 30");
    assert_eq!(final_position(&run.out), opening);
}

#[test]
fn moves_and_hint_lead_to_a_win_whose_path_is_shown() {
    let run = feed(&format!("network play '{}'", white_wins_in_one()), "moves\nhint\n73\n");
    run.shows("\n01 03 04 ").shows("Hint: 7");
    assert_eq!(run.out.matches("(W)").count(), 6);
    run.shows("White's network: 02 22 24 44 43 73\nWhite wins.");
    assert!(!run.out.contains("To go on"));
}

#[test]
fn a_game_that_is_over_asks_for_nothing() {
    feed(&format!("network play '{NO_MOVES}'"), "").shows("Draw: White has no legal move.");
}

#[test]
fn a_first_answer_shorter_than_a_byte_order_mark_is_read_at_once() {
    let folder = Folder::new();
    let mut child = folder.command("network play").stdin(Stdio::piped()).spawn().unwrap();
    // The input stays open until the game has ended.
    let mut keyboard = child.stdin.take().unwrap();
    keyboard.write_all(b"q\n").unwrap();
    Run::wait_for(child).exits(0).shows("To go on");
}

#[test]
fn the_help_wraps_at_words_and_gives_the_rule_against_groups() {
    let out = feed("network play", "").output();
    let (help, _board) = out.split_once("\n\n").unwrap();
    assert!(help.lines().all(|line| line.len() <= 80), "{help}");
    let unwrapped = help.replace('\n', " ");
    assert!(unwrapped.contains("turning at every chip. You may not make a group of three chips"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_at_the_prompt_prints_the_position() {
    use std::io::{BufRead, BufReader, Read};

    use crate::driver::signal;

    let folder = Folder::new();
    let mut child = folder.command("network play").stdin(Stdio::piped()).spawn().unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    // Wait for the prompt.
    out.skip_until(b'>').unwrap();
    signal(child.id(), "INT");
    let mut rest = String::new();
    out.read_to_string(&mut rest).unwrap();
    assert_eq!(final_position(&rest), Position::START);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
