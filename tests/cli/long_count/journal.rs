//! Resuming, and journals that are cut short, damaged, or of another count.

use super::support::{Q12, Q15};
use crate::driver::Folder;

#[test]
fn the_smallest_boards_have_journals_too() {
    let folder = Folder::new();
    for (n, total) in ["1", "1", "0", "0", "2", "10", "4"].into_iter().enumerate() {
        folder.run(&format!("count {n} --journal {n}")).prints(total);
        folder.run(&format!("journal merge {n}")).prints(total);
        folder.run(&format!("journal audit {n}")).exits(0);
    }
}

#[test]
fn a_finished_journal_is_only_read() {
    let folder = Folder::new();
    folder.run("count 15 --journal j").prints(Q15);
    let before = folder.read("j");
    let json = folder.run("count 15 --journal j --json").json();
    assert_eq!(json["total"], Q15);
    assert_eq!(json["pieces_resumed"], json["pieces"]);
    assert_eq!(folder.read("j"), before);
}

#[test]
fn pieces_do_not_depend_on_how_they_are_counted() {
    let folder = Folder::new();
    folder.run("count 15 --journal j --threads 1").prints(Q15);
    let ways =
        ["--threads 3 --scheduler steal", "--scheduler static --simd portable", "--memory 14M"];
    for (index, flags) in ways.into_iter().enumerate() {
        folder.run(&format!("count 15 --journal {index} {flags}")).prints(Q15);
        assert_eq!(folder.records(&index.to_string()), folder.records("j"), "{flags}");
    }
}

#[test]
fn a_journal_cut_at_any_byte_resumes() {
    let folder = Folder::new();
    folder.run("count 12 --journal j").prints(Q12);
    let whole = folder.read("j");
    let records = folder.records("j");
    for length in 0..whole.len() {
        folder.write("j", &whole[..length]);
        // The whole lines before the cut must stay as they are.
        let kept = whole[..length].rfind('\n').map_or(0, |newline| newline + 1);
        let run = folder.run("count 12 --journal j --threads 1");
        assert!(!run.prints(Q12).err.contains("damaged"), "{length}");
        assert!(folder.read("j").starts_with(&whole[..kept]), "{length}");
        assert_eq!(folder.records("j"), records, "{length}");
        assert_eq!(folder.read("j").lines().count(), whole.lines().count(), "{length}");
    }
}

#[test]
fn zeros_left_by_a_power_cut_are_dropped() {
    let folder = Folder::new();
    folder.run("count 12 --journal j").prints(Q12);
    let whole = folder.read("j");
    folder.write("j", whole.clone() + &"\0".repeat(5000));
    folder.run("count 12 --journal j").prints(Q12).says("dropped");
    assert_eq!(folder.read("j"), whole);
}

#[test]
fn a_damaged_record_is_reported_and_counted_again() {
    let folder = Folder::new();
    folder.run("count 12 --journal j").prints(Q12);
    let whole = folder.read("j").into_bytes();
    let newlines: Vec<_> = (0..whole.len()).filter(|&at| whole[at] == b'\n').collect();
    // Flip a bit in each byte of line 3. The high bit also makes the line invalid UTF-8.
    for at in newlines[1] + 1..=newlines[2] {
        let mut damaged = whole.clone();
        damaged[at] ^= if at % 2 == 0 { 1 } else { 0x80 };
        folder.write("j", damaged);
        folder.run("journal merge j").fails(1).says("j:3: damaged").says("missing");
        folder.run("count 12 --journal j --threads 1").prints(Q12).says("j:3: damaged");
    }
    folder.run("journal merge j").prints(Q12);
}

#[test]
fn any_other_file_is_refused_and_left_untouched() {
    let folder = Folder::new();
    for name in ["newer", "other-pieces", "damaged"] {
        folder.run(&format!("count 12 --journal {name}")).prints(Q12);
    }
    folder.run("count 8 --journal other-board").prints("92");
    folder.write("other-board", folder.read("other-board") + "piece 1");
    folder.edit_journal("newer", |text| text.replace("journal 1", "journal 2"));
    folder.edit_journal("other-pieces", |text| {
        text.replace("decomposition=", "decomposition=older-")
    });
    folder.write("damaged", folder.read("damaged").replace("solver", "salver"));
    folder.write("notes", "my thesis");
    for (name, cause) in [
        ("other-board", "a journal of Q(8)"),
        ("newer", "format 2 is newer"),
        ("other-pieces", "can still merge it"),
        ("damaged", "header is damaged"),
        ("notes", "not a queenside journal"),
    ] {
        let before = folder.read(name);
        folder.run(&format!("count 12 --journal {name}")).fails(2).says(name).says(cause);
        assert_eq!(folder.read(name), before);
    }
    folder.run("journal merge other-pieces").prints(Q12);
    folder.run("journal audit other-pieces").fails(2).says("cannot count");
    folder.run("journal merge newer").fails(2).says("format 2 is newer");
}

#[test]
fn a_timeout_says_how_to_resume() {
    let folder = Folder::new();
    let run = folder.run("count 26 --journal 'my j' --timeout 100ms");
    let suggestions = run.fails(3).says("to resume").suggested_counts();
    let name = if cfg!(windows) { "\"my j\"" } else { "'my j'" };
    assert_eq!(suggestions, [format!("count 26 --journal {name} --timeout 100ms")]);
}

#[test]
fn a_refused_count_gives_no_command_to_resume() {
    let run = Folder::new().run("count 14 --journal j --memory 1M");
    run.fails(2).says("memory bound").never_says("to resume");
}

#[test]
fn a_closed_pipe_does_not_hide_a_fault() {
    let folder = Folder::new();
    folder.run("count 15 --journal good").prints(Q15);
    folder.write("bad", folder.read("good"));
    folder.add_eight_solutions("bad", 5);
    for action in ["audit --piece 5", "audit --piece 5 --json", "merge --json", "status"] {
        folder.run_into_closed_pipe(&format!("journal {action} good bad")).exits(1);
    }
}
