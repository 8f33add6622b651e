//! `network status`, `best` and `match`.

use queenside::network::Color::{Black, White};
use serde_json::{Value, json};

use crate::support::{NO_MOVES, feed, position, run, white_threatens};

const WHITE_NETWORK: &str = "02 22 24 44 43 73";

fn json_of(args: &[&str]) -> Value {
    serde_json::from_str(&run(&[args, &["--json"]].concat()).out).unwrap()
}

#[test]
fn status_draws_the_board_and_marks_the_network() {
    let ran = run(&["status", &position(WHITE_NETWORK, "10 30", Black).to_string()]);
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
    assert!(ran.out.starts_with(expected), "{}", ran.out);
    assert!(ran.out.ends_with("White's network: 02 22 24 44 43 73\nWhite wins\n"));
}

#[test]
fn status_names_every_ending() {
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
            let status = json_of(&["status", &position, "--solver", solver]);
            assert_eq!((&status["winner"], &status["ending"]), (&winner, &ending), "{position}");
        }
    }
    let status = json_of(&["status", &white(Black)]);
    assert_eq!(status["white_network"], json!(["02", "22", "24", "44", "43", "73"]));
    assert_eq!(status["black_network"], json!(null));
}

#[test]
fn a_status_stream_has_a_line_for_each_line() {
    let input = format!("start\nnonsense\n{}\n", position(WHITE_NETWORK, "", Black));
    let ran = feed(&["status", "-"], input.clone());
    assert_eq!(ran.out, format!("-\t-\tWhite to move\nerror\n{WHITE_NETWORK}\t-\tWhite wins\n"));
    assert!(ran.code == 2 && ran.err.contains("line 2:"));
    let ran = feed(&["status", "-", "--json"], input);
    let parse = |line| serde_json::from_str::<Value>(line).unwrap().is_object();
    assert_eq!(ran.out.lines().map(parse).collect::<Vec<_>>(), [true, false, true]);
}

#[test]
fn best_prints_the_move_alone() {
    let ran = run(&["best", &white_threatens(White), "--depth", "5"]);
    assert!(["73\n", "76\n"].contains(&ran.out.as_str()), "{}", ran.out);
    assert!(ran.err.contains("score win in 1, line 7"), "{}", ran.err);
    let best = json_of(&["best", "start", "--depth", "3"]);
    assert_eq!((&best["depth"], &best["move"]), (&json!(3), &best["line"][0]));
}

#[test]
fn best_has_a_move_when_time_runs_out_but_not_when_the_game_is_over() {
    let ran = run(&["best", "start", "--depth", "40", "--timeout", "30ms"]);
    assert_eq!((ran.code, ran.out.len()), (0, 3));
    let ran = run(&["best", NO_MOVES]);
    assert_eq!((ran.code, ran.out.as_str()), (1, "-\n"));
    assert!(ran.err.contains("White has no legal move"));
    assert_eq!(run(&["best", "start", "--depth", "0"]).code, 2);
}

#[test]
fn a_match_alternates_colors_and_can_be_played_in_parts() {
    let play = |seed, games| {
        run(&[
            "match",
            "random",
            "--depth",
            "3",
            "--threads",
            "1",
            "--seed",
            seed,
            "--games",
            games,
        ])
        .out
    };
    let whole = play("1", "2");
    let lines: Vec<_> = whole.lines().collect();
    assert!(
        lines[0].starts_with("seed 1: won as White")
            && lines[1].starts_with("seed 2: won as Black")
    );
    assert_eq!(lines[2], "won 2, drew 0, lost 0");
    assert!(play("2", "1").starts_with(lines[1]));
}
