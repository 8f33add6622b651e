//! Runs the program in a scratch folder, and checks what it did.
//!
//! A command is one line without the program's name, which is split as a shell would split it:
//!
//! ```text
//! run("count 8").prints("92");
//! feed("verify -", "").fails(2).says("there is no board");
//! ```
//!
//! Commands that share files run in one [`Folder`].

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use serde_json::Value;
use tempfile::TempDir;

/// The path of the program under test.
pub const PROGRAM: &str = env!("CARGO_BIN_EXE_queenside");

/// Runs one command in an empty folder.
pub fn run(line: &str) -> Run {
    Folder::new().run(line)
}

/// Runs one command in an empty folder, with `input` on its standard input.
pub fn feed(line: &str, input: impl AsRef<[u8]>) -> Run {
    Folder::new().feed(line, input)
}

/// A scratch folder in which commands run. It is deleted when dropped.
pub struct Folder(TempDir);

impl Folder {
    /// An empty folder.
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    /// A folder that holds a copy of the results in `tests/data/results-v1`, named `v1`.
    pub fn with_stored_results() -> Folder {
        let folder = Folder::new();
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/results-v1");
        for name in ["samples.csv", "host.json"] {
            folder.write(&format!("v1/{name}"), fs::read(stored.join(name)).unwrap());
        }
        folder
    }

    /// A folder that holds a copy of each of these files of `tests/data/faults`.
    pub fn with_faults(names: &[&str]) -> Folder {
        let folder = Folder::new();
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/faults");
        names.iter().for_each(|name| folder.write(name, fs::read(stored.join(name)).unwrap()));
        folder
    }

    /// The full path of a file in the folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The text of a file in the folder.
    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Writes a file, and makes the folders that lead to it.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Sets up any program to run here, with no input and with its output captured.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0);
        // Text is wrapped to this width, whatever the terminal in which the tests run.
        command.env("COLUMNS", "200");
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        restore_signals(&mut command);
        command
    }

    /// Sets up a command of `queenside` that a shell starts after `prelude`, such as `ulimit -v 9`.
    #[cfg(unix)]
    pub fn command_after(&self, prelude: &str, line: &str) -> Command {
        let mut command = self.program("sh");
        command.args(["-c", &format!("{prelude} && exec \"$0\" {line}"), PROGRAM]);
        command
    }

    /// Sets up a command of `queenside`, for a test that changes how it is started.
    pub fn command(&self, line: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(shlex::split(line).unwrap());
        command
    }

    /// Starts a command. [`Run::wait_for`] collects its output.
    pub fn start(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    /// Runs a command to its end.
    pub fn run(&self, line: &str) -> Run {
        Run { line: line.into(), ..Run::wait_for(self.start(line)) }
    }

    /// Runs a command to its end, with `input` on its standard input.
    pub fn feed(&self, line: &str, input: impl AsRef<[u8]>) -> Run {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let input = input.as_ref();
        thread::scope(|scope| {
            // A second thread writes, so that a full output pipe cannot block both processes.
            // The write may fail, since a command need not read all of its input.
            scope.spawn(move || stdin.write_all(input));
            Run { line: line.into(), ..Run::wait_for(child) }
        })
    }

    /// Runs a command whose writes fail once a file has `bytes`. The shell's `ulimit -f` would not
    /// do, since it counts in blocks whose size differs between shells.
    #[cfg(unix)]
    pub fn run_with_file_limit(&self, bytes: u64, line: &str) -> Run {
        use std::os::unix::process::CommandExt;

        use rustix::process::{Resource, Rlimit, setrlimit};

        let mut command = self.command_after("trap '' XFSZ", line);
        let limit = Rlimit { current: Some(bytes), maximum: Some(bytes) };
        // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
        unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Fsize, limit)?)) };
        Run { line: line.into(), ..Run::wait_for(command.spawn().unwrap()) }
    }

    /// Runs a command whose standard output nobody reads, as in `queenside ... | true`.
    pub fn run_into_closed_pipe(&self, line: &str) -> Run {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let child = self.command(line).stdout(writer).spawn().unwrap();
        Run { line: line.into(), ..Run::wait_for(child) }
    }
}

/// What a finished command did. The methods that assert something can be chained.
#[derive(Debug)]
pub struct Run {
    /// The command, if known, for the message of a failed assertion.
    line: String,
    /// The exit code, or `None` if a signal killed the process.
    pub code: Option<i32>,
    /// Standard output.
    pub out: String,
    /// Standard error.
    pub err: String,
}

impl Run {
    /// Waits for a process to end.
    pub fn wait_for(child: Child) -> Run {
        let output = child.wait_with_output().unwrap();
        Run {
            line: String::new(),
            code: output.status.code(),
            out: String::from_utf8(output.stdout).unwrap(),
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts the exit code.
    #[track_caller]
    pub fn exits(&self, code: i32) -> &Run {
        assert_eq!(self.code, Some(code), "{self:?}");
        self
    }

    /// Asserts success, and returns standard output.
    #[track_caller]
    pub fn output(&self) -> String {
        self.exits(0).out.clone()
    }

    /// Asserts success, and that standard output is `text`, white space at its end aside.
    #[track_caller]
    pub fn prints(&self, text: &str) -> &Run {
        assert_eq!(self.exits(0).out.trim_end(), text, "{}: {}", self.line, self.err);
        self
    }

    /// Asserts the exit code, and that standard output is empty.
    #[track_caller]
    pub fn fails(&self, code: i32) -> &Run {
        assert_eq!(self.exits(code).out, "", "{}: {}", self.line, self.err);
        self
    }

    /// Asserts that standard output holds `text`.
    #[track_caller]
    pub fn shows(&self, text: &str) -> &Run {
        assert!(self.out.contains(text), "no '{text}' in the output of {self:?}");
        self
    }

    /// Asserts that standard error holds `text`.
    #[track_caller]
    pub fn says(&self, text: &str) -> &Run {
        assert!(self.err.contains(text), "no '{text}' in the messages of {self:?}");
        self
    }

    /// Asserts that standard error does not hold `text`.
    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Run {
        assert!(!self.err.contains(text), "'{text}' in the messages of {self:?}");
        self
    }

    /// Standard output, which must be one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.out) {
            Ok(json) => json,
            Err(error) => panic!("no JSON ({error}) in {self:?}"),
        }
    }
}

/// Waits for something that another process is about to do, and fails if it never happens.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    /// Long enough for a busy or emulated machine. It only keeps a broken test from hanging.
    const LONGEST_WAIT: Duration = Duration::from_secs(300);

    let started = Instant::now();
    while !has_happened() {
        assert!(started.elapsed() < LONGEST_WAIT, "it did not happen in {LONGEST_WAIT:?}");
        thread::sleep(Duration::from_millis(1));
    }
}

/// The signals that ask the program to stop, by name and number.
#[cfg(unix)]
pub const STOP_SIGNALS: [(&str, i32); 4] = [
    ("HUP", libc::SIGHUP),
    ("INT", libc::SIGINT),
    ("QUIT", libc::SIGQUIT),
    ("TERM", libc::SIGTERM),
];

/// Tests that run under `nohup` or in the background would pass their ignored signals on.
#[cfg(unix)]
fn restore_signals(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    // SAFETY: the closure only calls `signal`, which is allowed between fork and exec.
    unsafe {
        command.pre_exec(|| {
            for (_, number) in STOP_SIGNALS {
                libc::signal(number, libc::SIG_DFL);
            }
            Ok(())
        });
    }
}

/// Sends a process the signal with this name, like `INT` for Ctrl-C.
#[cfg(unix)]
pub fn signal(process: u32, name: &str) {
    let kill = format!("kill -s {name} {process}");
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}
