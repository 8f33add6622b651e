//! `replay`.

use crate::driver::run;

#[test]
fn replay_simulates_workers_from_one_threads_tasks() {
    let json = run("replay 11 --solver bitboard --cutoff 1 --workers 1,64 --json").exits(0).json();
    // The empty board, and a queen in each column of the first row.
    assert_eq!(json["tasks"], 1 + 11);
    let speedup = |row: usize| json["simulated"][row]["speedup"].as_f64().unwrap();
    assert!(speedup(0) <= 1.0 + 1e-6, "{json}");
    // Twelve tasks keep at most twelve workers busy.
    assert!((speedup(0)..=12.0).contains(&speedup(1)), "{json}");
}
