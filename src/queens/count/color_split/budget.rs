//! Fitting a count into its memory bound: smaller blocks first, then fewer threads.

use super::part::{Join, Part};
use super::plan::Plan;
use super::shape::Shape;
use crate::text::format_bytes;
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

/// The shapes of all parts, on their way down to what fits.
struct Shrinking<'a> {
    parts: &'a [Part],
    /// For each part.
    shapes: Vec<Shape>,
    scales: Vec<f64>,
}

impl Shrinking<'_> {
    /// The bytes that all threads share, and those of each.
    fn bytes(&self) -> (u64, u64) {
        let needs = self.parts.iter().zip(&self.shapes).map(|(part, shape)| shape.bytes(part));
        // A worker keeps each buffer at the largest size that any part has needed.
        let largest = needs.reduce(|a, b| std::array::from_fn(|buffer| a[buffer].max(b[buffer])));
        let sets = |part: &Part| [&part.v, &part.u, &part.r, &part.s].map(|axis| axis.sets.len());
        let shared = SET_BYTES * self.parts.iter().flat_map(sets).sum::<usize>() as u64;
        (PROCESS_BYTES + shared, THREAD_BYTES + largest.iter().flatten().sum::<f64>() as u64)
    }

    /// Shrinks whichever part needs most, down to `least_scale`, until `threads` fit in `bound`.
    fn shrink(&mut self, threads: usize, bound: u64, least_scale: f64) {
        while self.total(threads) > bound {
            let need = |&index: &usize| {
                self.shapes[index].bytes(&self.parts[index]).iter().sum::<f64>() as u64
            };
            let shrinkable =
                (0..self.parts.len()).filter(|&index| self.scales[index] > least_scale);
            let Some(index) = shrinkable.max_by_key(need) else { return };
            self.scales[index] *= 0.9;
            self.shapes[index] =
                Shape::new(&self.parts[index], self.shapes[index].join, self.scales[index]);
        }
    }

    fn total(&self, threads: usize) -> u64 {
        let (shared, each) = self.bytes();
        shared + threads as u64 * each
    }
}

/// The best way to count `plan` within the context's memory bound. Warns if that costs threads.
pub(crate) fn fit(
    plan: &Plan,
    join: &dyn Fn(&Part) -> Join,
    context: &Context,
) -> Result<Fit, Error> {
    let (wanted, bound, parts) = (context.threads(), context.memory(), plan.parts());
    let shapes = parts.iter().map(|part| Shape::new(part, join(part), 1.0)).collect();
    let mut all = Shrinking { parts, shapes, scales: vec![1.0; parts.len()] };
    all.shrink(wanted, bound, LEAST_SHARED_SCALE);
    let for_all_threads = all.total(wanted);
    all.shrink(1, bound, LEAST_SCALE);
    let (shared, each) = all.bytes();
    let threads = (bound.saturating_sub(shared) / each).min(wanted as u64) as usize;
    let [bound, least, for_all_threads] = [bound, shared + each, for_all_threads].map(format_bytes);
    if threads == 0 {
        return Err(Error::Input(format!(
            "a memory bound of {bound} is too small for this board: the least that would do is {least}"
        )));
    }
    if threads < wanted {
        context.warn(&format!(
            "a memory bound of {bound} has room for {threads} of {wanted} threads; all would need {for_all_threads}"
        ));
    }
    Ok(Fit { threads, bytes: all.total(threads), shapes: all.shapes })
}
