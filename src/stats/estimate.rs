//! A median time and its confidence interval.
//!
//! With six samples or more, the interval runs between two of the samples, chosen by the sign
//! test: of 20 sorted samples, from the 6th to the 15th. That assumes nothing about how times are
//! distributed. With fewer, even the whole range covers the median less than 95% of the time, so
//! the interval comes from Student's t on the logarithms instead.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::statistics::Statistics;

use super::summary::{quantile, sorted};

/// The chance that the true median lies beyond one given end of the 95% interval.
const TAIL: f64 = 0.025;
/// The fewest samples for the sign test.
pub(super) const ENOUGH_SAMPLES: usize = 6;
/// The least standard deviation of the logarithms that we believe. A few samples that agree more
/// closely do so by luck.
const LEAST_SCATTER: f64 = 0.005;
/// A lone sample has no interval. Comparisons trust it to within this factor.
const LONE_SAMPLE_FACTOR: f64 = 2.0;

/// A median time with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) median: f64,
    /// The low end and the high end; `None` for a lone sample.
    pub(crate) interval: Option<(f64, f64)>,
}

impl Estimate {
    /// `None` if there are no times. They must be positive.
    pub(crate) fn of(times: &[f64]) -> Option<Estimate> {
        Estimate::within(times, LONE_SAMPLE_FACTOR)
    }

    /// The same, where one sample is trusted to `within` a factor. A second one must not make the
    /// first count for less, so that factor also bounds the interval of a few.
    pub(super) fn within(times: &[f64], within: f64) -> Option<Estimate> {
        let times = sorted(times);
        let median = (!times.is_empty()).then(|| quantile(&times, 0.5))?;
        let interval = match times.len() {
            1 => None,
            2..ENOUGH_SAMPLES => Some(small_sample_interval(&times, median, within)),
            count => {
                let outside = ranks_outside(count);
                Some((times[outside], times[count - 1 - outside]))
            }
        };
        Some(Estimate { median, interval })
    }

    /// The longer arm of the interval, as a fraction of the median.
    pub(crate) fn margin(&self) -> Option<f64> {
        let (low, high) = self.interval?;
        Some((high - self.median).max(self.median - low) / self.median)
    }

    /// The interval or, for a lone sample, a generous stand-in for it.
    pub(crate) fn bounds(&self) -> (f64, f64) {
        self.interval
            .unwrap_or((self.median / LONE_SAMPLE_FACTOR, self.median * LONE_SAMPLE_FACTOR))
    }
}

/// How many of `count` sorted samples lie beyond each end of the interval. Each sample falls
/// below the true median with a chance of one half, so the number that do is binomial.
fn ranks_outside(count: usize) -> usize {
    let below_median = Binomial::new(0.5, count as u64).expect("one half is a probability");
    // Not `inverse_cdf`, which panics for some large counts.
    let ranks = Vec::from_iter(1..count as u64 / 2);
    ranks.partition_point(|&rank| below_median.cdf(rank) <= TAIL)
}

/// The interval of two to five sorted times, supposing that they are log-normal.
fn small_sample_interval(times: &[f64], median: f64, within: f64) -> (f64, f64) {
    let count = times.len() as f64;
    let student = StudentsT::new(0.0, 1.0, count - 1.0).expect("there are two times or more");
    // To three decimals, as tables print it, so that stored samples keep giving the same report.
    let t = (1000.0 * student.inverse_cdf(1.0 - TAIL)).round() / 1000.0;
    let scatter = times.iter().map(|time| time.ln()).std_dev().max(LEAST_SCATTER);
    let factor = (t * scatter / count.sqrt()).exp().min(within);
    (times[0].min(median / factor), times[times.len() - 1].max(median * factor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_lie_at_the_ranks_of_the_sign_test() {
        for (count, low, high) in [(6, 1, 6), (9, 2, 8), (20, 6, 15), (100, 40, 61)] {
            let times: Vec<f64> = (1..=count).rev().map(f64::from).collect();
            let estimate = Estimate::of(&times).unwrap();
            assert_eq!(estimate.median, f64::from(count + 1) / 2.0);
            assert_eq!(estimate.interval, Some((low.into(), high.into())));
        }
        assert_eq!(ranks_outside(1_000_000), 499_019);
    }

    #[test]
    fn few_samples_claim_little() {
        assert_eq!(Estimate::of(&[]), None);
        assert_eq!(Estimate::of(&[3.0]).unwrap().interval, None);
        assert!(Estimate::of(&[1.0, 1.02]).unwrap().margin().unwrap() > 0.1);
        assert_eq!(Estimate::of(&[1.0, 2.0]).unwrap().interval, Some((0.75, 3.0)));
    }

    #[test]
    fn intervals_cover_the_true_median_of_skewed_times() {
        let mut random = oorandom::Rand64::new(1);
        for count in [2, 3, 5, 6, 12, 40] {
            let covers = |_: &u32| {
                let time = |_| 1.0 - 0.1 * random.rand_float().ln();
                let times: Vec<f64> = (0..count).map(time).collect();
                let (low, high) = Estimate::of(&times).unwrap().bounds();
                (low..=high).contains(&(1.0 + 0.1 * 2f64.ln()))
            };
            let covered = (0..2000).filter(covers).count();
            // Only the intervals from ranks are free of any supposition about the distribution.
            assert!(
                covered >= if count < 6 { 1800 } else { 1880 },
                "{covered} of 2000 with {count} samples"
            );
        }
    }
}
