//! Running the program in a folder of its own, and editing journals as the manual describes them.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_queenside");
pub const Q12: &str = "14200";
pub const Q15: &str = "2279184";
pub const Q17: &str = "95815104";

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null());
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &str) -> Child {
        self.command(PROGRAM).args(shlex::split(arguments).unwrap()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(self.start(arguments))
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The piece and the subtotal of each whole record, sorted.
    pub fn records(&self, name: &str) -> Vec<(usize, u128)> {
        let text = fs::read_to_string(self.path(name)).unwrap_or_default();
        let record = |line: &str| {
            let mut fields = line.strip_suffix('\n')?.strip_prefix("piece ")?.split(' ');
            Some((fields.next()?.parse().ok()?, fields.next()?.parse().ok()?))
        };
        let mut records: Vec<_> = text.split_inclusive('\n').filter_map(record).collect();
        records.sort_unstable();
        records
    }

    /// Rewrites each line's text, and gives it a valid checksum.
    pub fn forge(&self, name: &str, edit: impl Fn(&str) -> String) {
        let texts: Vec<_> =
            self.read(name).lines().map(|line| edit(line.rsplit_once(' ').unwrap().0)).collect();
        let seal = |(index, text): (usize, &String)| {
            let covered = if index == 0 { text.clone() } else { format!("{}{text}", texts[0]) };
            format!("{text} {:08x}\n", crc32fast::hash(covered.as_bytes()))
        };
        self.write(name, texts.iter().enumerate().map(seal).collect::<String>());
    }

    /// Adds eight solutions to a piece, which the congruence cannot see.
    pub fn inflate(&self, name: &str, piece: usize) {
        self.forge(name, |text| match text.strip_prefix(&format!("piece {piece} ")) {
            Some(rest) => {
                let (twelfths, rest) = rest.split_once(' ').unwrap();
                format!("piece {piece} {} {rest}", twelfths.parse::<u128>().unwrap() + 96)
            }
            None => text.into(),
        });
    }
}

impl Run {
    pub fn of(child: Child) -> Run {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { code: status.code(), out, err }
    }

    /// Succeeded, with exactly this on standard output.
    #[track_caller]
    pub fn prints(&self, text: &str) -> &Run {
        assert_eq!((self.code, self.out.trim_end()), (Some(0), text), "{}", self.err);
        self
    }

    /// Ended with this code, and nothing on standard output.
    #[track_caller]
    pub fn fails(&self, code: i32) -> &Run {
        assert_eq!((self.code, self.out.as_str()), (Some(code), ""), "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Run {
        assert!(self.err.contains(text), "no '{text}' in: {}", self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON in {self:?}"))
    }

    /// The arguments of the commands that standard error suggests.
    pub fn suggestions(&self) -> Vec<&str> {
        let commands = self.err.lines().filter_map(|line| line.strip_prefix("  "));
        commands.filter_map(|command| Some(&command[command.find(" count ")?..])).collect()
    }
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(600), "waited in vain");
        std::thread::sleep(Duration::from_millis(1));
    }
}

#[cfg(unix)]
pub fn signal(process: u32, name: &str) {
    let kill = format!("kill -s {name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
