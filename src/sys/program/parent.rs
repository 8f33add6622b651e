//! The process that started this one.

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

/// The words of the parent process's command; none if the system does not say.
pub(crate) fn parent_command() -> Vec<String> {
    let mut system = System::new();
    let mut parent_and_command_of = |id: Pid| {
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cmd(UpdateKind::Always);
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        system.process(id).map(|process| (process.parent(), process.cmd().to_vec()))
    };
    let parent = parent_and_command_of(Pid::from_u32(std::process::id())).and_then(|own| own.0);
    let (_, words) = parent.and_then(parent_and_command_of).unwrap_or_default();
    words.iter().map(|word| word.to_string_lossy().into()).collect()
}
