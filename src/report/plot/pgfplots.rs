//! Writes a [`Chart`] for LaTeX's pgfplots, so that it takes the fonts of a paper.

use super::canvas::PALETTE;
use super::chart::{Axis, Chart, Point, Step};
use crate::report::formats::latex::escape;

const MARKS: [&str; 7] = ["*", "square*", "triangle*", "diamond*", "pentagon*", "star", "o"];
const DASHES: [&str; 4] = ["solid", "dashed", "densely dotted", "dashdotted"];
/// Longer labels leave no room for a second column in the legend.
const SHORT_LABEL: usize = 24;

/// A `tikzpicture` that is as wide as the text. Its title is a comment, to write the caption from.
pub(super) fn picture(chart: &Chart) -> String {
    let [x, y] = chart.axes();
    let is_short = chart.lines.iter().all(|line| line.label.chars().count() <= SHORT_LABEL);
    let mut text = format!(
        r"% Needs \usepackage{{pgfplots}} and \pgfplotsset{{compat=1.16}}.
% {}
\begin{{tikzpicture}}
\begin{{axis}}[width=0.95\linewidth, height=0.6\linewidth, grid=major, unbounded coords=jump,
  {}
  {}
  scaled ticks=false, tick label style={{font=\footnotesize}}, legend cell align=left,
  legend columns={}, legend style={{at={{(0.5,0)}}, yshift=-3em, anchor=north, draw=none}}]
",
        escape(&chart.title),
        options('x', &x),
        options('y', &y),
        if is_short { 2 } else { 1 },
    );
    // A line without points would lose its place in the legend to the next.
    let lines = chart.styled_lines().into_iter().filter(|it| it.0.points().next().is_some());
    for (row, (line, color, dashes)) in lines.enumerate() {
        text += &format!(
            r"\definecolor{{line{row}}}{{HTML}}{{{}}}
\addplot[line{row}, thick, {}, mark={}, mark options=solid, error bars/.cd, y dir=both, y explicit]
  coordinates {{{}}};
\addlegendentry{{{}}}
",
            &PALETTE[color % PALETTE.len()][1..],
            DASHES[dashes % DASHES.len()],
            MARKS[row % MARKS.len()],
            Vec::from_iter(line.steps.iter().map(coordinate)).join("\n    "),
            escape(&line.label),
        );
    }
    if let Some(end) = chart.ideal() {
        text += &format!("\\addplot[gray, dashed] coordinates {{(1,1) ({end},{end})}};\n");
        text += "\\addlegendentry{ideal}\n";
    }
    text + "\\end{axis}\n\\end{tikzpicture}\n"
}

fn options(name: char, axis: &Axis) -> String {
    let ticks = Vec::from_iter(axis.ticks.iter().map(|tick| format!("{:e}", *tick as f32)));
    let labels = axis.ticks.iter().map(|&tick| format!("{{{}}}", escape(&axis.tick_label(tick))));
    format!(
        "{name}label={{{}}}, {name}mode={}, {name}min={:.4e}, {name}max={:.4e},\n  \
         {name}tick={{{}}}, {name}ticklabels={{{}}},",
        escape(&axis.caption),
        if axis.is_log() { "log" } else { "normal" },
        axis.range.start,
        axis.range.end,
        ticks.join(","),
        Vec::from_iter(labels).join(","),
    )
}

/// A point with its error bar, or else a break in the line.
fn coordinate(step: &Step) -> String {
    let Some(Point { x, y, interval }) = step.point() else { return "(nan,nan)".into() };
    let bar = |(low, high)| format!(" -= (0,{:.2e}) += (0,{:.2e})", y - low, high - y);
    format!("({x:.4e},{y:.4e}){}", interval.map(bar).unwrap_or_default())
}
