//! What a chart shows, and along which axes: numbers and plain text, with no pixels or markup.

use std::ops::Range;

use crate::report::{grouped, units};

/// As many labels as fit along an axis, if they are as short as `20`.
const MAX_TICKS: f64 = 13.0;
/// As many as fit if they are as long as `200,000`, or crowd toward the end of a log scale.
const MAX_LONG_TICKS: f64 = 7.0;
/// The share of the data's span that is added at each end, to keep markers off the frame.
const MARGIN: f64 = 0.05;

/// The kind of number along an axis, which decides its spacing, ticks and units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// Whole numbers, evenly spaced.
    Count,
    /// Whole numbers, on a log scale.
    LogCount,
    /// Seconds, evenly spaced from zero.
    Time,
    /// Seconds, on a log scale.
    LogTime,
    /// Factors such as `2×`, evenly spaced from zero.
    Ratio,
    /// Fractions from 0 to 1, shown as percentages.
    Share,
}

/// What an axis measures: its caption, and its scale.
pub(super) type Quantity = (&'static str, Scale);

/// Lines through measured points, with a legend.
pub(super) struct Chart {
    pub(super) title: String,
    pub(super) x: Quantity,
    pub(super) y: Quantity,
    pub(super) lines: Vec<Line>,
}

/// One entry of the legend, and its steps from left to right.
pub(super) struct Line {
    pub(super) label: String,
    /// The place of its solver in the workload, which gives it the same color in every chart.
    pub(super) solver: usize,
    pub(super) steps: Vec<Step>,
}

/// What came of one run. A line is drawn only between points that follow each other.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Point(Point),
    /// A wrong answer at this x. It has no y, and is marked above the frame.
    Wrong(f64),
    /// Any other run that has no place in the chart, such as one that timed out.
    Gap,
}

/// One measurement, in the units of the chart's axes.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    /// The low and high ends of the confidence interval of `y`.
    pub(super) interval: Option<(f64, f64)>,
}

impl Step {
    pub(super) fn point(&self) -> Option<Point> {
        if let Step::Point(point) = self { Some(*point) } else { None }
    }
}

impl Line {
    pub(super) fn points(&self) -> impl DoubleEndedIterator<Item = Point> + Clone {
        self.steps.iter().filter_map(Step::point)
    }

    /// The places along the x axis of its wrong answers.
    pub(super) fn wrong_xs(&self) -> impl Iterator<Item = f64> {
        self.steps.iter().filter_map(|it| if let Step::Wrong(x) = it { Some(*x) } else { None })
    }
}

impl Chart {
    pub(super) fn points(&self) -> impl Iterator<Item = Point> + Clone {
        self.lines.iter().flat_map(Line::points)
    }

    /// Where the ideal speed-up, y = x, ends. Only a chart of ratios has one.
    pub(super) fn ideal(&self) -> Option<f64> {
        self.points().map(|point| point.x).reduce(f64::max).filter(|_| self.y.1 == Scale::Ratio)
    }

    /// The x axis and the y axis, which cover all that there is to draw.
    pub(super) fn axes(&self) -> [Axis; 2] {
        let xs = self.points().map(|it| it.x).chain(self.lines.iter().flat_map(Line::wrong_xs));
        let ends = self.points().filter_map(|it| it.interval).flat_map(|(low, high)| [low, high]);
        let ys = self.points().map(|it| it.y).chain(ends).chain(self.ideal());
        [Axis::new(self.x, &Vec::from_iter(xs)), Axis::new(self.y, &Vec::from_iter(ys))]
    }

    /// Each line with the numbers of its color and its dashes. A solver has one color, and each of
    /// its lines other dashes. If there is only one solver, its lines differ in both.
    pub(super) fn styled_lines(&self) -> Vec<(&Line, usize, usize)> {
        let solvers = grouped(self.lines.iter().map(|line| (line.solver, line)));
        let color = |line: &Line, index| if solvers.len() > 1 { line.solver } else { index };
        let lines = solvers.values().flat_map(|lines| lines.iter().enumerate());
        lines.map(|(index, &line)| (line, color(line, index), index)).collect()
    }
}

pub(super) struct Axis {
    pub(super) caption: String,
    scale: Scale,
    /// The values at the two ends.
    pub(super) range: Range<f64>,
    /// The values that get a label and a grid line.
    pub(super) ticks: Vec<f64>,
}

impl Axis {
    /// An axis that covers `values`.
    pub(super) fn new((caption, scale): Quantity, values: &[f64]) -> Axis {
        // There are no ticks for a range that is infinite, or logarithmic from zero. These limits
        // lie beyond anything that a sample can hold.
        let most = values.iter().copied().fold(0.0, f64::max).clamp(1e-18, 1e36);
        let least = values.iter().copied().fold(most, f64::min).max(1e-18);
        let margin = (MARGIN * (most - least)).max(0.1);
        let log_margin = (most / least).powf(MARGIN).max(1.01);
        let range = match scale {
            Scale::Count => least - margin..most + margin,
            Scale::LogCount | Scale::LogTime => least / log_margin..most * log_margin,
            Scale::Time => 0.0..most,
            Scale::Ratio | Scale::Share => 0.0..most.max(1.0) * (1.0 + MARGIN),
        };
        let ticks = match scale {
            Scale::Count if most < 1000.0 => even_ticks(&range, 1.0, MAX_TICKS),
            Scale::Count => even_ticks(&range, 1.0, MAX_LONG_TICKS),
            Scale::LogCount => log_ticks(&range, 1.0),
            Scale::Time | Scale::Share => even_ticks(&range, 0.0, MAX_LONG_TICKS),
            Scale::LogTime => log_ticks(&range, 0.0),
            Scale::Ratio => even_ticks(&range, 0.1, MAX_TICKS),
        };
        Axis { caption: caption.into(), scale, range, ticks }
    }

    pub(super) fn is_log(&self) -> bool {
        matches!(self.scale, Scale::LogCount | Scale::LogTime)
    }

    /// How far along the axis `value` lies, from 0 to 1.
    pub(super) fn fraction(&self, value: f64) -> f64 {
        let [start, end, value] = [self.range.start, self.range.end, value]
            .map(|it| if self.is_log() { it.ln() } else { it });
        // Unlike `clamp`, this also gives NaN a place.
        0f64.max((value - start) / (end - start)).min(1.0)
    }

    /// A value as a tooltip shows it.
    pub(super) fn value_label(&self, value: f64) -> String {
        match self.scale {
            Scale::Count | Scale::LogCount => units::count(value.round() as u64),
            Scale::Time | Scale::LogTime => units::time(value),
            Scale::Ratio => units::ratio(value),
            Scale::Share => format!("{:.0}%", 100.0 * value),
        }
    }

    /// The label of a tick. Printing it as `f32` hides the rounding errors of `f64`.
    pub(super) fn tick_label(&self, tick: f64) -> String {
        const PREFIXES: [(f64, &str); 5] =
            [(1.0, ""), (1e3, "k"), (1e6, "M"), (1e9, "G"), (1e12, "T")];
        let ((number, unit), gap) = match self.scale {
            Scale::Time if tick == 0.0 => return "0".into(),
            Scale::Time | Scale::LogTime => (units::time_parts(tick), " "),
            Scale::LogCount => (units::in_units(tick, &PREFIXES), ""),
            Scale::Ratio => ((tick, "×"), ""),
            Scale::Count | Scale::Share => return self.value_label(tick),
        };
        format!("{}{gap}{unit}", number as f32)
    }
}

/// Round numbers in `range`, in steps of 1, 2 or 5 times a power of ten, and at least `min_step`.
fn even_ticks(range: &Range<f64>, min_step: f64, max_ticks: f64) -> Vec<f64> {
    let rough = (range.end - range.start) / max_ticks;
    let power = 10f64.powf(rough.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= rough);
    let step = (factor.unwrap_or(10.0) * power).max(min_step);
    let multiples = (range.start / step).ceil() as i64..=(range.end / step) as i64;
    multiples.map(|multiple| multiple as f64 * step).collect()
}

/// Round numbers in `range` for a log scale. The narrower the range, the finer the ticks:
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
    let powers = even_ticks(&(range.start.log10().floor()..range.end.log10()), 1.0, MAX_TICKS);
    let ticks =
        powers.iter().flat_map(|&power| factors.iter().map(move |it| it * 10f64.powf(power)));
    ticks.filter(|tick| range.contains(tick)).collect()
}
