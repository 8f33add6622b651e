//! The fields of JSON output and of a new result folder.
//!
//! Their values depend on the machine, so a snapshot holds only each field's path and type.

use std::collections::BTreeSet;

use queenside::network::Color::White;
use serde_json::Value;

use super::support::assert_snapshot;
use crate::driver::Folder;
use crate::network::positions::{NO_MOVES, WHITE_NETWORK};
use crate::support::position;

/// A line for the value at `path` and for each value inside it, sorted and without repeats.
///
/// At the path `$`, `{"a": [1, 2]}` gives `$: object`, `$.a: array` and `$.a[]: integer`.
fn field_types(path: &str, value: &Value) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "float",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                lines.extend(field_types(&format!("{path}[]"), item));
            }
            "array"
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                // `perft --divide` has a key for each move, like `34`.
                let key = if key.parse::<u32>().is_ok() { "MOVE" } else { key };
                let key = if path.ends_with(".about") { "SOLVER" } else { key };
                lines.extend(field_types(&format!("{path}.{key}"), field));
            }
            "object"
        }
    };
    lines.insert(format!("{path}: {kind}"));
    lines
}

/// The types of all fields of `json`, as indented lines.
fn describe(json: &Value) -> String {
    field_types("$", json).iter().map(|line| format!("  {line}\n")).collect()
}

/// Runs each command with `--json`, and compares the exit codes and the fields with a snapshot.
fn assert_fields(snapshot: &str, folder: &Folder, commands: &[&str]) {
    let mut sections = Vec::new();
    for command in commands {
        let run = folder.run(&format!("{command} --json"));
        let fields = describe(&run.json());
        sections.push(format!("{command} --json (exit code {})\n{fields}", run.code.unwrap()));
    }
    assert_snapshot(snapshot, &sections.join("\n"));
}

#[test]
fn list_and_replay() {
    let commands = ["list", "replay 10 --solver bitboard --cutoff 1 --workers 1,4"];
    assert_fields("fields-list-replay.txt", &Folder::new(), &commands);
}

#[test]
fn count_and_estimate() {
    let commands = [
        "count 8",
        "count 8 --classes",
        "count 12 --journal whole",
        "count 15 --journal half --shard 1/2",
        "estimate 12",
        "estimate 17 --samples 20",
    ];
    assert_fields("fields-count.txt", &Folder::new(), &commands);
}

#[test]
fn journal() {
    let folder = Folder::new();
    folder.write("half", include_str!("../../data/journals/q15-1-of-2.journal"));
    folder.write("rest", include_str!("../../data/journals/q15-2-of-2.journal"));
    folder.write("wrong", folder.read("half"));
    let piece = folder.records("half")[0].piece;
    folder.add_eight_solutions("wrong", piece);
    let commands = [
        "journal status half",
        "journal status half rest",
        "journal status half wrong",
        "journal merge half",
        "journal merge half rest",
        "journal merge half rest --classes",
        "journal audit half --sample 2 --seed 1",
        &format!("journal audit wrong --piece {piece}"),
    ];
    assert_fields("fields-journal.txt", &folder, &commands);
}

#[test]
fn network() {
    let both_have_networks = position(WHITE_NETWORK, "10 11 61 65 15 17", White);
    let commands = [
        "network check start 34",
        "network check start 70",
        "network moves start",
        "network perft 2",
        "network perft 2 --divide",
        "network status start",
        &format!("network status '{both_have_networks}'"),
        "network best start --depth 2",
        &format!("network best '{}' --depth 2", position("02 22 24 44 43", "10", White)),
        &format!("network best '{NO_MOVES}'"),
    ];
    assert_fields("fields-network.txt", &Folder::new(), &commands);
}

#[test]
fn bench() {
    let folder = Folder::new();
    let printed = folder.run("bench -n 6 --solver array --budget 5ms --out out --json").output();
    // So the snapshot of `report` covers the fields that `bench` prints.
    assert_eq!(printed, folder.run("report out --json").output());

    let samples = folder.read("out/samples.csv");
    assert_snapshot("samples-header.csv", samples.split_inclusive('\n').next().unwrap());

    let mut host: Value = serde_json::from_str(&folder.read("out/host.json")).unwrap();
    // Not every system tells how busy it was, nor for so short a run.
    if host.get("other_load") == Some(&Value::Null) {
        host["other_load"] = Value::from(0.0);
    }
    assert_snapshot("fields-host.txt", &format!("host.json\n{}", describe(&host)));
}
