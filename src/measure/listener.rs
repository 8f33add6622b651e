//! Where a benchmark's samples go, and how its course can be followed.

use std::sync::Arc;

use crate::Error;
use crate::samples::Sample;

pub(crate) trait Listener {
    /// A cell is about to have its first run: its case has loaded, and its threads are up. An error
    /// ends the benchmark.
    fn cell_started(&self) -> Result<(), Error> {
        Ok(())
    }

    /// A cell's first run could not even begin, for this `cause`. An error ends the benchmark;
    /// otherwise the cell has failed, and the others go on.
    fn cell_refused(&self, _cause: &str) -> Result<(), Error> {
        Ok(())
    }

    /// Every row has had its first run on a case. An error ends the benchmark.
    fn first_runs_ended(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Takes a finished sample. An error, such as a full disk, ends the benchmark.
    fn record(&self, sample: Sample) -> Result<(), Error>;

    /// A solver is about to be called. If it never returns, `timeout_sample` is its result.
    fn run_started(&self, _timeout_sample: &Arc<Sample>) {}

    /// The solver has returned.
    fn run_ended(&self) {}

    /// Another `fraction` of the plan is done.
    fn advance(&self, _fraction: f64) {}
}
