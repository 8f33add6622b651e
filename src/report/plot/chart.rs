//! What a chart shows: numbers and plain text, with nothing about pixels, colors or SVG.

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

/// What an axis measures.
#[derive(Clone, Copy)]
pub(super) struct Quantity {
    pub(super) caption: &'static str,
    pub(super) scale: Scale,
}

/// Lines through measured points, with a legend.
pub(super) struct LineChart {
    pub(super) title: String,
    pub(super) x: Quantity,
    pub(super) y: Quantity,
    pub(super) lines: Vec<Line>,
    /// Whether to draw y = x, the ideal speed-up, for comparison.
    pub(super) has_ideal: bool,
}

/// One entry of the legend, and its steps from left to right.
pub(super) struct Line {
    pub(super) label: String,
    /// The place of its solver in the workload, which gives it the same color in every chart that
    /// has several solvers.
    pub(super) solver: usize,
    pub(super) steps: Vec<Step>,
}

impl Line {
    pub(super) fn points(&self) -> impl DoubleEndedIterator<Item = &Point> + Clone {
        self.steps.iter().filter_map(Step::point)
    }

    /// The places along the x axis of its wrong answers.
    pub(super) fn wrong_xs(&self) -> impl Iterator<Item = f64> {
        self.steps.iter().filter_map(|step| match step {
            Step::Wrong { x } => Some(*x),
            _ => None,
        })
    }
}

/// What came of one run. A line is drawn only between points that follow each other.
pub(super) enum Step {
    Point(Point),
    /// A wrong answer, which has no y. It is marked above the frame.
    Wrong {
        x: f64,
    },
    /// Any other run that has no place in the chart, such as one that timed out.
    Gap,
}

impl Step {
    pub(super) fn point(&self) -> Option<&Point> {
        match self {
            Step::Point(point) => Some(point),
            _ => None,
        }
    }
}

/// One measurement, in the units of the chart's axes.
pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    /// The low and high ends of the confidence interval of `y`.
    pub(super) interval: Option<(f64, f64)>,
}

/// Horizontal bars: a group for each run, and in it a bar for each worker.
pub(super) struct BarChart {
    pub(super) title: String,
    /// What the length of a bar measures.
    pub(super) x: Quantity,
    pub(super) groups: Vec<BarGroup>,
    /// How many runs have no group, for lack of room.
    pub(super) left_out: usize,
}

/// The bars of one run.
pub(super) struct BarGroup {
    pub(super) label: String,
    /// A second, fainter line under the label.
    pub(super) detail: String,
    /// The length of each worker's bar, from 0 to 1.
    pub(super) shares: Vec<f64>,
}
