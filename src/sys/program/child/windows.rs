//! A child process on Windows.
//!
//! The child runs in a job object, which every process that it starts joins too. Closing the job
//! ends them all. Windows closes it when this process ends, even if this process is killed.

use std::io;
use std::os::windows::io::{AsRawHandle, RawHandle};
use std::os::windows::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use win32job::{ExtendedLimitInfo, Job};

use super::exit::Exit;
use crate::sync::lock;

/// The program waits to be resumed, so that it cannot start a process before it is in the job.
const CREATE_SUSPENDED: u32 = 0x4;
/// Ctrl-C reaches only us. If it ended the program first, the run would be recorded as failed.
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

// The documented `ResumeThread` needs a handle that the standard library does not give out.
#[link(name = "ntdll")]
unsafe extern "system" {
    /// Returns a negative status if it fails.
    fn NtResumeProcess(process: RawHandle) -> i32;
}

/// A running program and its descendants.
pub(crate) struct Child {
    process: Mutex<std::process::Child>,
    /// `None` once it is closed.
    job: Mutex<Option<Job>>,
    started: Instant,
}

impl Child {
    /// Starts the program and its clock.
    pub(crate) fn spawn(mut command: Command) -> io::Result<Child> {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        let started = Instant::now();
        let mut process =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        if let Err(cause) = resume_in_job(&process, &job) {
            process.kill()?;
            return Err(cause);
        }
        Ok(Child { process: Mutex::new(process), job: Mutex::new(Some(job)), started })
    }

    /// Waits until the program itself has ended, and returns its wall time.
    pub(crate) fn wait(&self) -> Duration {
        // `finish` reports a failure.
        let _ = lock(&self.process).wait();
        self.started.elapsed()
    }

    /// Ends the program and its descendants.
    pub(crate) fn kill(&self) {
        *lock(&self.job) = None;
    }

    /// Ends whatever the program left running, and collects its exit.
    pub(crate) fn finish(self) -> io::Result<Exit> {
        self.kill();
        let status = lock(&self.process).wait()?;
        Ok(Exit { status, cpu: None, peak_bytes: None })
    }
}

fn resume_in_job(process: &std::process::Child, job: &Job) -> io::Result<()> {
    job.assign_process(process.as_raw_handle() as isize)?;
    // SAFETY: the handle is open for as long as `process` lives.
    match unsafe { NtResumeProcess(process.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("NtResumeProcess failed with status {status:#x}"))),
    }
}
