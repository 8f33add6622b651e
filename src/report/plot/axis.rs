//! Axes: a range with round ticks, and the place of a value on it.

use crate::report::units;

const MOST_TICKS: f64 = 13.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// Linear, with ticks at whole numbers.
    Whole,
    /// Linear, for ratios.
    FromZero,
    LogTime,
    LogCount,
}

impl Scale {
    /// A value as a tooltip shows it.
    pub(super) fn show(self, value: f64) -> String {
        match self {
            Scale::Whole | Scale::LogCount => units::count(value.round() as u64),
            Scale::FromZero => units::ratio(value),
            Scale::LogTime => units::time(value),
        }
    }

    fn tick_label(self, value: f64) -> String {
        let short = |number: f64| (number * 1e6).round() / 1e6;
        match self {
            Scale::LogTime => {
                let (number, unit) = units::time_parts(value);
                format!("{} {unit}", short(number))
            }
            Scale::FromZero => format!("{}×", short(value)),
            Scale::LogCount if value >= 1e6 => format!("{}M", short(value / 1e6)),
            Scale::Whole | Scale::LogCount => self.show(value),
        }
    }

    fn straightened(self, value: f64) -> f64 {
        if matches!(self, Scale::LogTime | Scale::LogCount) { value.log10() } else { value }
    }
}

pub(super) struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    ticks: Vec<f64>,
}

impl Axis {
    /// Covers `values`, of which there is at least one.
    pub(super) fn new(scale: Scale, values: impl Iterator<Item = f64>) -> Axis {
        let span = |(least, most): (f64, f64), value| (least.min(value), most.max(value));
        let (least, most) = values.fold((f64::INFINITY, 0.0), span);
        let (low, high, ticks) = match scale {
            Scale::Whole => {
                let step = round_step((most - least) / MOST_TICKS).max(1.0);
                let margin = (0.03 * (most - least)).max(if most > least { 0.0 } else { 1.0 });
                let ticks = multiples(step, (least / step).ceil(), (most / step).floor());
                (least - margin, most + margin, ticks)
            }
            Scale::FromZero => {
                let step = round_step(most / 8.0);
                let steps = (1.02 * most / step).ceil();
                (0.0, steps * step, multiples(step, 0.0, steps))
            }
            Scale::LogTime | Scale::LogCount => {
                let ticks = log_ticks(least, most, scale == Scale::LogTime);
                (ticks[0], ticks[ticks.len() - 1], ticks)
            }
        };
        Axis { scale, low, high, ticks }
    }

    /// From 0 at the low end to 1 at the high end, where values beyond the ends also go.
    pub(super) fn place(&self, value: f64) -> f64 {
        let [value, low, high] = [value, self.low, self.high].map(|it| self.scale.straightened(it));
        ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    pub(super) fn high(&self) -> f64 {
        self.high
    }

    /// The place and the label of each.
    pub(super) fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        self.ticks.iter().map(|&tick| (self.place(tick), self.scale.tick_label(tick)))
    }
}

/// The least of 1, 2 or 5 times a power of ten that reaches `least`.
fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|it| it * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

fn multiples(step: f64, first: f64, last: f64) -> Vec<f64> {
    (first as i64..=last as i64).map(|multiple| multiple as f64 * step).collect()
}

/// At least two ticks that enclose the range: powers of ten, with 2 and 5 if it is narrow.
fn log_ticks(least: f64, most: f64, allows_fine: bool) -> Vec<f64> {
    let (first, last) = (least.log10().floor() as i32, most.log10().floor() as i32 + 1);
    if allows_fine && most / least < 300.0 {
        let decade = |power| [1.0, 2.0, 5.0].map(|factor| factor * 10f64.powi(power));
        let ticks: Vec<_> = (first - 1..=last).flat_map(decade).collect();
        let start = ticks.iter().rposition(|&tick| tick <= least).unwrap_or(0);
        let end = ticks.iter().position(|&tick| tick > most).unwrap_or(ticks.len() - 1);
        return ticks[start..=end].to_vec();
    }
    let stride = (f64::from(last - first) / MOST_TICKS).ceil() as i32;
    (first..last + stride).step_by(stride as usize).map(|power| 10f64.powi(power)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: Scale, values: [f64; 2]) -> String {
        let axis = Axis::new(scale, values.into_iter());
        assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.place(value))));
        axis.ticks().map(|(_, label)| label).collect::<Vec<_>>().join("|")
    }

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        assert_eq!(labels(Scale::Whole, [8.0, 11.0]), "8|9|10|11");
        assert_eq!(labels(Scale::Whole, [8.0, 8.0]), "8");
        assert_eq!(labels(Scale::FromZero, [1.0, 2.0]), "0×|0.5×|1×|1.5×|2×|2.5×");
        assert_eq!(labels(Scale::LogTime, [3e-4, 0.2]), "100 µs|1 ms|10 ms|100 ms|1 s");
        assert_eq!(labels(Scale::LogTime, [1.0, 1.0]), "1 s|2 s");
        assert_eq!(labels(Scale::LogCount, [2e4, 3e6]), "10,000|100,000|1M|10M");
    }
}
