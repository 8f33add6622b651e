//! The flags of `queenside bench`.

use std::path::PathBuf;
use std::time::Duration;

use super::programs::Programs;
use crate::cli::lists::{self, Numbers};
use crate::cli::report::ReportFlags;
use crate::cli::values;
use crate::measure::plan::Plan;
use crate::measure::policy::SamplingPolicy;
use crate::measure::rows::{PlanRow, Request};
use crate::runtime::AnyScheduler;
use crate::{Scheduler, Selection, Simd};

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
    #[arg(short = 'n', long, value_parser = lists::sizes, allow_negative_numbers = true)]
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
    #[arg(long, value_name = "COUNTS", value_parser = lists::threads)]
    #[arg(allow_negative_numbers = true, help_heading = "Sweeps")]
    threads: Vec<Numbers<usize>>,
    /// How deep tasks spawn tasks: 0..6 [default: chosen by the strategy]
    #[arg(long, value_name = "DEPTHS", value_parser = lists::cutoffs)]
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
                sizes: (!self.sizes.is_empty()).then(|| lists::merged(&self.sizes)),
                seed: self.seed,
                puzzles: self.puzzles.clone(),
            },
            solvers: self.solver.clone(),
            schedulers: self.scheduler.clone(),
            threads: lists::merged(&self.threads),
            cutoffs: lists::merged(&self.cutoff),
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

    /// A warning for each flag that makes no difference to any row of `plans`. A flag that asks for
    /// what happens anyway, such as `--threads 1`, gets none.
    pub(super) fn flags_without_effect(&self, plans: &[Plan]) -> Vec<String> {
        let rows = || plans.iter().flat_map(|plan| &plan.rows);
        let solvers = || rows().filter_map(PlanRow::solver);
        let mut warnings = Vec::from_iter(self.report.flag_without_effect());
        let mut warn = |flag, cause| warnings.push(format!("{flag} has no effect: {cause}"));

        if self.seed.is_some() && !plans.iter().any(Plan::is_seeded) {
            warn("--seed", "these cases are not seeded");
        }
        if self.scheduler.iter().any(|scheduler| scheduler.kind() != Scheduler::Serial)
            && !solvers().any(|solver| solver.is_parallel && !solver.has_own_threads)
        {
            warn("--scheduler", "none of these solvers uses a scheduler");
        }
        if lists::merged(&self.threads).iter().any(|&threads| threads > 1)
            && rows().all(|row| row.setup.threads == 1)
        {
            let cause = "it needs a parallel solver on a scheduler other than serial, \
                         or a command with {threads}";
            warn("--threads", cause);
        }
        if !self.cutoff.is_empty() && rows().all(|row| row.setup.cutoff.is_none()) {
            warn("--cutoff", "none of these solvers has one");
        }
        if !self.simd.is_empty() && !solvers().any(|solver| solver.is_vectorized) {
            warn("--simd", "none of these solvers has vector code");
        }
        for (flag, is_given) in [("--memory", self.memory.is_some()), ("--no-nodes", self.no_nodes)]
        {
            if is_given && solvers().next().is_none() {
                warn(flag, "it does not apply to outside programs");
            }
        }
        if self.memory.is_some() && solvers().next().is_some() && !self.programs.0.is_empty() {
            warnings.push("--memory does not bind outside programs, only built-in solvers".into());
        }
        warnings
    }

    /// A warning for each thing that may be amiss with a command. None is refused for it.
    pub(super) fn doubts_about_programs(&self, plan: &Plan) -> Vec<String> {
        let has_sizes = plan.cases.iter().any(|case| case.size().is_some());
        let mut warnings = Vec::new();
        for program in &self.programs.0 {
            let hints = program.hints(has_sizes);
            warnings.extend(hints.iter().map(|hint| format!("{}: {hint}", program.name)));
        }
        warnings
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
