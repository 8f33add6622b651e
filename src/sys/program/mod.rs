//! What only the command line needs of the system: files, signals, processes and their usage.

mod append;
mod child;
mod command_line;
mod counters;
mod files;
mod host;
mod load;
#[cfg(feature = "mpi")]
mod parent;
mod redirect;
mod signals;
#[cfg(target_os = "linux")]
mod small_parent;
pub(crate) mod usage;

pub(crate) use append::{length_if_still_at, open_as_sole_writer};
#[cfg(not(target_os = "linux"))]
pub(crate) use child::run_from_small_parent;
pub(crate) use child::{CHILD_INHERITS_PEAK, Child, Exit, IDLE_PROGRAM};
pub(crate) use command_line::{quote_command, split_command};
pub(crate) use counters::Counters;
pub(crate) use files::{draft_of, is_same_file, make_folder, read_file, replace_file, sync_file};
#[cfg(feature = "mpi")]
pub(crate) use host::cpus_if_unbound;
pub(crate) use host::{cpu_name, host_name};
pub(crate) use load::Ticks;
#[cfg(feature = "mpi")]
pub(crate) use parent::parent_command;
pub(crate) use redirect::{capture_stdout, without_stderr};
pub(crate) use signals::{on_interrupt, was_continued};
#[cfg(target_os = "linux")]
pub(crate) use small_parent::run_from_small_parent;
