//! `network check`, `moves` and `perft`.

use queenside::Simd;
use serde_json::json;

use super::positions::NO_MOVES;
use crate::driver::run;
use crate::support::tsv_rows;

#[test]
fn check_answers_with_its_exit_code() {
    assert_eq!(run("network check start 34").output(), "legal\n");
    let illegal = run("network check start 70 --solver array");
    assert_eq!(illegal.exits(1).out, "illegal: a chip may not go on a corner\n");
}

#[test]
fn bad_arguments_name_their_fault() {
    let chip_on_corner = NO_MOVES.replacen('.', "W", 1);
    for (arguments, fault) in [
        ("check start 48", "square 48 is off the board"),
        ("check strat 34", "found 1 row"),
        (&format!("moves '{chip_on_corner}'"), "the chip on 00 is on a corner"),
        ("perft -1", "from 0 to 20"),
        ("perft 21", "from 0 to 20"),
        ("perft 0 --divide", "at least 1"),
        ("perft 2 --solver bitbord", "did you mean 'bitboard'"),
    ] {
        run(&format!("network {arguments}")).fails(2).says(fault);
    }
}

#[test]
fn moves_come_on_one_line() {
    let moves = run("network moves start").out;
    assert!(moves.starts_with("01 02 03 04 05 06 11 ") && moves.ends_with(" 75 76\n"));
    assert_eq!(run("network moves start --solver array").out, moves);
    let listed: Vec<String> = serde_json::from_str(&run("network moves start --json").out).unwrap();
    assert_eq!(listed.join(" "), moves.trim());
    assert_eq!(run(&format!("network moves '{NO_MOVES}'")).out, "-\n");
    assert_eq!(run(&format!("network moves '{NO_MOVES}' --json")).out, "[]\n");
}

#[test]
fn perft_is_the_same_on_every_scheduler_cutoff_and_back_end() {
    for scheduler in ["serial", "static", "rayon", "steal"] {
        for cutoff in ["0", "2", "9"] {
            let flags = format!("--scheduler {scheduler} --cutoff {cutoff} --threads 3");
            assert_eq!(run(&format!("network perft 4 {flags}")).out, "4773960\n");
        }
    }
    for simd in Simd::available() {
        assert_eq!(run(&format!("network perft 4 --simd {simd}")).out, "4773960\n");
    }
    assert_eq!(run("network perft 0").out, "1\n");
    assert_eq!(run(&format!("network perft 9 '{NO_MOVES}'")).out, "0\n");
}

#[test]
fn divide_has_a_line_for_each_first_move() {
    let text = run("network perft 2 --divide").out;
    assert_eq!(text.lines().count(), 48);
    assert!(text.starts_with("01 48\n") && text.contains("\n34 47\n"));
    let value = run("network perft 2 --divide --json").json();
    assert_eq!((&value["total"], &value["moves"]["34"]), (&json!("2268"), &json!("47")));
}

#[test]
fn perft_runs_out_of_time() {
    for extra in ["--quiet", "--divide"] {
        run(&format!("network perft 20 --timeout 50ms {extra}")).fails(3);
    }
}

#[test]
fn perft_agrees_with_the_reference_table() {
    let rows = tsv_rows("tests/data/network/perft.tsv");
    assert_eq!(rows.len(), 29);
    for row in rows {
        let (position, depth, total) = (&row[0], &row[1], &row[2]);
        for solver in ["array", "bitboard"] {
            run(&format!("network perft {depth} '{position}' --solver {solver}")).prints(total);
        }
    }
}

#[test]
fn moves_read_as_cs61b_prints_them() {
    let check = |mv| crate::driver::run(&format!("network check start '{mv}' --json")).json();
    assert_eq!(check("[add to 25]"), check("25"));
    assert_eq!(check("[step from 01 to 64]"), check("01-64"));
}
