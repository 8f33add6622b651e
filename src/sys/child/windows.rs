//! A child process on Windows.
//!
//! The child runs in a job object, which every process that it starts joins too. Closing the job
//! ends them all. Windows closes it when this process ends, even if this process is killed.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::Command;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use win32job::{ExtendedLimitInfo, Job};

use super::exit::Exit;
use crate::sync::lock;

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
        let mut process = command.spawn()?;
        // A program that has already ended cannot join the job, and need not.
        if let Err(cause) = job.assign_process(process.as_raw_handle() as isize)
            && process.try_wait()?.is_none()
        {
            process.kill()?;
            return Err(cause.into());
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
