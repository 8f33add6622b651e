//! A benchmark that is stopped and continued, as by Ctrl-Z and `fg`.

use crate::driver::Folder;

/// Benchmarks a program that, in its first run, suspends the benchmark for a moment
/// and then does `afterwards`. Returns the status and the answer of each sample.
fn samples_after_pause(afterwards: &str) -> Vec<String> {
    let folder = Folder::new();
    let script = format!(
        "if mkdir paused; then
             kill -STOP $PPID; sleep 0.1; kill -CONT $PPID; {afterwards}
         fi
         echo 92"
    );
    folder.write("pause.sh", script);
    let limits = "--timeout 3s --budget 1ms --max-samples 1";
    let bench = format!("bench -n 8 --solver p --command 'p=sh pause.sh' {limits} --out out");
    folder.run(&bench).exits(0).says("the benchmark was suspended, so p on 8 runs again");
    folder.samples("out").iter().map(|it| format!("{} {}", it["status"], it["answer"])).collect()
}

#[test]
fn a_run_that_timed_out_after_a_pause_is_taken_again() {
    assert_eq!(samples_after_pause("sleep 600"), ["ok 92"]);
}

#[test]
fn so_is_a_run_whose_time_only_includes_a_pause() {
    assert_eq!(samples_after_pause("sleep 0.1"), ["ok 92"]);
}
