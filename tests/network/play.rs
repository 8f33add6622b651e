//! `network play`, from a pipe.

use queenside::network::Color::{Black, White};
use queenside::network::Position;

use crate::support::{NO_MOVES, feed, white_threatens};

fn final_position(out: &str) -> Position {
    out.lines().find_map(|line| line.strip_prefix("Position: ")).unwrap().parse().unwrap()
}

#[test]
fn the_end_of_input_leaves_a_position_to_go_on_from() {
    let ran = feed(&["play"], "3, 4\n");
    let position = final_position(&ran.out);
    assert_eq!((ran.code, position.chips(White).len(), position.chips(Black).len()), (0, 1, 1));
    assert!(ran.out.contains("[B]") && !ran.out.contains('\x1b'));
    assert!(ran.out.ends_with(&format!("queenside network play '{position}' --as white\n")));
    assert_eq!(final_position(&feed(&["play", &position.to_string()], "").out), position);
}

#[test]
fn mistakes_are_explained_and_change_nothing() {
    let ran = feed(&["play"], &b"00\n30\n34-52\n99\nwhat\n\xff\n\nundo\nQuit\n34\n"[..]);
    for reply in ["corner", "other side's goal", "may not step", "off the board", "Not understood"]
    {
        assert!(ran.out.contains(reply), "{reply}: {}", ran.out);
    }
    assert!(ran.out.contains("no move to take back"));
    assert_eq!((ran.code, final_position(&ran.out)), (0, Position::START));
}

#[test]
fn undo_takes_back_a_whole_turn_but_not_the_computers_opening() {
    let opening = final_position(&feed(&["play", "--as", "black", "--level", "easy"], "").out);
    assert_eq!((opening.mover(), opening.chips(White).len()), (Black, 1));
    let ran = feed(&["play", "--as", "black", "--level", "easy"], "30\nundo\nundo\n");
    assert!(ran.out.contains("Took back 30"));
    assert_eq!(final_position(&ran.out), opening);
}

#[test]
fn moves_and_hint_lead_to_a_win_whose_path_is_shown() {
    let ran = feed(&["play", &white_threatens(White)], "moves\nhint\n73\n");
    assert!(ran.out.contains("\n01 03 04 ") && ran.out.contains("Hint: 7"), "{}", ran.out);
    assert_eq!(ran.out.matches("(W)").count(), 6);
    assert!(ran.out.contains("White's network: 02 22 24 44 43 73\nWhite wins."));
    assert!(!ran.out.contains("To go on"));
}

#[test]
fn a_game_that_is_over_asks_for_nothing() {
    assert!(feed(&["play", NO_MOVES], "").out.contains("Draw: White has no legal move."));
}

#[cfg(unix)]
#[test]
fn ctrl_c_at_the_prompt_prints_the_position() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::{Command, Stdio};

    let mut child = Command::new(env!("CARGO_BIN_EXE_queenside"))
        .args(["network", "play"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut out = BufReader::new(child.stdout.take().unwrap());
    out.skip_until(b'>').unwrap();
    // SAFETY: `kill` only reads its arguments, and the child has not been waited for.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    let mut rest = String::new();
    out.read_to_string(&mut rest).unwrap();
    assert_eq!(final_position(&rest), Position::START);
    assert_eq!(child.wait().unwrap().code(), Some(130));
}
