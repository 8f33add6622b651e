//! A child process on Unix, in a process group of its own, so that its children can be ended too.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use libc::pid_t;

use super::process::Exit;

pub(super) struct Child {
    id: pid_t,
    /// Children that we had before, which are none of this one's.
    elders: Vec<pid_t>,
}

impl Child {
    /// Also gives the moment at which the start began.
    pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Instant)> {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        // SAFETY: both calls only set a flag of their process, and `prctl` is safe after a fork.
        unsafe {
            // Descendants that leave the group become our children when their parents die.
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
            // Even `kill -9` of the benchmark ends the program.
            command.pre_exec(|| {
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
                Ok(())
            });
        }
        let elders = our_children();
        let started = Instant::now();
        Ok((Child { id: command.spawn()?.id() as pid_t, elders }, started))
    }

    /// Waits for the end but leaves the process unreaped, so that its id cannot be reused.
    pub(super) fn wait(&self) {
        // SAFETY: all zeros is a valid `siginfo_t`, which `waitid` only writes.
        let _ = retry(|| unsafe {
            let (id, mut info) = (self.id as libc::id_t, std::mem::zeroed());
            libc::waitid(libc::P_PID, id, &mut info, libc::WEXITED | libc::WNOWAIT)
        });
    }

    pub(super) fn kill(&self) {
        kill(-self.id);
        kill(self.id);
    }

    /// Ends whatever the program left running, and collects its exit.
    pub(super) fn finish(self) -> io::Result<Exit> {
        self.kill();
        let exit = reap(self.id);
        while let Some(stray) = our_children().into_iter().find(|id| !self.elders.contains(id)) {
            if !kill(stray) || reap(stray).is_err() {
                break;
            }
        }
        exit
    }
}

/// `id` is an unreaped child of ours or, negated, the group of one.
fn kill(id: pid_t) -> bool {
    // SAFETY: `kill` touches no memory.
    unsafe { libc::kill(id, libc::SIGKILL) == 0 }
}

fn reap(id: pid_t) -> io::Result<Exit> {
    // SAFETY: all zeros is a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: `wait4` only writes the two values.
    retry(|| unsafe { libc::wait4(id, &mut status, 0, &mut usage) })?;
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    Ok(Exit {
        status: ExitStatus::from_raw(status),
        cpu: Some(time(usage.ru_utime) + time(usage.ru_stime)),
        peak_bytes: Some(usage.ru_maxrss as u64 * unit),
    })
}

/// Repeats a system call that a signal cut short.
fn retry(mut call: impl FnMut() -> libc::c_int) -> io::Result<()> {
    while call() == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    Ok(())
}

/// The children of the main thread, which is the one that adopts orphans. Only Linux tells.
fn our_children() -> Vec<pid_t> {
    let path = format!("/proc/self/task/{}/children", std::process::id());
    let list = std::fs::read_to_string(path).unwrap_or_default();
    list.split_whitespace().filter_map(|id| id.parse().ok()).collect()
}
