//! The program that started the ranks, as its environment variables describe it.
//!
//! A launcher and an MPI library that do not fit each other may fail silently: each process then
//! believes that it is rank 0 of 1, and counts the whole board. Only the launcher's own number of
//! tasks gives that away.

use std::env;
use std::path::Path;

use crate::{Error, sys};

/// The flags of `srun`, each with the variable in which a task finds its value.
const SRUN_FLAGS: [(&str, &str); 4] = [
    ("--nodes", "SLURM_STEP_NUM_NODES"),
    ("--ntasks", "SLURM_STEP_NUM_TASKS"),
    ("--cpus-per-task", "SLURM_CPUS_PER_TASK"),
    ("--mpi", "SLURM_MPI_TYPE"),
];

/// What started this process, and how many like it.
#[derive(Clone, Copy)]
pub(crate) struct Launcher {
    kind: Kind,
    tasks: usize,
}

#[derive(Clone, Copy)]
enum Kind {
    /// Open MPI's `mpirun`.
    OpenMpi,
    /// The `mpiexec` of MPICH and its relatives, which speaks the protocol PMI.
    Pmi,
    /// Slurm's `srun`.
    Slurm,
}

impl Launcher {
    /// `None` if the process was started directly, be that in a batch script.
    pub(super) fn find() -> Option<Launcher> {
        let by_variable = |kind, name| {
            let tasks = env::var(name).ok()?.parse().ok()?;
            Some(Launcher { kind, tasks })
        };
        let is_set = |name| env::var_os(name).is_some();
        let open_mpi = by_variable(Kind::OpenMpi, "OMPI_COMM_WORLD_SIZE");
        let pmi = by_variable(Kind::Pmi, "PMI_SIZE");
        // A batch script has SLURM_NTASKS too, but no step. The shell of `srun --pty` has a step,
        // whose other tasks do not run what is typed there.
        let slurm = by_variable(Kind::Slurm, "SLURM_STEP_NUM_TASKS");
        let slurm = slurm.filter(|_| !is_set("SLURM_PTY_PORT") || is_slurm_task());
        // Under Slurm, `mpirun` and `mpiexec` start their own helpers as a step, so they come
        // first. But `srun` may set PMI_SIZE as well, and only `mpiexec` sets this variable.
        let mpiexec = pmi.filter(|_| is_set("MPI_LOCALNRANKS"));
        open_mpi.or(mpiexec).or(slurm).or(pmi)
    }

    /// Fails if MPI has joined fewer `ranks` than this has started.
    pub(super) fn check_ranks(self, ranks: usize) -> Result<(), Error> {
        let Launcher { kind, tasks } = self;
        if ranks >= tasks {
            return Ok(());
        }
        let (name, advice) = match kind {
            Kind::Slurm => ("srun", "try a type that `srun --mpi=list` shows, or"),
            Kind::OpenMpi => ("mpirun", "use"),
            Kind::Pmi => ("mpiexec", "use"),
        };
        Err(Error::Conflict(format!(
            "{name} started {tasks} tasks, but MPI has joined only {ranks}, so they would count the \
             same pieces; {advice} the launcher of the MPI library that queenside was built with"
        )))
    }

    /// The command that starts the same ranks again, given the words of this rank's `own`.
    pub(crate) fn command(self, own: Vec<String>) -> Vec<String> {
        // On the machine where `mpirun` runs it is the parent, and its command has every flag.
        let mut parent = sys::parent_command();
        match program_name(&parent) {
            "mpirun" | "mpiexec" => return parent,
            // Open MPI 5's `mpirun` turns into this, with the same arguments.
            "prterun" => {
                parent[0] = "mpirun".into();
                return parent;
            }
            _ => {}
        }
        let tasks = self.tasks;
        let start = match self.kind {
            Kind::OpenMpi => format!("mpirun -n {tasks} --bind-to none"),
            Kind::Pmi => format!("mpiexec -n {tasks}"),
            Kind::Slurm => "srun --kill-on-bad-exit".into(),
        };
        let mut words: Vec<String> = start.split(' ').map(String::from).collect();
        if let Kind::Slurm = self.kind {
            for (flag, variable) in SRUN_FLAGS {
                if let Ok(value) = env::var(variable) {
                    words.extend([flag.into(), value]);
                }
            }
        }
        words.extend(own);
        words
    }
}

fn program_name(command: &[String]) -> &str {
    command.first().and_then(|word| Path::new(word).file_stem()?.to_str()).unwrap_or_default()
}

/// Whether `srun` itself has started this process. One that is typed in the shell of `srun --pty`
/// passes that shell's variables on to its tasks, so `SLURM_PTY_PORT` does not tell.
fn is_slurm_task() -> bool {
    env::var("SLURM_TASK_PID").is_ok_and(|id| id == std::process::id().to_string())
        || env::var("SLURM_PROCID").is_ok_and(|task| task != "0")
        || program_name(&sys::parent_command()).starts_with("slurmstepd")
}
