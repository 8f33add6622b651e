//! A child process on Unix.
//!
//! The child leads a new process group, so one signal ends it and its descendants. A descendant
//! can leave the group, as `setsid sleep 600 &` does. On Linux this process adopts such a *stray*
//! when the stray's parent dies, and can then end it too.

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use rustix::io::retry_on_intr;
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use super::exit::Exit;

/// The bytes in a unit of `ru_maxrss`.
const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// A running program and its descendants.
pub(crate) struct Child {
    id: Pid,
    started: Instant,
    /// The children that this process had before, which must not be taken for strays.
    earlier_children: Vec<Pid>,
}

impl Child {
    /// Starts the program and its clock.
    pub(crate) fn spawn(mut command: Command) -> io::Result<Child> {
        command.process_group(0);
        #[cfg(target_os = "linux")]
        {
            // Adopt strays. Where this is refused, as in some sandboxes, the group still ends.
            let _ = process::set_child_subreaper(Some(process::getpid()));
            // The program ends with this process, even after `kill -9`.
            // SAFETY: the closure makes one system call, and neither allocates nor takes a lock.
            unsafe {
                command.pre_exec(|| {
                    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
                    Ok(())
                });
            }
        }
        let earlier_children = our_children().unwrap_or_default();
        let started = Instant::now();
        let id = Pid::from_child(&command.spawn()?);
        Ok(Child { id, started, earlier_children })
    }

    /// Waits until the program itself has ended, and returns its wall time.
    pub(crate) fn wait(&self) -> Duration {
        // `NOWAIT` keeps the id in use, so that `kill` can never hit an unrelated process.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        // `finish` reports a failure.
        let _ = retry_on_intr(|| process::waitid(WaitId::Pid(self.id), options));
        self.started.elapsed()
    }

    /// Ends the program's group, and the program too, in case it has left the group.
    pub(crate) fn kill(&self) {
        // These fail if there is nothing left to end.
        let _ = process::kill_process_group(self.id, Signal::KILL);
        let _ = process::kill_process(self.id, Signal::KILL);
    }

    /// Ends whatever the program left running, and collects its exit.
    pub(crate) fn finish(self) -> io::Result<Exit> {
        self.kill();
        let exit = reap(self.id);
        // Ending a stray makes its children ours, so the list is read again each time.
        while let Some(stray) = self.find_stray() {
            if process::kill_process(stray, Signal::KILL).is_err() || reap(stray).is_err() {
                break;
            }
        }
        exit
    }

    fn find_stray(&self) -> Option<Pid> {
        our_children()?.into_iter().find(|id| !self.earlier_children.contains(id))
    }
}

/// Waits for a child to end, and frees its id. Only `wait4`, which rustix lacks, tells what that
/// one child has used.
pub(crate) fn reap(id: Pid) -> io::Result<Exit> {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: `wait4` only writes to `status` and `usage`.
    while unsafe { libc::wait4(id.as_raw_pid(), &mut status, 0, &mut usage) } == -1 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Exit {
        status: ExitStatus::from_raw(status),
        cpu: Some(time(usage.ru_utime) + time(usage.ru_stime)),
        peak_bytes: Some(usage.ru_maxrss as u64 * MAXRSS_UNIT),
    })
}

/// The children of the main thread, which is the thread that adopts strays.
#[cfg(target_os = "linux")]
fn our_children() -> Option<Vec<Pid>> {
    let main_thread = procfs::process::Process::myself().ok()?.task_main_thread().ok()?;
    main_thread.children().ok()?.into_iter().map(|id| Pid::from_raw(id as i32)).collect()
}

#[cfg(not(target_os = "linux"))]
fn our_children() -> Option<Vec<Pid>> {
    None
}
