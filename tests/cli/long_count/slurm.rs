//! The Slurm templates, run by a plain shell.

use std::process::Command;

use super::support::Q15;
use crate::driver::{Folder, PROGRAM, Run};

/// Sets up `scripts/slurm-NAME.sbatch` with the variables that a job would have.
fn template(folder: &Folder, name: &str) -> Command {
    let mut command = folder.program("bash");
    command.arg(format!("{}/scripts/slurm-{name}.sbatch", env!("CARGO_MANIFEST_DIR")));
    command.env("QUEENSIDE", PROGRAM).env("SLURM_CPUS_PER_TASK", "2");
    command
}

#[test]
fn the_tasks_of_an_array_add_up() {
    let folder = Folder::new();
    for task in ["1", "2"] {
        let mut command = template(&folder, "array");
        command.args(["15", "2", "--decomposition", "color-split-1"]);
        Run::wait_for(command.env("SLURM_ARRAY_TASK_ID", task).spawn().unwrap()).prints("");
    }
    assert!(folder.read("q15/q15-2-of-2.journal").contains("color-split-1"));
    folder.run("journal merge q15/q15-1-of-2.journal q15/q15-2-of-2.journal").prints(Q15);
}

#[cfg(all(feature = "mpi", target_os = "linux"))]
#[test]
fn the_mpi_job_counts() {
    let folder = Folder::new();
    // An exported function stands in for `srun`.
    let srun = format!("() {{ shift 2; mpirun {} -n 2 \"$@\"; }}", super::mpi::LOCAL);
    let mut command = template(&folder, "mpi");
    Run::wait_for(command.arg("15").env("BASH_FUNC_srun%%", srun).spawn().unwrap()).prints(Q15);
    folder.run("journal merge q15.journal").prints(Q15);
}
