//! A sample of a function on the unit cube that may be stopped at any size, and its mean.
//!
//! Independent random points bunch together and leave holes. Evenly spread points give a better
//! mean, but do not show how good it is. This has both (randomized quasi-Monte Carlo):
//!
//! - The points come from a Halton sequence, which is evenly spread at any length. Its first
//!   coordinate runs 0, 1/2, 1/4, 3/4, 1/8..., so the first 2^k points fall one in each of 2^k
//!   equal strata. The other coordinates do the same in bases 3, 5, 7 and 11.
//! - There are 16 *replicates* of that sequence, which take turns. Each is shifted, modulo 1, by a
//!   random vector of its own. That makes every point uniform, so the replicates' means are
//!   independent and unbiased, and their spread gives an interval by Student's t.

use std::collections::BTreeMap;
use std::ops::Range;

use oorandom::Rand64;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// More would make the interval surer, but each replicate shorter and so less even.
const REPLICATES: usize = 16;
/// The base of each coordinate.
const BASES: [usize; 5] = [2, 3, 5, 7, 11];

/// Hands out numbered points, and collects the values that are measured at them.
pub(super) struct Sample {
    shifts: [[f64; BASES.len()]; REPLICATES],
    /// The points that have not been handed out.
    unused: Range<usize>,
    /// The sum of each replicate, over the first `len` points.
    sums: [f64; REPLICATES],
    len: usize,
    /// Values wait here for all earlier ones. So the result does not depend on the order in which
    /// threads finish, and a stop does not favor the points that are quick to measure.
    waiting: BTreeMap<usize, f64>,
}

impl Sample {
    /// An empty sample that may grow to `limit` points.
    pub(super) fn new(seed: u64, limit: usize) -> Sample {
        let mut random = Rand64::new(seed.into());
        let shifts = std::array::from_fn(|_| std::array::from_fn(|_| random.rand_float()));
        let sums = [0.0; REPLICATES];
        Sample { shifts, unused: 0..limit, sums, len: 0, waiting: BTreeMap::new() }
    }

    /// The index of the next point to measure; `None` at the limit.
    pub(super) fn next_index(&mut self) -> Option<usize> {
        self.unused.next()
    }

    /// The coordinates of a point, each in 0..1.
    pub(super) fn point<const AXES: usize>(&self, index: usize) -> [f64; AXES] {
        let position = index / REPLICATES;
        let shift = &self.shifts[index % REPLICATES];
        std::array::from_fn(|axis| (radical_inverse(position, BASES[axis]) + shift[axis]).fract())
    }

    /// Enters the value that was measured at a point.
    pub(super) fn insert(&mut self, index: usize, value: f64) {
        self.waiting.insert(index, value);
        while let Some(value) = self.waiting.remove(&self.len) {
            self.sums[self.len % REPLICATES] += value;
            self.len += 1;
        }
    }

    /// How many values the mean is of.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The mean of each replicate that has a value.
    fn means(&self) -> impl ExactSizeIterator<Item = f64> {
        let mean = |at: usize| self.sums[at] / (self.len - at).div_ceil(REPLICATES) as f64;
        (0..self.len.min(REPLICATES)).map(mean)
    }

    pub(super) fn mean(&self) -> f64 {
        self.means().sum::<f64>() / self.means().len() as f64
    }

    /// Half the width of the mean's 95% interval; `None` with fewer than two values.
    pub(super) fn margin(&self) -> Option<f64> {
        let count = self.means().len() as f64;
        let t = StudentsT::new(0.0, 1.0, count - 1.0).ok()?.inverse_cdf(0.975);
        // Three decimals, as in printed tables, so that a seed's interval is the same everywhere.
        let t = (1000.0 * t).round() / 1000.0;
        let mean = self.mean();
        let squares: f64 = self.means().map(|value| (value - mean) * (value - mean)).sum();
        Some(t * (squares / (count * (count - 1.0))).sqrt())
    }
}

/// The digits of `number`, mirrored about the point: 6 is 110 in base 2, which gives 0.011.
fn radical_inverse(mut number: usize, base: usize) -> f64 {
    let mut fraction = 0.0;
    let mut place = 1.0;
    while number > 0 {
        place /= base as f64;
        fraction += (number % base) as f64 * place;
        number /= base;
    }
    fraction
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_replicate_has_one_point_in_each_stratum() {
        let sample = Sample::new(1, usize::MAX);
        let stratum = |turn: usize| (32.0 * sample.point::<1>(turn * REPLICATES + 3)[0]) as usize;
        let mut strata: Vec<_> = (0..32).map(stratum).collect();
        strata.sort_unstable();
        assert_eq!(strata, Vec::from_iter(0..32));
    }

    #[test]
    fn values_count_only_once_all_earlier_ones_are_in() {
        let mut sample = Sample::new(1, 4);
        for (index, value) in [(3, 100.0), (1, 3.0), (0, 1.0)] {
            assert_eq!(sample.margin(), None);
            sample.insert(index, value);
        }
        assert_eq!((sample.len(), sample.mean(), sample.margin()), (2, 2.0, Some(12.706)));
    }
}
