//! `queenside count --journal`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::words::shell_line;
use crate::cli::{Globals, Outcome, output, progress};
use crate::queens::count::color_split::Plan;
use crate::queens::long_count::check::{check, known_symmetric};
use crate::queens::long_count::{Shard, Shift};
use crate::{Context, Error};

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
}

/// How a journaled count ended, if not with an error.
pub(in crate::cli) enum Ending {
    Total(u128),
    /// This process has finished its share, and there is no total to print.
    Shard,
    Silent(Outcome),
}

/// A count with a journal.
pub(in crate::cli) struct Count<'a> {
    pub(in crate::cli) n: u32,
    pub(in crate::cli) path: &'a Path,
    pub(in crate::cli) context: &'a Context,
    pub(in crate::cli) globals: &'a Globals<'a>,
}

impl Count<'_> {
    /// Counts what the journal lacks, and adds what there is to say of it to `json`.
    pub(in crate::cli) fn run(&self, args: &Args, json: &mut Value) -> Result<Ending, Error> {
        let plan = Plan::new(self.n)?;
        match args.mpi {
            true => self.on_ranks(&plan, args.shard, json),
            false => {
                self.keep_journal(&plan, args.shard, "", json, |shift| shift.run(self.context))
            }
        }
    }

    #[cfg(feature = "mpi")]
    fn on_ranks(
        &self,
        plan: &Plan,
        shard: Option<Shard>,
        json: &mut Value,
    ) -> Result<Ending, Error> {
        let mut cluster =
            crate::queens::long_count::cluster::Cluster::join(crate::cli::catch_signals())?;
        cluster.warn_of_binding(self.context);
        if !cluster.is_leader() {
            cluster.follow(self.n, plan, self.context)?;
            return Ok(Ending::Silent(Outcome::Yes));
        }
        json["ranks"] = cluster.ranks().into();
        let launcher = format!("mpirun -n {} --bind-to none ", cluster.ranks());
        self.keep_journal(plan, shard, &launcher, json, |shift| cluster.lead(shift, self.context))
    }

    #[cfg(not(feature = "mpi"))]
    fn on_ranks(&self, _: &Plan, _: Option<Shard>, _: &mut Value) -> Result<Ending, Error> {
        Err(Error::Input(
            "this build has no MPI; install an MPI library and libclang (on Debian: `apt install \
             libopenmpi-dev libclang-dev`), then run `cargo build --release --features mpi`"
                .into(),
        ))
    }

    /// Opens the journal for `work`. The command that resumes begins with `launcher`.
    fn keep_journal(
        &self,
        plan: &Plan,
        shard: Option<Shard>,
        launcher: &str,
        json: &mut Value,
        work: impl FnOnce(&Shift) -> Result<(), Error>,
    ) -> Result<Ending, Error> {
        let Count { n, path, context, globals } = *self;
        let shift = Shift::open(n, plan, path, shard.unwrap_or(Shard::WHOLE), context)?;
        let label = shard.map_or(format!("Q({n})"), |shard| format!("Q({n}), shard {shard}"));
        let saved = || {
            let (standing, name) = (shift.standing(), path.display());
            format!("{name} has {} of {} pieces", standing.pieces_done, standing.pieces)
        };
        let resumed = shift.standing().pieces_done;
        if resumed > 0 && !globals.quiet {
            output::note(format_args!("{label}: resuming; {}", saved()));
        }
        if let Err(error) = progress::watch(globals, &label, context, || work(&shift)) {
            // The same command would only be refused again.
            if matches!(error, Error::Input(_)) {
                return Err(error);
            }
            let command = shell_line(std::env::args_os().map(|word| word.to_string_lossy().into()));
            output::note(format_args!(
                "{label}: {}; to resume, run\n  {launcher}{command}",
                saved()
            ));
            return Err(error);
        }

        let standing = shift.standing();
        json["pieces"] = standing.pieces.into();
        json["pieces_resumed"] = resumed.into();
        json["cpu_seconds"] = standing.cpu_seconds.into();
        if let Some(shard) = shard {
            json["shard"] = shard.to_string().into();
            if !globals.quiet {
                output::note(format_args!("{label}: finished; {}", saved()));
            }
            return Ok(Ending::Shard);
        }
        Ok(match check(n, standing.twelfths, known_symmetric(n)) {
            Ok(checked) => Ending::Total(checked.total),
            Err(fault) => {
                super::report_wrong_total(&fault);
                Ending::Silent(Outcome::No)
            }
        })
    }
}
