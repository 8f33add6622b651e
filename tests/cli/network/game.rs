//! `network status`, `best` and `match`.

use queenside::network::Color::{Black, White};
use serde_json::{Value, json};

use super::positions::{NO_MOVES, WHITE_NETWORK, white_wins_in_one};
use crate::driver::{feed, run};
use crate::support::position;

#[test]
fn status_draws_the_board_and_marks_the_network() {
    let won = position(WHITE_NETWORK, "10 30", Black);
    let run = run(&format!("network status '{won}'"));
    let expected = r"y\x 0  1  2  3  4  5  6  7
 0     B  -  B  -  -  -
 1  |  .  .  .  .  .  .  |
 2 (W) . (W) .  .  .  .  |
 3  |  .  .  . (W) .  . (W)
 4  |  . (W) . (W) .  .  |
 5  |  .  .  .  .  .  .  |
 6  |  .  .  .  .  .  .  |
 7     -  -  -  -  -  -
";
    assert!(run.out.starts_with(expected), "{}", run.out);
    assert!(run.out.ends_with("White's network: 02 22 24 44 43 73\nWhite wins\n"));
}

#[test]
fn status_names_every_ending() {
    // Positions in which both sides, or only White, have a network.
    let both = |mover| position(WHITE_NETWORK, "10 11 61 65 15 17", mover).to_string();
    let white = |mover| position(WHITE_NETWORK, "", mover).to_string();
    for (position, winner, ending) in [
        ("start".into(), json!(null), json!(null)),
        (NO_MOVES.into(), json!(null), json!("no_move")),
        (white(Black), json!("white"), json!("completed")),
        (white(White), json!("white"), json!("uncovered")),
        (both(White), json!("white"), json!("both")),
        (both(Black), json!("black"), json!("both")),
    ] {
        for solver in ["array", "bitboard"] {
            let status =
                run(&format!("network status '{position}' --solver {solver} --json")).json();
            assert_eq!((&status["winner"], &status["ending"]), (&winner, &ending), "{position}");
        }
    }
    let status = run(&format!("network status '{}' --json", white(Black))).json();
    assert_eq!(status["white_network"], json!(["02", "22", "24", "44", "43", "73"]));
    assert_eq!(status["black_network"], json!(null));
}

#[test]
fn a_status_stream_answers_each_line_with_a_line() {
    let input = format!("start\nnonsense\n{}\n", position(WHITE_NETWORK, "", Black));
    let run = feed("network status -", &input);
    assert_eq!(run.out, format!("-\t-\tWhite to move\nerror\n{WHITE_NETWORK}\t-\tWhite wins\n"));
    run.exits(2).says("line 2:");
    let run = feed("network status - --json", input);
    let is_object = |line| serde_json::from_str::<Value>(line).unwrap().is_object();
    assert_eq!(run.out.lines().map(is_object).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn best_prints_the_move_alone() {
    let win = run(&format!("network best '{}' --depth 5", white_wins_in_one()));
    assert!(["73\n", "76\n"].contains(&win.out.as_str()), "{}", win.out);
    win.says("score win in 1, line 7");
    let best = run("network best start --depth 3 --json").json();
    assert_eq!((&best["depth"], &best["move"]), (&json!(3), &best["line"][0]));
}

#[test]
fn best_has_a_move_when_time_runs_out_but_not_when_the_game_is_over() {
    let hurried = run("network best start --depth 40 --timeout 30ms");
    assert_eq!(hurried.output().len(), "34\n".len());
    let over = run(&format!("network best '{NO_MOVES}'"));
    assert_eq!(over.exits(1).says("White has no legal move").out, "-\n");
    run("network best start --depth 0").exits(2);
}

#[test]
fn a_match_alternates_colors_and_can_be_played_in_parts() {
    let play = |flags| run(&format!("network match random --depth 3 --threads 1 {flags}")).out;
    let whole = play("--seed 1 --games 2");
    let lines: Vec<_> = whole.lines().collect();
    assert!(lines[0].starts_with("seed 1: won as White"), "{whole}");
    assert!(lines[1].starts_with("seed 2: won as Black"), "{whole}");
    assert_eq!(lines[2], "won 2, drew 0, lost 0");
    assert!(play("--seed 2 --games 1").starts_with(lines[1]));
}
