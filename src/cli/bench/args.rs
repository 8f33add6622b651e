//! The flags of `queenside bench`.

use std::path::PathBuf;
use std::time::Duration;

use super::programs::Programs;
use crate::cli::report::ReportFlags;
use crate::cli::values::{self, Numbers};
use crate::cli::{Globals, output};
use crate::measure::plan::Plan;
use crate::measure::policy::SamplingPolicy;
use crate::measure::rows::{PlanRow, Request};
use crate::runtime::AnyScheduler;
use crate::{Selection, Simd};

/// The budget and the timeout, unless flags set them.
const USUAL: SamplingPolicy = SamplingPolicy::new(Duration::from_secs(1), Duration::from_secs(60));
/// A benchmark of the default cases is meant to be quick. Their runs are short enough for six
/// samples, the fewest that give an interval with no supposition about how times scatter.
const ON_DEFAULT_CASES: SamplingPolicy = SamplingPolicy {
    fewest_samples: 6,
    ..SamplingPolicy::new(Duration::from_millis(250), Duration::from_secs(10))
};
/// A short timeout shortens the default budget too. This many still leave room for ten samples.
const MOST_TIMEOUTS_IN_BUDGET: u32 = 10;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// What to time; `queenside list` names the workloads [default: queens, and with no other
    /// choice also schedulers]
    pub(super) workload: Option<String>,
    /// Board sizes or depths: 8,10 or 8..16 [default: what each solver does quickly]
    #[arg(short = 'n', long, value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Vec<Numbers<u32>>,
    /// The seed of generated cases
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Take the cases from these files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    puzzles: Vec<PathBuf>,
    /// The solvers to time [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    solver: Vec<String>,
    /// Also count cycles, instructions and branch misses in serial rows, where the system can
    #[arg(long)]
    pub(super) counters: bool,

    /// Any that `queenside list --schedulers` names [default: rayon, or serial on one thread]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Sweeps")]
    scheduler: Vec<AnyScheduler>,
    /// Thread counts: 1,2,4 or 1..8 [default: the CPUs that this process may use]
    #[arg(long, value_name = "COUNTS", value_parser = values::thread_counts)]
    #[arg(allow_negative_numbers = true, help_heading = "Sweeps")]
    threads: Vec<Numbers<usize>>,
    /// How deep tasks spawn tasks: 0..6 [default: chosen by the strategy]
    #[arg(long, value_name = "DEPTHS", value_parser = values::cutoffs)]
    #[arg(allow_negative_numbers = true, help_heading = "Sweeps")]
    cutoff: Vec<Numbers<u32>>,
    /// Any of auto, avx512, avx512bw, avx2, neon and portable
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Sweeps")]
    simd: Vec<Simd>,

    /// The time to spend sampling one solver on one case [default: 1s, or 250ms on the default
    /// cases, and at most ten times the timeout]
    #[arg(long, value_name = "DURATION", value_parser = values::duration, help_heading = "Limits")]
    budget: Option<Duration>,
    /// Take at most this many samples of one solver on one case [default: 10000]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(allow_negative_numbers = true, help_heading = "Limits")]
    max_samples: Option<u32>,
    /// Stop a run after this long, and spare its solver larger sizes [default: 60s, or 10s on
    /// the default cases]
    #[arg(long, value_name = "DURATION", value_parser = values::duration, help_heading = "Limits")]
    timeout: Option<Duration>,
    /// Bound on a built-in solver's memory: 512M, 4G. It does not bind outside programs [default:
    /// half of the machine's or container's]
    #[arg(long, value_name = "SIZE", value_parser = values::bytes, help_heading = "Limits")]
    pub(super) memory: Option<u64>,
    /// Skip the further run that counts search nodes
    #[arg(long, help_heading = "Limits")]
    pub(super) no_nodes: bool,

    /// Save the samples, tables and plots in this folder
    #[arg(long, value_name = "DIR", help_heading = "Saving")]
    pub(super) out: Option<PathBuf>,
    /// Add to the results that the folder holds
    #[arg(long, requires = "out", conflicts_with = "overwrite", help_heading = "Saving")]
    pub(super) append: bool,
    /// Replace the results that the folder holds
    #[arg(long, requires = "out", help_heading = "Saving")]
    pub(super) overwrite: bool,

    #[command(flatten)]
    programs: Programs,
    #[command(flatten)]
    pub(super) report: ReportFlags,
}

impl Args {
    pub(super) fn request(&self) -> Request {
        Request {
            selection: Selection {
                sizes: (!self.sizes.is_empty()).then(|| values::merged(&self.sizes)),
                seed: self.seed,
                puzzles: self.puzzles.clone(),
            },
            solvers: self.solver.clone(),
            schedulers: self.scheduler.clone(),
            threads: values::merged(&self.threads),
            cutoffs: values::merged(&self.cutoff),
            simds: Simd::ALL.into_iter().filter(|simd| self.simd.contains(simd)).collect(),
            programs: self.programs.0.clone(),
        }
    }

    /// Whether the user left the whole choice of what to time to us.
    pub(super) fn chooses_nothing(&self) -> bool {
        let lists = [
            self.sizes.len(),
            self.puzzles.len(),
            self.solver.len(),
            self.programs.0.len(),
            self.scheduler.len(),
            self.threads.len(),
            self.cutoff.len(),
            self.simd.len(),
        ];
        self.workload.is_none() && self.report.baseline.is_none() && lists == [0; 8]
    }

    /// Warns of each flag that makes no difference to any row of `plans`.
    pub(super) fn warn_if_unused(&self, plans: &[Plan], globals: &Globals) {
        let rows = || plans.iter().flat_map(|plan| &plan.rows);
        let solvers = || rows().filter_map(PlanRow::solver);
        self.report.warn_if_unused(globals);
        let is_unseeded = self.seed.is_some() && !plans.iter().any(Plan::is_seeded);
        globals.unused_if(is_unseeded, "--seed", "these cases are not seeded");
        let has_tasks = solvers().any(|solver| solver.is_parallel && !solver.has_own_threads);
        globals.unused_if(!has_tasks, "--scheduler", "none of these solvers uses a scheduler");
        let need = "it needs a parallel solver on a scheduler other than serial, or a command with {threads}";
        globals.unused_if(rows().all(|row| row.setup.threads == 1), "--threads", need);
        let has_cutoff = rows().any(|row| row.setup.cutoff.is_some());
        globals.unused_if(!has_cutoff, "--cutoff", "none of these solvers has one");
        let has_vectors = solvers().any(|solver| solver.is_vectorized);
        globals.unused_if(!has_vectors, "--simd", "none of these solvers has vector code");
        let need = "it needs a serial row of a built-in solver";
        globals.unused_if(!rows().any(PlanRow::runs_on_caller), "--counters", need);
        let reason = "it does not apply to outside programs";
        globals.unused_if(solvers().next().is_none(), "--memory --no-nodes", reason);
        if self.memory.is_some() && solvers().next().is_some() && !self.programs.0.is_empty() {
            output::warning("--memory does not bind outside programs, only built-in solvers");
        }
    }

    /// The command for a published page. It leaves out files, and what outside programs run.
    pub(super) fn public_command(&self) -> String {
        const PUBLIC: [&str; 9] = [
            "-n",
            "--sizes",
            "--solver",
            "--scheduler",
            "--threads",
            "--cutoff",
            "--budget",
            "--max-samples",
            "--timeout",
        ];
        let mut words = vec!["queenside".into(), "bench".into()];
        words.extend(self.workload.clone());
        let mut given = std::env::args_os().map(|word| word.to_string_lossy().into_owned());
        while let Some(word) = given.next() {
            if PUBLIC.contains(&word.as_str()) {
                words.extend([word].into_iter().chain(given.next()));
            } else if word.split_once('=').is_some_and(|(flag, _)| PUBLIC.contains(&flag)) {
                words.push(word);
            }
        }
        let programs = self.programs.0.iter().map(|program| format!("{}=...", program.name));
        words.extend(programs.flat_map(|program| ["--command".into(), program]));
        crate::sys::quote_command(words)
    }

    /// Warns of each thing that may be amiss with a command. None is refused for it.
    pub(super) fn warn_of_programs(&self, plan: &Plan) {
        let has_sizes = plan.cases.iter().any(|case| case.size().is_some());
        for program in &self.programs.0 {
            for hint in program.hints(has_sizes) {
                output::warning(&format!("{}: {hint}", program.name));
            }
        }
    }

    pub(super) fn policy(&self, plan: &Plan) -> SamplingPolicy {
        let usual = if plan.has_default_cases() { ON_DEFAULT_CASES } else { USUAL };
        let timeout = self.timeout.unwrap_or(usual.timeout);
        let usual_budget = usual.budget.min(timeout.saturating_mul(MOST_TIMEOUTS_IN_BUDGET));
        SamplingPolicy {
            budget: self.budget.unwrap_or(usual_budget),
            timeout,
            fewest_samples: if self.budget.is_some() { 1 } else { usual.fewest_samples },
            most_samples: self.max_samples.map_or(usual.most_samples, |most| most as usize),
            ..usual
        }
    }
}
