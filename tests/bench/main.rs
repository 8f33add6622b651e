//! `list`, `bench`, `report`, `diff` and `completions`, from the command line.

#[cfg(unix)]
mod commands;
mod formats;
mod measuring;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

/// A scratch folder to run in.
struct Place(TempDir);

struct Ran {
    code: i32,
    out: String,
    err: String,
}

impl Place {
    fn new() -> Place {
        Place(tempfile::tempdir().unwrap())
    }

    /// With a copy of the version 1 result folder, named `v1`.
    fn with_fixture() -> Place {
        let place = Place::new();
        let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/results-v1");
        for name in ["samples.csv", "host.json"] {
            place.write(
                &format!("v1/{name}"),
                &std::fs::read_to_string(fixture.join(name)).unwrap(),
            );
        }
        place
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_queenside"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env("COLUMNS", "200");
        command
    }

    fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            code: output.status.code().unwrap(),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }

    /// The output of a command that must succeed.
    fn output(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}: {}", ran.err);
        ran.out
    }

    /// Checks that the command is refused, for this cause.
    fn refuses(&self, line: &str, cause: &str) {
        let ran = self.run(line);
        assert_eq!((ran.code, ran.out.as_str()), (2, ""), "{line}");
        assert!(ran.err.contains(cause), "{line}: {}", ran.err);
    }

    fn samples(&self, folder: &str) -> Vec<HashMap<String, String>> {
        rows(&self.read(&format!("{folder}/samples.csv")))
    }
}

fn rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// Waits for something that should take a moment, and fails if it never happens.
fn eventually(what: &str, has_happened: impl Fn() -> bool) {
    for _ in 0..3000 {
        if has_happened() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("never happened: {what}");
}
