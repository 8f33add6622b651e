//! Fitting a count into its memory bound: smaller blocks first, then fewer threads.

use super::part::{Join, Part};
use super::plan::Plan;
use super::shape::Shape;
use crate::harness::format_bytes;
use crate::{Context, Error};

/// The program itself, and each thread's stack and allocator.
const PROCESS_BYTES: u64 = 8 << 20;
const THREAD_BYTES: u64 = 1 << 20;
/// The plan's tables, for each line set.
const SET_BYTES: u64 = 64;
/// Blocks with sides below this fraction of the best are so slow that fewer threads do as well.
const LEAST_SHARED_SCALE: f64 = 1.0 / 8.0;
const LEAST_SCALE: f64 = 1.0 / 32.0;

/// The threads and shapes with which a count keeps to its bound.
pub(crate) struct Fit {
    pub(crate) threads: usize,
    /// A bound on the peak.
    pub(crate) bytes: u64,
    pub(super) shapes: Vec<Shape>,
}

impl Fit {
    fn new(
        plan: &Plan,
        join: &dyn Fn(&Part) -> Join,
        scale: f64,
        most_threads: usize,
        bound: u64,
    ) -> Fit {
        let shapes: Vec<_> =
            plan.parts().iter().map(|part| Shape::new(part, join(part), scale)).collect();
        let needs: Vec<_> =
            plan.parts().iter().zip(&shapes).map(|(part, shape)| shape.bytes(part)).collect();
        // A worker keeps each buffer at the largest size that any part has needed.
        let largest =
            needs.into_iter().reduce(|a, b| std::array::from_fn(|buffer| a[buffer].max(b[buffer])));
        let worker = THREAD_BYTES + largest.iter().flatten().sum::<f64>() as u64;
        let sets =
            |part: &Part| [&part.v, &part.u, &part.r, &part.s].map(|axis| axis.sets.len() as u64);
        let shared = PROCESS_BYTES + SET_BYTES * plan.parts().iter().flat_map(sets).sum::<u64>();
        let threads = (bound.saturating_sub(shared) / worker).clamp(1, most_threads as u64);
        Fit { threads: threads as usize, bytes: shared + threads * worker, shapes }
    }
}

/// The best way to count `plan` within the context's memory bound. Warns if that costs threads.
pub(crate) fn fit(
    plan: &Plan,
    join: &dyn Fn(&Part) -> Join,
    context: &Context,
) -> Result<Fit, Error> {
    let (wanted, bound, mut scale) = (context.threads(), context.memory(), 1.0);
    loop {
        let fit = Fit::new(plan, join, scale, wanted, bound);
        if fit.bytes <= bound && (fit.threads == wanted || scale <= LEAST_SHARED_SCALE) {
            if fit.threads < wanted {
                let needed = Fit::new(plan, join, scale, wanted, u64::MAX).bytes;
                context.warn(&format!(
                    "a memory bound of {} has room for {} of {wanted} threads; all would need {}",
                    format_bytes(bound),
                    fit.threads,
                    format_bytes(needed),
                ));
            }
            return Ok(fit);
        }
        if scale <= LEAST_SCALE {
            let (bound, least) = (format_bytes(bound), format_bytes(fit.bytes));
            return Err(Error::Input(format!(
                "a memory bound of {bound} is too small for this board: the least that would do is {least}"
            )));
        }
        scale *= 0.9;
    }
}
