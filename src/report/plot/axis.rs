//! An axis for `plotters`: a range that covers the data, with ticks that have units.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::{RangedCoordf64, RangedCoordi64};
use plotters::prelude::{IntoLogRange, LogCoord, Ranged};

use super::chart::{Quantity, Scale};
use crate::report::units;

/// As many labels as fit along an axis, if they are as short as `20`.
const MAX_TICKS: usize = 13;
/// As many as fit if they are as long as `200,000`, or crowd toward the end of a log scale.
const MAX_LONG_TICKS: usize = 7;
/// The share of the data's span that is added at each end, to keep markers off the frame.
const MARGIN: f64 = 0.05;

/// One type for every [`Scale`], where `plotters` has a type for each.
#[derive(Clone)]
pub(super) struct Axis {
    pub(super) scale: Scale,
    pub(super) caption: String,
    /// The values at the two ends.
    pub(super) range: Range<f64>,
    /// The values that get a label and a grid line.
    pub(super) ticks: Vec<f64>,
}

impl Axis {
    /// An axis that covers `values`.
    pub(super) fn new(quantity: Quantity, values: &[f64]) -> Axis {
        // There are no ticks for a range that is infinite, or logarithmic from zero. These limits
        // lie beyond anything that a sample can hold.
        let most = values.iter().copied().fold(0.0, f64::max).clamp(1e-18, 1e36);
        let least = values.iter().copied().fold(most, f64::min).max(1e-18);
        let margin = if most > least { MARGIN * (most - least) } else { 0.5 };
        let log_margin = (most / least).powf(MARGIN).max(1.01);
        let range = match quantity.scale {
            Scale::Count => least - margin..most + margin,
            Scale::LogCount | Scale::LogTime => least / log_margin..most * log_margin,
            Scale::Time => 0.0..most,
            Scale::Ratio => 0.0..most.max(1.0) * (1.0 + MARGIN),
            Scale::Share => 0.0..1.0,
        };
        let ticks = match quantity.scale {
            Scale::Count if most < 1000.0 => even_ticks(&range, 1.0, MAX_TICKS),
            Scale::Count => even_ticks(&range, 1.0, MAX_LONG_TICKS),
            Scale::LogCount => log_ticks(&range, 1.0),
            Scale::Time => even_ticks(&range, 0.0, MAX_LONG_TICKS),
            Scale::LogTime => log_ticks(&range, 0.0),
            Scale::Ratio => even_ticks(&range, 0.1, MAX_TICKS),
            Scale::Share => vec![0.0, 0.25, 0.5, 0.75, 1.0],
        };
        Axis { scale: quantity.scale, caption: quantity.caption.into(), range, ticks }
    }
}

/// Evenly spaced round numbers in `range`, at least `min_step` apart.
fn even_ticks(range: &Range<f64>, min_step: f64, max_ticks: usize) -> Vec<f64> {
    // Ticks are sought among whole multiples of a small unit, since the search among floats takes
    // no least step and gives up on very small ranges.
    let unit = 10f64.powf((range.end - range.start).log10().floor() - 2.0).max(min_step);
    let multiples = (range.start / unit).ceil() as i64..(range.end / unit) as i64;
    let ticks = RangedCoordi64::from(multiples).key_points(max_ticks);
    ticks.into_iter().map(|multiple| multiple as f64 * unit).collect()
}

/// Round numbers in `range` for a log scale. `plotters` alone would leave a narrow range with one
/// tick or none, so the narrower the range, the finer the ticks:
///
/// | Range | Ticks |
/// | --- | --- |
/// | 3 to 20000 | 10, 100, 1000, 10000 |
/// | 3 to 60 | 5, 10, 20, 50 |
/// | 30 to 40 | 30, 32, 34, 36, 38, 40 |
fn log_ticks(range: &Range<f64>, min_step: f64) -> Vec<f64> {
    let factors: &[f64] = match range.end / range.start {
        ..10.0 => return even_ticks(range, min_step, MAX_LONG_TICKS),
        10.0..2000.0 => &[1.0, 2.0, 5.0],
        _ => &[1.0],
    };
    let exponents = range.start.log10().floor() as i64..range.end.log10().floor() as i64;
    let powers = RangedCoordi64::from(exponents).key_points(MAX_TICKS);
    let ticks = powers
        .iter()
        .flat_map(|&power| factors.iter().map(move |it| it * 10f64.powi(power as i32)));
    ticks.filter(|tick| range.contains(tick)).collect()
}

/// A value as a tooltip shows it.
pub(super) fn format_value(scale: Scale, value: f64) -> String {
    match scale {
        Scale::Count | Scale::LogCount => units::count(value.round() as u64),
        Scale::Time | Scale::LogTime => units::time(value),
        Scale::Ratio => units::ratio(value),
        Scale::Share => units::percent(value),
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let value = value.clamp(self.range.start, self.range.end);
        match self.scale {
            Scale::LogCount | Scale::LogTime => {
                LogCoord::from(self.range().log_scale()).map(&value, pixels)
            }
            _ => RangedCoordf64::from(self.range()).map(&value, pixels),
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    /// The label of a tick. Printing it as `f32` hides the rounding errors of `f64`.
    fn format_ext(&self, &tick: &f64) -> String {
        match self.scale {
            Scale::Time if tick == 0.0 => "0".into(),
            Scale::Time | Scale::LogTime => {
                let (number, unit) = units::time_parts(tick);
                format!("{} {unit}", number as f32)
            }
            Scale::LogCount if tick >= 1e12 => format!("{}T", (tick / 1e12) as f32),
            Scale::LogCount if tick >= 1e9 => format!("{}G", (tick / 1e9) as f32),
            Scale::LogCount if tick >= 1e6 => format!("{}M", (tick / 1e6) as f32),
            Scale::LogCount if tick >= 1e3 => format!("{}k", (tick / 1e3) as f32),
            Scale::Ratio => format!("{}×", tick as f32),
            Scale::Share => format!("{}%", 100.0 * tick),
            scale => format_value(scale, tick),
        }
    }
}
