//! `bench --command`, which times a program beside the built-in solvers.

use std::collections::BTreeSet;

use crate::driver::{Folder, Run, STOP_SIGNALS, signal, wait_until};

/// A benchmark that takes a moment, to which each test adds its programs.
const BENCH: &str = "bench -n 8 --solver bitboard --budget 5ms --out out";

/// A line of shell that starts a child, and writes its process id to the file `child`.
const START_CHILD: &str = "sleep 600 & echo $! > child.new; mv child.new child\n";

/// The status and the note of a solver's last sample.
fn outcome(folder: &Folder, solver: &str) -> String {
    let last =
        folder.samples("out").into_iter().rfind(|sample| sample["solver"] == solver).unwrap();
    format!("{}: {}", last["status"], last["note"])
}

/// Asserts that the process which [`START_CHILD`] started is soon gone.
fn assert_child_ends(folder: &Folder) {
    let id = folder.read("child").trim().parse().unwrap();
    // SAFETY: signal 0 only asks whether the process exists.
    wait_until(|| unsafe { libc::kill(id, 0) } != 0);
}

#[test]
fn each_fault_marks_its_cell_and_the_rest_go_on() {
    let folder = Folder::new();
    folder.write("crash.sh", "echo 92; echo out of queens >&2; exit 7");
    folder.write("killed.sh", "echo 92; kill -9 $$");
    let cases = [
        ("wrong", "echo 91", "wrong: answered 91, expected 92"),
        ("negative", "echo -92", "wrong: answered -92"),
        ("silent", "true", "failed: printed no integer"),
        ("crash", "sh crash.sh", "failed: exit status: 7: out of queens"),
        ("killed", "sh killed.sh", "failed: signal: 9"),
        ("missing", "./no-such-program {n}", "failed: cannot run no-such-program"),
        ("endless", "yes 92", "failed: printed more than 16 MiB"),
        ("no-shell", "echo 1 > file; echo {n} has 92", "ok: "),
    ];
    let flags = cases.map(|(name, command, _)| format!("--command '{name}={command}'")).join(" ");
    folder.run(&format!("{BENCH} {flags}")).exits(1).shows("Process start-up: ");
    for (name, _, expected) in cases {
        assert!(outcome(&folder, name).starts_with(expected), "{}", outcome(&folder, name));
    }
    assert_eq!(outcome(&folder, "bitboard"), "ok: ");
    assert!(!folder.path("file").exists() && !folder.path("file;").exists(), "no shell ran");
}

#[test]
fn a_hang_is_ended_with_its_children() {
    let folder = Folder::new();
    folder.write("hang.sh", format!("{START_CHILD}wait"));
    folder.run(&format!("{BENCH} --timeout 1s --command 'hang=sh hang.sh'")).exits(0);
    assert_eq!(outcome(&folder, "hang"), "timeout: stopped after 1s");
    assert_child_ends(&folder);
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_group_is_ended_too() {
    let folder = Folder::new();
    folder.write("detach.sh", format!("setsid {START_CHILD}sleep 0.1; echo 92"));
    folder.run(&format!("{BENCH} --command 'detach=sh detach.sh'")).exits(0);
    assert_eq!(outcome(&folder, "detach"), "ok: ");
    assert_child_ends(&folder);
}

#[test]
fn a_signal_ends_the_program_and_saves_the_report() {
    for (name, _) in STOP_SIGNALS {
        let folder = Folder::new();
        // It answers N = 8, so that there is a sample to report, and hangs on N = 9.
        folder.write("hang.sh", format!("[ $1 = 8 ] && echo 92 && exit\n{START_CHILD}wait"));
        let bench = folder.start(&format!("{BENCH} -n 9 --command 'hang=sh hang.sh {{n}}'"));
        wait_until(|| folder.path("child").exists());
        signal(bench.id(), name);
        Run::wait_for(bench).exits(130);
        assert_child_ends(&folder);
        assert!(folder.read("out/README.md").contains("| hang |"), "{name}");
    }
}

#[test]
fn threads_are_swept_and_a_pattern_finds_the_answer() {
    let folder = Folder::new();
    let command = "--command 'mine=echo Q=92 on {threads}'";
    folder.run(&format!(r"{BENCH} --threads 1,3 {command} --pattern 'Q=(\d+)'")).exits(0);
    let samples = folder.samples("out");
    assert!(samples.iter().any(|sample| sample["solver"] == "mine" && sample["threads"] == "3"));
    assert!(samples.iter().all(|sample| sample["status"] == "ok"));
}

#[test]
fn the_c_example_joins_the_table() {
    let folder = Folder::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/queens.c");
    let mut compiler = folder.program("cc");
    compiler.args(["-O2", "-Wall", "-Werror", source, "-o", "queens"]);
    Run::wait_for(compiler.spawn().unwrap()).exits(0);
    folder.run(&format!("{BENCH} -n 0,1 --command 'c=./queens {{n}}'")).exits(0);
    assert_eq!(outcome(&folder, "c"), "ok: ");
}

#[test]
fn a_program_can_be_timed_alone_and_its_sweep_starts_at_one_thread() {
    let folder = Folder::new();
    let only_p = "--command 'p=echo {threads} 92' --solver p";
    folder.run(&format!("bench -n 8 {only_p} --threads 2,3 --budget 10ms --out run")).exits(0);
    let mut timed = BTreeSet::new();
    for sample in folder.samples("run") {
        timed.insert(format!("{} {}", sample["solver"], sample["threads"]));
    }
    assert_eq!(Vec::from_iter(timed), ["p 1", "p 2", "p 3"]);
}

/// Times only outside programs, on a size whose count has a thousands mark.
const CLASS: &str = "bench -n 12 --solver a --budget 1ms --max-samples 1 --out out";

#[test]
fn threads_and_the_size_reach_the_environment_and_standard_input() {
    let folder = Folder::new();
    folder.write("a.sh", "read n && echo $OMP_NUM_THREADS $SIZE $n >> seen && echo 14200");
    let command = "--command 'a=OMP_NUM_THREADS={threads} SIZE={n} sh a.sh' --stdin '{n}'";
    folder.run(&format!("{CLASS} --threads 1,3 {command}")).exits(0).never_says("has no {n}");
    let seen = folder.read("seen");
    assert_eq!(Vec::from_iter(BTreeSet::from_iter(seen.lines())), ["1 12 12", "3 12 12"]);

    let other_input = command.replace("'{n}'", "'{n} 1'");
    folder.run(&format!("{CLASS} {other_input} --append")).fails(2).says("another command");
}

#[test]
fn each_program_has_its_own_pattern_and_input() {
    let folder = Folder::new();
    let programs = [
        r"--command 'a=echo 14,200 ways for {n}' --pattern '([\d,]+) ways'",
        r"--command 'b=cat' --stdin 'Q({n}) = 14.200.' --pattern '= ([\d.]+)'",
        "--command 'c=cat' --pattern 'x(y)|: (.*) en' --stdin '{n}: 14\u{202f}200 en 3 ms'",
        "--command 'd=echo {n} 14200'",
    ];
    folder.run(&format!("{CLASS} {}", programs.join(" "))).exits(0);
    for name in ["a", "b", "c", "d"] {
        assert_eq!(outcome(&folder, name), "ok: ", "{name}");
    }
}

#[test]
fn a_lone_pattern_is_for_all_and_several_need_their_commands() {
    let (a, b) = ("--command 'a=echo Q=14200 {n}'", "--command 'b=echo Q=14200 {n}'");
    let pattern = r"--pattern 'Q=(\d+)'";
    let bench = |flags: String| Folder::new().run(&format!("{CLASS} {flags}"));
    bench(format!("{pattern} {a} {b}")).exits(0);
    bench(format!("{a} {pattern} {b}")).exits(0);
    bench(format!("{a} {pattern} {b} --pattern ''")).exits(1).shows("b on N=12: answered 12");
    bench(format!("{pattern} {a} {pattern} {b}")).fails(2).says("the first has none");
    bench(format!("{a} {b} --stdin 1 --stdin 2")).fails(2).says("two follow 'b'");
}

#[test]
fn a_fault_comes_with_hints_and_no_command_is_refused_for_them() {
    let folder = Folder::new();
    let pick = |text| format!("hint: the output also has {text}, which --pattern can pick");
    let no_size = "hint: the command has no {n}, so the program is not told the size";
    let no_shell = "hint: no shell runs the command, so its '|' is plain text (use sh -c '...')";
    let cases = [
        ("a", "echo 14200 for {n}", format!("answered 12, expected 14200; {}", pick("14200"))),
        ("b", "echo {n} 14 200", format!("answered 200, expected 14200; {}", pick("14 200"))),
        ("c", "N={n} echo 14.200", format!("failed: printed no integer; {}", pick("14.200"))),
        ("d", "echo 92", format!("answered 92, expected 14200; {no_size}")),
        ("e", "false {n} | tail", format!("failed: exit status: 1; {no_shell}")),
        ("f", "echo {n} 14201", "answered 14201, expected 14200".into()),
        ("g", "echo | 14200", "ok: ".into()),
    ];
    let flags = cases.each_ref().map(|(name, command, _)| format!("--command '{name}={command}'"));
    let run = folder.run(&format!("{CLASS} {}", flags.join(" ")));
    run.exits(1).says("warning: g: no shell runs").says("warning: g: the command has no {n}");
    for (name, _, expected) in cases {
        assert!(outcome(&folder, name).ends_with(&expected), "{}", outcome(&folder, name));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn peak_memory_is_the_programs_own() {
    const MIB: u64 = 1 << 20;
    let folder = Folder::new();
    folder.write("big.sh", "dd if=/dev/zero of=/dev/null bs=64M count=1; echo 92");
    let programs = "--command 'small=echo 92' --command 'big=sh big.sh'";
    // Its idle threads make the harness much larger than `echo`.
    let run = folder.run(&format!("{BENCH} --threads 200 --memory 32M {programs}"));
    run.exits(0).says("--memory does not bind outside programs");
    let peak = |solver: &str| -> u64 {
        let sample = folder.samples("out").into_iter().find(|it| it["solver"] == solver);
        sample.unwrap()["peak_bytes"].parse().unwrap()
    };
    assert!(peak("small") < peak("bitboard") / 3, "{} of {}", peak("small"), peak("bitboard"));
    assert!((64 * MIB..80 * MIB).contains(&peak("big")), "{}", peak("big"));
}

#[test]
fn the_help_keeps_its_placeholders() {
    let help = Folder::new().run("bench --help").output();
    assert!(help.contains("'mine=./a.out {n}'") && help.contains("such as '{n}'"), "{help}");
    assert!(!help.contains('\x1b'));
    assert!(!Folder::new().run("completions zsh").output().contains('\x1b'));
}

#[test]
fn a_program_may_report_its_own_time() {
    let folder = Folder::new();
    let programs = [
        r"--command 'old=echo 92 in 103 ms' --time-pattern 'in (.*)'",
        r#"--command 'new=sh -c "echo 92; echo t=100 >&2"' --time-pattern 't=(\d+)' --time-unit ms"#,
        r"--command 'negative=echo 92 in -1' --time-pattern 'in (.*)'",
        r"--command 'silent=echo 92' --time-pattern 'in (.*)'",
    ];
    let flags = "--solver old --budget 1h --max-samples 8 --timeout 60s --out out";
    let run = folder.run(&format!("bench -n 8 {flags} {}", programs.join(" ")));
    run.exits(1).shows("new is 1.03 ± 0.00 times as fast as old.");
    assert!(!run.out.contains("Process start-up"));
    assert_eq!(outcome(&folder, "negative"), "failed: printed the time '-1', which is negative");
    assert_eq!(outcome(&folder, "silent"), "failed: printed nothing that matches the time pattern");
}

#[test]
fn a_program_that_fails_or_cannot_start_gets_its_cause() {
    use std::os::unix::fs::PermissionsExt;

    let folder = Folder::with_faults(&["cursor-code.sh"]);
    let trace = r"Exception in main: Index 9 out of bounds\n\tat A.b(A:5)\n\tat A.main(A:9)\n";
    folder.write("java.sh", format!("printf '{trace}' >&2; exit 1"));
    folder.write("void.sh", "echo 92; exit 27");
    folder.write("stderr.sh", "echo 92 >&2");
    for (name, text) in [("dos.sh", "#!/bin/sh\r\necho 92\r\n"), ("here", "#!/bin/sh\necho 92\n")] {
        folder.write(name, text);
        std::fs::set_permissions(folder.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }
    let cases = [
        ("java", "sh java.sh {n}", "Index 9 out of bounds"),
        ("void", "sh void.sh {n}", "--ignore-failure"),
        ("stderr", "sh stderr.sh {n}", "92 is on standard error"),
        ("cursor", "sh cursor-code.sh {n}", "ok: "),
        ("dos", "./dos.sh {n}", "CRLF"),
        ("here", "here {n}", "write ./ before"),
        ("home", "~/prog {n}", "no shell expands the ~"),
        ("typo", "echo {cutof} {n} 92", "ok: "),
    ];
    let flags = cases.map(|(name, command, _)| format!("--command '{name}={command}'")).join(" ");
    folder.run(&format!("{BENCH} {flags}")).exits(1).says("{cutof} is passed on as it is");
    for (name, _, expected) in cases {
        assert!(outcome(&folder, name).contains(expected), "{}", outcome(&folder, name));
    }
    let void = "--command 'void=sh void.sh {n}' --ignore-failure";
    folder.run(&format!("{BENCH} {void} --overwrite")).exits(0);
}

#[test]
fn a_wrong_answer_goes_only_with_its_command_or_pattern() {
    let folder = Folder::new();
    let append =
        |flags| folder.run(&format!("{BENCH} --append --command 'p=sh p.sh {{n}}' {flags}"));
    folder.write("p.sh", "echo 92 for 8");
    append("").exits(1);
    folder.write("p.sh", "echo 92");
    append("").exits(1).says("p stays wrong");
    append(r"--pattern '^(\d+)'").exits(0);
    assert!(folder.samples("out").iter().all(|sample| sample["status"] == "ok"));
}
