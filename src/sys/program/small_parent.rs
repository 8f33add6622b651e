//! Running a program so that its peak memory is its own.
//!
//! On Linux a process starts as a copy of its parent, and the size of that copy stays in its peak.
//! So a program that we start seems at least as large as we are. Here a shell, which is small,
//! starts the program and exits. We adopt the orphan, and so learn what it used.

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use rustix::process::{self, Pid, WaitId, WaitIdOptions};

use super::child::{Child, Exit, reap};

/// Prints the id of a subshell, which waits for the pipe at descriptor 2 to close and then becomes
/// the program. Without that wait, the shell might collect the program's exit before we can.
const SCRIPT: &str = r#"exec 3<&0; (read -r _ <&2; exec "$@" <&3 3<&- >/dev/null 2>&1) & echo $!"#;
const POLL: Duration = Duration::from_millis(1);

/// Runs the program `words[0]` to its end, and discards its output. `None` if it `must_stop`
/// first, or the system has no shell or does not let us adopt.
pub(crate) fn run_from_small_parent(
    words: &[String],
    variables: &[(String, String)],
    stdin: Stdio,
    must_stop: &dyn Fn() -> bool,
) -> Option<Exit> {
    let (id_reader, id_writer) = io::pipe().ok()?;
    let (gate_reader, gate) = io::pipe().ok()?;
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT, "sh"]).args(words).envs(variables.iter().cloned());
    command.stdin(stdin).stdout(id_writer).stderr(gate_reader);
    let shell = Child::spawn(command).ok()?;
    shell.wait();
    drop(gate);

    let id = BufReader::new(id_reader).lines().next().and_then(|line| line.ok()?.parse().ok());
    let exit = id.and_then(Pid::from_raw).and_then(|id| wait_for(id, must_stop));
    // This also ends the program, if it is still running, and whatever it started.
    shell.finish().ok()?;
    exit
}

fn wait_for(id: Pid, must_stop: &dyn Fn() -> bool) -> Option<Exit> {
    let only_look = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    while process::waitid(WaitId::Pid(id), only_look).ok()?.is_none() {
        if must_stop() {
            return None;
        }
        std::thread::sleep(POLL);
    }
    reap(id).ok()
}
