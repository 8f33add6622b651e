//! `count --mpi`, on this machine alone. Needs Open MPI's `mpirun`.

use std::fs;
use std::process::Child;

use super::support::{Q15, Q17};
use crate::driver::{Folder, PROGRAM, Run, signal, wait_until};

const Q18: &str = "666090624";

/// Keeps `mpirun` to this machine.
pub const LOCAL: &str = "--allow-run-as-root --oversubscribe --host localhost --mca pml ob1 \
                         --mca btl self,vader --mca oob_tcp_if_include lo";

/// Starts `mpirun`, with `queenside` standing for the program under test.
fn start_mpirun(folder: &Folder, arguments: &str) -> Child {
    let words = LOCAL.split(' ').chain(arguments.split(' '));
    let words = words.map(|word| if word == "queenside" { PROGRAM } else { word });
    folder.program("mpirun").args(words).spawn().expect("mpirun is installed")
}

/// Runs `mpirun` to its end.
fn mpirun(folder: &Folder, arguments: &str) -> Run {
    Run::wait_for(start_mpirun(folder, arguments))
}

/// The id of the process that `mpirun` has started as this rank.
fn process_of(launcher: &Child, rank: usize) -> u32 {
    let is_that_rank = |process: &u32| {
        let read = |name| fs::read(format!("/proc/{process}/{name}")).unwrap_or_default();
        let has = |name, text: String| String::from_utf8_lossy(&read(name)).contains(&text);
        has("status", format!("PPid:\t{}\n", launcher.id()))
            && has("environ", format!("OMPI_COMM_WORLD_RANK={rank}\0"))
    };
    let names = fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name());
    names.filter_map(|name| name.to_str()?.parse().ok()).find(is_that_rank).expect("the rank runs")
}

#[test]
fn any_number_of_ranks_writes_the_same_records() {
    let folder = Folder::new();
    folder.run("count 17 --journal j").prints(Q17);
    for ranks in 1..=3 {
        let count = format!(
            "-n {ranks} --bind-to none queenside count 17 --mpi --threads 2 --journal {ranks}"
        );
        mpirun(&folder, &count).prints(Q17).never_says("warning");
        assert_eq!(folder.records(&ranks.to_string()), folder.records("j"));
    }
    assert_eq!(
        mpirun(&folder, "-n 2 queenside count 17 --mpi --journal j --json").json()["ranks"],
        2
    );
}

#[test]
fn every_rank_counts() {
    let folder = Folder::new();
    // `status` lists a worker for each back end, which tells the two ranks apart.
    let [first, other] = [queenside::Simd::best().name(), "portable"]
        .map(|simd| format!("-n 1 queenside count 18 --mpi --journal j --threads 1 --simd {simd}"));
    mpirun(&folder, &format!("{first} : {other}")).prints(Q18);
    let workers = folder.run("journal status j --json").json()["workers"].clone();
    assert_eq!(workers.as_array().unwrap().len(), queenside::Simd::available().count().min(2));
}

#[test]
fn after_a_rank_is_killed_any_number_of_ranks_resumes() {
    let count = "queenside count 18 --mpi --journal j --threads 1";
    for (ranks, victim) in [(3, 2), (2, 0)] {
        let folder = Folder::new();
        let launcher = start_mpirun(&folder, &format!("-n {ranks} {count} --simd portable"));
        wait_until(|| !folder.records("j").is_empty());
        signal(process_of(&launcher, victim), "KILL");
        let killed = Run::wait_for(launcher);
        assert!(killed.code != Some(0) && !killed.out.contains(Q18), "{killed:?}");
        mpirun(&folder, &format!("-n {} {count}", 5 - ranks)).prints(Q18).says("resuming");
        let records = folder.records("j");
        assert!(records.iter().enumerate().all(|(index, record)| record.piece == index));
    }
}

#[test]
fn shards_run_on_ranks() {
    let folder = Folder::new();
    mpirun(&folder, "-n 2 queenside count 15 --mpi --journal 1 --shard 1/2").prints("");
    folder.run("count 15 --journal 2 --shard 2/2").prints("");
    folder.run("journal merge 1 2").prints(Q15);
}

#[test]
fn one_ranks_error_stops_all() {
    let folder = Folder::new();
    folder.write("notes", "my thesis");
    let count = "queenside count 26 --mpi --journal";
    for (arguments, code, cause) in [
        (format!("-n 2 {count} notes"), 2, "not a queenside journal"),
        (format!("-n 1 {count} j : -n 1 {count} j --memory 1M"), 2, "rank 1: a memory bound"),
        (
            format!("-n 1 {count} j : -n 1 queenside count 9 --mpi --journal j"),
            2,
            "rank 1 counts Q(9)",
        ),
        (format!("-n 1 {count} j : -n 1 {count} j --timeout 1s"), 3, "to resume"),
    ] {
        let run = mpirun(&folder, &arguments);
        run.says(cause).exits(code);
        // Only a count that was not refused has begun a journal.
        assert_eq!(folder.path("j").exists(), code == 3, "{arguments}");
    }
}

#[test]
fn sigterm_from_a_batch_queue_says_how_to_resume() {
    let folder = Folder::new();
    let launcher =
        start_mpirun(&folder, "-n 2 queenside count 26 --mpi --journal j --timeout 10min");
    wait_until(|| folder.path("j").exists());
    signal(process_of(&launcher, 0), "TERM");
    let run = Run::wait_for(launcher);
    run.says("to resume, run\n  mpirun --allow-run-as-root --oversubscribe --host").exits(130);
    run.says(&format!("-n 2 {PROGRAM} count 26 --mpi --journal j --timeout 10min\n"));
}

/// Runs a single rank that believes in the launcher that `variables` describe, and not in `mpirun`.
fn run_alone(folder: &Folder, variables: &str, line: &str) -> Run {
    // `timeout` stays as the rank's parent, as a launcher's helper would.
    mpirun(
        folder,
        &format!("-n 1 timeout 600 env -u OMPI_COMM_WORLD_SIZE {variables} queenside {line}"),
    )
}

#[test]
fn tasks_that_mpi_has_not_joined_are_refused() {
    let folder = Folder::new();
    for (variables, launcher) in [
        ("SLURM_NTASKS=4 SLURM_STEP_NUM_TASKS=4", "srun"),
        ("SLURM_STEP_NUM_TASKS=4 PMI_SIZE=4", "srun"),
        ("PMI_SIZE=4", "mpiexec"),
        ("SLURM_STEP_NUM_TASKS=1 PMI_SIZE=4 MPI_LOCALNRANKS=4", "mpiexec"),
        ("OMPI_COMM_WORLD_SIZE=4", "mpirun"),
    ] {
        let run = run_alone(&folder, variables, "count 15 --mpi --journal j");
        run.fails(2).says(&format!("{launcher} started 4 tasks, but MPI has joined only 1"));
        assert!(!folder.path("j").exists());
    }
}

#[test]
fn a_plain_run_in_a_slurm_job_is_no_mismatch() {
    let folder = Folder::new();
    let count = "count 15 --mpi --journal j";
    for variables in ["SLURM_NTASKS=4", "SLURM_STEP_NUM_TASKS=4 SLURM_PTY_PORT=1"] {
        run_alone(&folder, variables, count).prints(Q15).says("--mpi has no effect");
    }
    // The step is that of `mpirun`'s own helpers.
    mpirun(&folder, &format!("-n 2 env SLURM_STEP_NUM_TASKS=4 queenside {count}")).prints(Q15);
}

#[test]
fn under_srun_the_command_to_resume_has_srun() {
    let variables = "SLURM_STEP_NUM_TASKS=1 SLURM_CPUS_PER_TASK=2 SLURM_MPI_TYPE=pmix";
    let count = "count 26 --mpi --journal j --timeout 100ms";
    let srun = "srun --kill-on-bad-exit --ntasks 1 --cpus-per-task 2 --mpi pmix";
    run_alone(&Folder::new(), variables, count).fails(3).says(&format!("{srun} {PROGRAM} {count}"));
}

#[test]
fn only_rank_0_writes_a_trace() {
    let folder = Folder::new();
    let count = "-n 1 queenside count 15 --mpi --journal j --trace";
    mpirun(&folder, &format!("{count} 0.json : {count} 1.json")).prints(Q15);
    assert_eq!(folder.file_names(), ["0.json", "j"]);
}

#[test]
fn the_coordinator_keeps_to_its_memory_bound() {
    let folder = super::memory::with_nearly_full_journal();
    let count = "count 29 --mpi --journal j --threads 1 --timeout 10min --memory";
    let refused = mpirun(&folder, &format!("-n 2 queenside {count} 65M"));
    let (_, least) = refused.fails(2).err.split_once("would do is ").unwrap();
    let least: u64 = least.split_once('M').unwrap().0.parse().unwrap();
    let launcher = start_mpirun(&folder, &format!("-n 2 queenside {count} {least}M"));
    let launcher = super::memory::wait_for_note(launcher, "resuming");
    let coordinator = process_of(&launcher, 0);
    let peak = super::memory::peak_mebibytes(coordinator);
    signal(coordinator, "TERM");
    Run::wait_for(launcher);
    assert!(peak <= least && least < 100, "{peak} of {least}");
}

#[test]
fn threads_bound_to_one_cpu_get_a_warning() {
    let run = mpirun(
        &Folder::new(),
        "-n 1 --bind-to hwthread queenside count 15 --mpi --journal j --threads 2",
    );
    if std::thread::available_parallelism().unwrap().get() > 1 {
        run.says("--bind-to none");
    }
    run.prints(Q15);
}

#[test]
fn ranks_take_the_decomposition_of_the_journal() {
    let folder = Folder::new();
    folder.run("count 17 --journal j --shard 1/3 --decomposition color-split-1").exits(0);
    mpirun(&folder, "-n 2 queenside count 17 --mpi --journal j").prints(Q17);
    assert!(folder.read("j").contains("color-split-1"));
}
