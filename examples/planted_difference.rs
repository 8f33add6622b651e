//! Two solvers that differ by a known amount, for `scripts/calibrate-ratios`.
//!
//! The size of a case is how many percent more work `more` does than `base`, whose runs take about
//! a millisecond:
//!
//! ```sh
//! cargo run --release --example planted_difference -- bench -n 3 --brief
//! ```

use std::hint::black_box;
use std::process::ExitCode;

use queenside::{Case, Context, Error, Registry, Selection, Solver, Verdict, Workload};

const STEPS: u64 = 200_000;

struct Planted;

impl Workload for Planted {
    type Input = u32;
    /// The steps taken.
    type Answer = u64;

    fn name(&self) -> &str {
        "planted"
    }

    fn description(&self) -> &str {
        "Take branches that cannot be predicted"
    }

    fn cases(&self, selection: &Selection) -> Result<Vec<Case<u32>>, Error> {
        let case =
            |percent: u32| Case::new(percent.to_string(), move || Ok(percent)).sized(percent);
        Ok(selection.sizes.clone().unwrap_or(vec![0, 1, 3]).into_iter().map(case).collect())
    }

    fn check(&self, &percent: &u32, &steps: &u64) -> Verdict {
        let expected = if steps == STEPS { STEPS } else { with_extra(percent) };
        Verdict::of_count(steps.into(), Some(expected.into()))
    }

    fn summary(&self, _: &u64) -> String {
        "done".into()
    }
}

fn with_extra(percent: u32) -> u64 {
    STEPS + STEPS / 100 * u64::from(percent)
}

/// Both solvers are of one type, so that they run the very same machine code.
struct Stepper {
    does_more: bool,
}

impl Solver<Planted> for Stepper {
    fn name(&self) -> &str {
        if self.does_more { "more" } else { "base" }
    }

    fn solve(&self, &percent: &u32, _: &Context) -> Result<u64, Error> {
        let steps = if self.does_more { with_extra(percent) } else { STEPS };
        let mut random = oorandom::Rand32::new(1);
        for step in 0..steps {
            if random.rand_u32().is_multiple_of(2) {
                black_box(step);
            }
        }
        Ok(steps)
    }
}

fn main() -> Result<ExitCode, Error> {
    let mut registry = Registry::new();
    registry.add_workload(Planted)?;
    registry.add_solver(Stepper { does_more: false })?.add_solver(Stepper { does_more: true })?;
    Ok(queenside::run_cli(&registry))
}
