//! `queenside count --journal`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::describe;
use crate::cli::{Globals, output, progress};
use crate::queens::count::color_split::{Decomposition, Plan};
use crate::queens::long_count::check::check;
use crate::queens::long_count::journal_set::{shard_beside, stored_decomposition};
use crate::queens::long_count::{Shard, ShardRun};
use crate::{Context, Error, sys};

#[derive(clap::Args)]
#[command(next_help_heading = "Long counts")]
#[group(id = "long")]
pub(in crate::cli) struct Args {
    /// Record each finished piece in FILE; the same command resumes
    #[arg(long, value_name = "FILE")]
    pub(in crate::cli) journal: Option<PathBuf>,
    /// Count only share I of K, from 1/K to K/K; `journal merge` adds them up
    #[arg(long, value_name = "I/K", requires = "journal", conflicts_with = "classes")]
    shard: Option<Shard>,
    /// Count on all the ranks that `mpirun` or `srun` has started; rank 0 keeps the journal
    #[arg(long, requires = "journal")]
    mpi: bool,
    /// Cut the board by color-split-1, -2 or -3 [default: the journal's, or the fastest for N]
    #[arg(long, value_name = "NAME")]
    pub(in crate::cli) decomposition: Option<Decomposition>,
}

/// What is left to print of a count that has ended.
pub(in crate::cli) enum Ending {
    Total(u128),
    /// A shard is finished. It has no total, so only `--json` prints anything.
    Shard,
    /// Nothing, since a wrong answer has been reported.
    Wrong,
    /// This is an MPI rank other than 0, which prints no result and writes no file.
    #[cfg_attr(not(feature = "mpi"), expect(dead_code))]
    OtherRank(Result<(), Error>),
}

/// One run of `count --journal`.
pub(in crate::cli) struct JournaledCount<'a> {
    pub(in crate::cli) args: &'a Args,
    pub(in crate::cli) path: &'a Path,
    pub(in crate::cli) context: &'a Context,
    pub(in crate::cli) globals: &'a Globals<'a>,
}

impl JournaledCount<'_> {
    /// Counts what the journal of Q(n) lacks, and adds its fields to `json`.
    pub(in crate::cli) fn run(&self, n: u32, json: &mut Value) -> Result<Ending, Error> {
        if self.args.mpi {
            return self.run_on_ranks(n, json);
        }
        let plan = self.plan(n)?;
        let run = self.open(&plan, 0)?;
        self.fill(&run, own_command, json, || run.run(self.context))
    }

    #[cfg(feature = "mpi")]
    fn run_on_ranks(&self, n: u32, json: &mut Value) -> Result<Ending, Error> {
        use crate::queens::long_count::cluster::{Cluster, MPI_BYTES};

        let mut cluster = Cluster::join(crate::cli::catch_signals())?;
        cluster.warn_of_binding(self.context);
        if !cluster.is_coordinator() {
            return Ok(Ending::OtherRank(cluster.work(n, self.args.decomposition, self.context)));
        }
        let plan = &self.plan(n)?;
        let launcher = cluster.launcher;
        let is_alone = launcher.is_none() && cluster.ranks() == 1;
        self.globals.unused_if(is_alone, "--mpi", "without mpirun or srun there is one rank");
        json["ranks"] = cluster.ranks().into();
        cluster.admit_workers(plan, self.context)?;
        let run = self.open(plan, MPI_BYTES)?;
        let command = || match launcher {
            Some(launcher) => launcher.command(own_command()),
            None => own_command(),
        };
        self.fill(&run, command, json, || cluster.coordinate(&run, self.context))
    }

    #[cfg(not(feature = "mpi"))]
    fn run_on_ranks(&self, _: u32, _: &mut Value) -> Result<Ending, Error> {
        Err(Error::Input(
            "this build has no MPI; install an MPI library and libclang (on Debian: `apt install \
             libopenmpi-dev libclang-dev`), then run `cargo build --release --features mpi`"
                .into(),
        ))
    }

    /// The plan that was asked for, or else the one that the journal or another shard was begun with.
    fn plan(&self, n: u32) -> Result<Plan, Error> {
        let chosen = self.args.decomposition.or_else(|| stored_decomposition(self.path));
        let beside = self.args.shard.and_then(|shard| shard_beside(self.path, n, shard));
        let own = chosen.unwrap_or(Decomposition::usual(n));
        let Some((other, theirs)) = beside.filter(|&(_, theirs)| theirs != own) else {
            return Plan::new(n, Some(own));
        };
        let outcome = match chosen {
            Some(_) => format!("so it cannot be merged with this one, which is by {own}"),
            None => "so this shard takes the same; --decomposition chooses otherwise".into(),
        };
        output::warning(&format!("{} is a shard by {theirs}, {outcome}", other.display()));
        Plan::new(n, chosen.or(Some(theirs)))
    }

    /// Opens the journal, for a process that takes `held_bytes` of its memory bound for MPI.
    fn open<'p>(&self, plan: &'p Plan, held_bytes: u64) -> Result<ShardRun<'p>, Error> {
        let shard = self.args.shard.unwrap_or(Shard::WHOLE);
        ShardRun::open(plan, self.path, shard, held_bytes, self.context)
    }

    /// Lets `count` fill the journal of `run`. If that stops early, this prints the `command` that
    /// resumes.
    fn fill(
        &self,
        run: &ShardRun,
        command: impl Fn() -> Vec<String>,
        json: &mut Value,
        count: impl FnOnce() -> Result<(), Error>,
    ) -> Result<Ending, Error> {
        let JournaledCount { args, path, context, globals } = *self;
        let n = run.plan.n();
        let label = args.shard.map_or(format!("Q({n})"), |shard| format!("Q({n}), shard {shard}"));
        let saved = || {
            let done = run.progress();
            format!("{} has {} of {} pieces", path.display(), done.pieces_done, done.pieces)
        };
        let resumed = run.progress().pieces_done;
        if resumed > 0 && !globals.quiet {
            output::note(format_args!("{label}: resuming; {}", saved()));
        }
        progress::watch(globals.quiet, &label, context, count).inspect_err(|error| {
            if !is_refusal(error) {
                let command = sys::quote_command(command());
                output::note(format_args!("{label}: {}; to resume, run\n  {command}", saved()));
            }
        })?;

        let done = run.progress();
        json["decomposition"] = run.plan.decomposition().name().into();
        json["pieces"] = done.pieces.into();
        json["pieces_resumed"] = resumed.into();
        json["cpu_seconds"] = done.cpu_seconds.into();
        if let Some(shard) = args.shard {
            json["shard"] = shard.to_string().into();
            if !globals.quiet {
                output::note(format_args!("{label}: finished; {}", saved()));
            }
            return Ok(Ending::Shard);
        }
        match check(n, done.twelfths, None) {
            Ok(checked) => Ok(Ending::Total(checked.total)),
            Err(fault) => {
                describe::note_wrong_total(&fault);
                Ok(Ending::Wrong)
            }
        }
    }
}

/// Whether the same command would only fail again, as when its threads cannot be started. After a
/// timeout, a signal or a full disk it can resume.
fn is_refusal(error: &Error) -> bool {
    matches!(error, Error::Input(_) | Error::Limit(_) | Error::Conflict(_))
}

/// The words of the command that started this process.
fn own_command() -> Vec<String> {
    std::env::args_os().map(|word| word.to_string_lossy().into()).collect()
}
