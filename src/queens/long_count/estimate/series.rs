//! A stratified sample that may be stopped at any length, and its mean.
//!
//! Samples are dealt in turn to independent replicates. Each replicate is a Halton sequence with a
//! random shift of its own: its first 2^k points fall one in each of 2^k equal strata of the first
//! coordinate, and likewise by 3, 5, 7 and 11 in the others. Every point is still uniform, so each
//! replicate's mean is unbiased, and their spread gives Student's interval.

use std::collections::BTreeMap;

use oorandom::Rand64;

const REPLICATES: usize = 16;
const BASES: [usize; 5] = [2, 3, 5, 7, 11];
/// The two-sided 95% points of Student's t, from 1 degree of freedom.
const STUDENT: [f64; REPLICATES - 1] = [
    12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.160,
    2.145, 2.131,
];

pub(super) struct Series {
    shifts: [[f64; BASES.len()]; REPLICATES],
    limit: usize,
    drawn: usize,
    /// The sum of each replicate, over the first `len` samples.
    sums: [f64; REPLICATES],
    len: usize,
    /// Values wait here for all earlier ones, so that the threads have no say in the result, and
    /// a stop does not favor the quick samples.
    early: BTreeMap<usize, f64>,
}

impl Series {
    pub(super) fn new(seed: u64, limit: usize) -> Series {
        let mut random = Rand64::new(seed.into());
        let shifts = std::array::from_fn(|_| std::array::from_fn(|_| random.rand_float()));
        Series { shifts, limit, drawn: 0, sums: [0.0; REPLICATES], len: 0, early: BTreeMap::new() }
    }

    /// The index of the next sample to take.
    pub(super) fn draw(&mut self) -> Option<usize> {
        let index = (self.drawn < self.limit).then_some(self.drawn)?;
        self.drawn += 1;
        Some(index)
    }

    /// Where a sample lies, with each coordinate in 0..1.
    pub(super) fn point<const AXES: usize>(&self, index: usize) -> [f64; AXES] {
        let (turn, shift) = (index / REPLICATES, &self.shifts[index % REPLICATES]);
        std::array::from_fn(|axis| (mirrored_digits(turn, BASES[axis]) + shift[axis]).fract())
    }

    pub(super) fn put(&mut self, index: usize, value: f64) {
        self.early.insert(index, value);
        while let Some(value) = self.early.remove(&self.len) {
            self.sums[self.len % REPLICATES] += value;
            self.len += 1;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    fn means(&self) -> impl ExactSizeIterator<Item = f64> {
        let mean = |at: usize| self.sums[at] / (self.len - at).div_ceil(REPLICATES) as f64;
        (0..self.len.min(REPLICATES)).map(mean)
    }

    pub(super) fn mean(&self) -> f64 {
        self.means().sum::<f64>() / self.means().len() as f64
    }

    /// Half the width of the mean's 95% interval. Needs two samples.
    pub(super) fn margin(&self) -> f64 {
        let (count, mean) = (self.means().len(), self.mean());
        let squares: f64 = self.means().map(|value| (value - mean) * (value - mean)).sum();
        STUDENT[count - 2] * (squares / (count * (count - 1)) as f64).sqrt()
    }
}

/// The digits of `number`, mirrored about the point: 6 is 110 in base 2, which gives 0.011.
fn mirrored_digits(mut number: usize, base: usize) -> f64 {
    let (mut fraction, mut place) = (0.0, 1.0);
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
        let series = Series::new(1, usize::MAX);
        let stratum = |turn: usize| (32.0 * series.point::<1>(turn * REPLICATES + 3)[0]) as usize;
        let mut strata: Vec<_> = (0..32).map(stratum).collect();
        strata.sort_unstable();
        assert_eq!(strata, Vec::from_iter(0..32));
    }

    #[test]
    fn values_count_only_once_all_earlier_ones_are_in() {
        let mut series = Series::new(1, 4);
        [(3, 100.0), (1, 3.0), (0, 1.0)].into_iter().for_each(|(at, value)| series.put(at, value));
        assert_eq!((series.len(), series.mean(), series.margin()), (2, 2.0, 12.706));
    }
}
