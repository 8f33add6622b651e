//! A child process where there are no Unix process groups.

use std::io;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::process::Exit;

pub(super) struct Child {
    id: u32,
    process: Mutex<std::process::Child>,
}

impl Child {
    /// Also gives the moment at which the start began.
    pub(super) fn spawn(mut command: Command) -> io::Result<(Child, Instant)> {
        let started = Instant::now();
        let process = command.spawn()?;
        Ok((Child { id: process.id(), process: Mutex::new(process) }, started))
    }

    pub(super) fn wait(&self) {
        // `finish` reports a failure.
        let _ = self.process.lock().unwrap_or_else(PoisonError::into_inner).wait();
    }

    pub(super) fn kill(&self) {
        let mut command = Command::new("taskkill");
        command.args(["/F", "/T", "/PID", &self.id.to_string()]);
        // It fails only if the process has already ended.
        let _ = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
    }

    pub(super) fn finish(self) -> io::Result<Exit> {
        let status = self.process.into_inner().unwrap_or_else(PoisonError::into_inner).wait()?;
        Ok(Exit { status, cpu: None, peak_bytes: None })
    }
}
