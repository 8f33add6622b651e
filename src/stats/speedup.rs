//! How many times as fast one row is as another, with an interval of its own.
//!
//! Two samples of one round saw the same machine, so its speed drops out of their ratio:
//!
//! ```text
//! round      1     2     3     4
//! slow     1.03  1.44  1.24  1.03     each row alone scatters by 40%,
//! fast     1.00  1.40  1.20  1.00
//! ratio    1.03  1.03  1.03  1.03     but the ratios do not
//! ```
//!
//! The speed-up is the median of those ratios. Rows that share too few rounds, such as those of two
//! launches, have the ratio of their medians instead, with the two intervals combined.

use std::collections::HashMap;

use super::change::Timings;
use super::estimate::{ENOUGH_SAMPLES, Estimate};

/// A lone ratio, or a lone time within a ratio, is trusted to within this factor. A shared machine's
/// speed moves by about a third.
const LONE_SAMPLE_FACTOR: f64 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Speedup {
    pub(crate) ratio: f64,
    /// How far the interval reaches below and above it, as logarithms of factors.
    arms: [f64; 2],
    /// How many pairs it rests on, or how many samples the side with fewer has.
    samples: usize,
}

impl Speedup {
    /// That of a row over itself.
    pub(crate) const NONE: Speedup = Speedup { ratio: 1.0, arms: [0.0; 2], samples: usize::MAX };

    /// The speed-up of `row` over `other`. Their rounds can be paired only if they are from the
    /// same folder. `None` unless both have times.
    pub(crate) fn of(row: &Timings, other: &Timings, is_same_folder: bool) -> Option<Speedup> {
        let samples = row.seconds.len().min(other.seconds.len());
        let ratios = if is_same_folder { paired_ratios(row, other) } else { Vec::new() };
        if 2 * ratios.len() >= samples {
            return Speedup::median_of(&ratios);
        }
        let (row, other) = (Speedup::median_of(&row.seconds)?, Speedup::median_of(&other.seconds)?);
        let arms = [other.arms[0].hypot(row.arms[1]), other.arms[1].hypot(row.arms[0])];
        Some(Speedup { ratio: other.ratio / row.ratio, arms, samples })
    }

    fn median_of(values: &[f64]) -> Option<Speedup> {
        let Estimate { median, interval } = Estimate::within(values, LONE_SAMPLE_FACTOR)?;
        let factors = interval.map_or([LONE_SAMPLE_FACTOR; 2], |it| [median / it.0, it.1 / median]);
        Some(Speedup { ratio: median, arms: factors.map(f64::ln), samples: values.len() })
    }

    /// The geometric mean of speed-ups on separate cases, whose errors are independent.
    pub(crate) fn mean(all: &[Speedup]) -> Option<Speedup> {
        let samples = all.iter().map(|it| it.samples).min()?;
        let count = all.len() as f64;
        let ratio = (all.iter().map(|it| it.ratio.ln()).sum::<f64>() / count).exp();
        let arms =
            [0, 1].map(|arm| all.iter().map(|it| it.arms[arm]).fold(0.0, f64::hypot) / count);
        Some(Speedup { ratio, arms, samples })
    }

    /// The 95% interval; `None` if it rests on one sample.
    pub(crate) fn interval(&self) -> Option<(f64, f64)> {
        let [below, above] = self.arms.map(f64::exp);
        (self.samples > 1).then_some((self.ratio / below, self.ratio * above))
    }

    /// The least that it may be, even if it rests on one sample.
    pub(crate) fn least(&self) -> f64 {
        self.ratio / self.arms[0].exp()
    }

    /// Whether its whole interval lies on one side of 1.
    pub(crate) fn is_clear(&self) -> bool {
        // Equal times on a coarse clock put an end of the interval at exactly 1, but for rounding.
        self.ratio.ln().abs() > self.arms[usize::from(self.ratio < 1.0)] + 1e-9
    }

    /// Whether its interval may be wide only for want of samples.
    pub(crate) fn has_few_samples(&self) -> bool {
        self.samples < ENOUGH_SAMPLES
    }
}

/// The time of `other` over that of `row`, in each round that has both.
fn paired_ratios(row: &Timings, other: &Timings) -> Vec<f64> {
    fn by_round(timings: &Timings) -> impl Iterator<Item = ((u32, u32), f64)> {
        let samples = timings.conditions.iter().zip(&timings.seconds);
        samples.filter_map(|(when, &seconds)| Some(((when.launch, when.round?), seconds)))
    }
    let mut others: HashMap<_, _> = by_round(other).collect();
    by_round(row).filter_map(|(round, seconds)| Some(others.remove(&round)? / seconds)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Conditions;

    /// Two rows on a machine whose speed jumps by up to 40% from round to round. The first is 3%
    /// faster, and each sample has 1% of skewed noise.
    fn rows(rounds: u32, random: &mut oorandom::Rand64) -> [Timings; 2] {
        let mut rows = [Timings::default(), Timings::default()];
        for round in 0..rounds {
            let machine = 1.0 + 0.4 * random.rand_float();
            for (row, work) in rows.iter_mut().zip([1.0, 1.03]) {
                row.seconds.push(work * machine * (1.0 - 0.01 * random.rand_float().ln()));
                let round = Some(round);
                row.conditions.push(Conditions { launch: 1, round, gauge_seconds: None });
            }
        }
        rows
    }

    /// Of 1,000 trials, how many intervals cover the truth, and how many are clear.
    fn trials(rounds: u32, is_same_folder: bool) -> (usize, usize) {
        let mut random = oorandom::Rand64::new(1);
        let (mut covered, mut clear) = (0, 0);
        for _ in 0..1000 {
            let [fast, slow] = rows(rounds, &mut random);
            let speedup = Speedup::of(&fast, &slow, is_same_folder).unwrap();
            let (low, high) = speedup.interval().unwrap();
            covered += usize::from((low..=high).contains(&1.03));
            clear += usize::from(speedup.is_clear());
        }
        (covered, clear)
    }

    #[test]
    fn intervals_cover_the_true_ratio() {
        for rounds in [2, 3, 5, 6, 20, 100] {
            for is_same_folder in [true, false] {
                let (covered, _) = trials(rounds, is_same_folder);
                assert!(covered >= 940, "{covered} of 1000 in {rounds} rounds");
            }
        }
    }

    #[test]
    fn only_pairs_see_through_the_machines_moods() {
        assert!(trials(20, true).1 >= 990);
        assert!(trials(20, false).1 <= 10);
    }
}
