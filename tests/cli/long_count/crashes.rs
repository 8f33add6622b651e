//! Processes that are killed, interrupted, or out of disk space.

use std::time::Duration;

use oorandom::Rand32;

use super::support::{Q15, Q17};
use crate::driver::{Folder, Run, signal, wait_until};

#[test]
fn kills_at_random_moments_lose_no_record() {
    /// So many kills come at once, to hit the start-up. The others wait for a new record first.
    const EARLY_KILLS: u32 = 5;

    let folder = Folder::new();
    let mut random = Rand32::new(5);
    let mut kills = 0;
    loop {
        let before = folder.records("j");
        let mut child = folder.start("count 17 --journal j --threads 2 --simd portable");
        if kills >= EARLY_KILLS {
            wait_until(|| folder.records("j") != before || child.try_wait().unwrap().is_some());
        }
        // The longest delay doubles with each kill, from 0.5 ms to 32 ms.
        let microseconds = random.rand_range(0..500 << kills.min(6));
        std::thread::sleep(Duration::from_micros(microseconds.into()));
        child.kill().unwrap();
        let run = Run::wait_for(child);
        let after = folder.records("j");
        assert!(before.iter().all(|record| after.contains(record)));
        assert!(
            after.windows(2).all(|pair| pair[0].piece != pair[1].piece),
            "a piece was repeated"
        );
        // An exit code means that the count finished before the kill.
        if run.code.is_some() {
            run.prints(Q17);
            break;
        }
        kills += 1;
    }
    assert!(kills > 0);
    folder.run("journal merge j").prints(Q17).never_says("warning");
}

#[test]
fn signals_stop_the_count_and_say_how_to_resume() {
    let folder = Folder::new();
    for name in ["INT", "TERM"] {
        let child = folder.start(&format!("count 26 --journal {name} --timeout 10min"));
        wait_until(|| folder.path(name).exists());
        signal(child.id(), name);
        Run::wait_for(child)
            .fails(130)
            .says("to resume")
            .says(&format!("count 26 --journal {name}"));
        assert_eq!(folder.run(&format!("journal status {name} --json")).json()["complete"], false);
    }
}

#[test]
fn a_full_disk_stops_the_run_with_the_file_still_good() {
    let folder = Folder::new();
    // A limit on file size fails a write halfway, as a full disk does.
    let run = folder.run_with_file_limit(512, "count 15 --journal j");
    run.fails(2).says("j: File too large").says("to resume");
    assert!(!folder.records("j").is_empty());
    folder.run("count 15 --journal j").prints(Q15).never_says("warning");
}

#[test]
fn a_count_stops_if_its_journal_is_replaced_or_removed() {
    for change in ["sed 3d j > edited && mv edited j", "rm j", ": > j"] {
        let folder = Folder::new();
        let count = folder.start("count 22 --journal j --threads 1");
        crate::driver::wait_until(|| !folder.records("j").is_empty());
        assert!(folder.program("sh").args(["-c", change]).status().unwrap().success());
        crate::driver::Run::wait_for(count).fails(2).says("replaced, shortened or removed");
    }
}
