//! The median and its interval: what measuring narrows and reporting shows.

/// Student's t at 97.5%, for one to four degrees of freedom.
const STUDENT: [f64; 4] = [12.706, 4.303, 3.182, 2.776];
/// A few samples that agree more closely than this do so by luck.
const LEAST_SCATTER: f64 = 0.005;
/// A lone sample has no interval. Comparisons trust it to within this factor.
const LONE_SAMPLE_FACTOR: f64 = 2.0;

/// A median time with its 95% confidence interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub(crate) median: f64,
    /// `None` for a lone sample.
    pub(crate) interval: Option<(f64, f64)>,
}

impl Estimate {
    /// `None` if there are no times. They must be positive.
    pub(crate) fn of(times: &[f64]) -> Option<Estimate> {
        let times = sorted(times);
        let median = (!times.is_empty()).then(|| quantile(&times, 0.5))?;
        let interval = match times.len() {
            1 => None,
            2..=5 => Some(small_sample_interval(&times, median)),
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

    /// The interval, or a generous stand-in for it.
    pub(crate) fn bounds(&self) -> (f64, f64) {
        self.interval
            .unwrap_or((self.median / LONE_SAMPLE_FACTOR, self.median * LONE_SAMPLE_FACTOR))
    }
}

/// How many of the sorted samples lie beyond each end of the interval. The number of samples
/// below the true median is binomial, whatever the distribution of the times.
fn ranks_outside(count: usize) -> usize {
    let n = count as f64;
    // In logarithms, because 2^-n underflows.
    let (mut log_chance, mut tail) = (-n * 2f64.ln(), 0.0);
    for below in 0..count {
        tail += log_chance.exp();
        if tail > 0.025 {
            return below.saturating_sub(1);
        }
        log_chance += ((n - below as f64) / (below as f64 + 1.0)).ln();
    }
    0
}

/// Under six samples even their whole range has less than 95%, so suppose log-normal times.
fn small_sample_interval(times: &[f64], median: f64) -> (f64, f64) {
    let n = times.len() as f64;
    let mean = times.iter().map(|time| time.ln()).sum::<f64>() / n;
    let variance = times.iter().map(|time| (time.ln() - mean).powi(2)).sum::<f64>() / (n - 1.0);
    let factor =
        (STUDENT[times.len() - 2] * (variance.max(LEAST_SCATTER.powi(2)) / n).sqrt()).exp();
    // A second sample must not make the first one count for less.
    let factor = factor.min(LONE_SAMPLE_FACTOR);
    (times[0].min(median / factor), times[times.len() - 1].max(median * factor))
}

pub(crate) fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// Interpolates between the values, of which there must be at least one.
pub(crate) fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let rank = fraction * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    below + (above - below) * rank.fract()
}

pub(crate) fn median(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| quantile(&sorted(values), 0.5))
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
