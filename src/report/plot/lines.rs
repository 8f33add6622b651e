//! Draws a [`LineChart`]. Lines differ in marker and dashes as well as in color.

use plotters::prelude::{Color, PathElement, RGBColor, ShapeStyle, TRANSPARENT};
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, format_value};
use super::canvas::{self, BOTTOM, Canvas, Drawn, FAINT, Frame, INK, Layout, PALETTE, Pixel, TOP};
use super::canvas::{MARGIN, NARROW_WIDTH};
use super::chart::{Line, LineChart, Step};
use crate::report::grouping::grouped;

/// The length of the piece of line that stands before a label in the legend.
const KEY_LENGTH: i32 = 40;
const LEGEND_ROW_HEIGHT: i32 = 21;
/// More lines than this cannot be told apart, so the rest are left out.
const MAX_LINES: usize = 36;
/// A line with more points has markers at only some of them, so that they do not merge.
const MAX_MARKERS: usize = 40;
/// `style.css` draws lines of these opacities solid, dashed, dotted and dash-dotted. The dashes of
/// `plotters` are separate lines on whole pixels, which look uneven.
const DASHES: [f64; 4] = [1.0, 0.99, 0.98, 0.97];
/// The corners of each marker around its center: a disc, a square, a triangle pointing up, a
/// diamond, a triangle pointing down, a star and a triangle pointing right.
#[rustfmt::skip]
const MARKERS: [&[Pixel]; 7] = [
    &[(1, -4), (3, -3), (4, -1), (4, 1), (3, 3), (1, 4), (-1, 4), (-3, 3), (-4, 1), (-4, -1), (-3, -3), (-1, -4)],
    &[(4, -4), (4, 4), (-4, 4), (-4, -4)],
    &[(0, -6), (5, 3), (-5, 3)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 6), (5, -3), (-5, -3)],
    &[(0, -6), (2, -2), (6, -2), (3, 1), (4, 5), (0, 3), (-4, 5), (-3, 1), (-6, -2), (-2, -2)],
    &[(6, 0), (-3, 5), (-3, -5)],
];
/// The marker of a wrong answer.
const CROSS: &[Pixel] = &[(6, -6), (2, 0), (6, 6), (0, 2), (-6, 6), (-2, 0), (-6, -6), (0, -2)];
const CROSS_SPACING: i32 = 12;

/// Where the parts of a chart stand, in pixels.
struct Places {
    /// The left edge of the frame.
    left: i32,
    /// The bottom right corner of the frame.
    corner: Pixel,
    /// The start of the legend's first row. It is outside the frame, where it covers no data.
    legend: Pixel,
}

impl Places {
    fn of(layout: Layout) -> Places {
        match layout {
            Layout::Wide => Places { left: 100, corner: (604, 420), legend: (628, TOP + 6) },
            Layout::Narrow => {
                let corner = (NARROW_WIDTH - 20, 340);
                Places { left: 88, corner, legend: (MARGIN, corner.1 + BOTTOM + 6) }
            }
        }
    }

    fn legend_row(&self, row: usize) -> Pixel {
        (self.legend.0, self.legend.1 + LEGEND_ROW_HEIGHT * row as i32)
    }
}

/// How one line looks.
struct Look {
    color: RGBColor,
    /// The color again, with the line's width and dashes.
    stroke: ShapeStyle,
    marker: &'static [Pixel],
}

/// The chart as SVG, or `None` if it has no points.
pub(super) fn draw(chart: &LineChart, layout: Layout) -> Option<String> {
    let mut lines: Vec<_> = chart
        .lines
        .iter()
        .filter(|line| line.points().next().is_some() || line.wrong_xs().next().is_some())
        .collect();
    let left_out = lines.split_off(MAX_LINES.min(lines.len())).len();
    let note = (left_out > 0).then(|| format!("{left_out} more are not drawn"));

    let points = lines.iter().flat_map(|line| line.points());
    let mut xs: Vec<_> = points.clone().map(|point| point.x).collect();
    let last_x = xs.iter().copied().reduce(f64::max)?;
    xs.extend(lines.iter().flat_map(|line| line.wrong_xs()));
    let mut ys: Vec<_> = points.clone().map(|point| point.y).collect();
    ys.extend(points.filter_map(|point| point.interval).flat_map(|(low, high)| [low, high]));
    ys.extend(chart.has_ideal.then_some(last_x));
    let (x, y) = (Axis::new(chart.x, &xs), Axis::new(chart.y, &ys));

    // The legend lists the ideal, the lines and the note, in that order.
    let first_row = usize::from(chart.has_ideal);
    let label_width = canvas::label_width(lines.iter().map(|line| &line.label).chain(&note));
    let note_row = first_row + lines.len();
    let places = Places::of(layout);
    let width = places.legend.0 + KEY_LENGTH + label_width.max(KEY_LENGTH) + 20;
    let height = places.legend_row(note_row + usize::from(note.is_some())).1;
    let size = (width.max(NARROW_WIDTH), height.max(places.corner.1 + BOTTOM));
    Some(canvas::svg(&chart.title, layout, size, |canvas| {
        let frame = canvas::frame(canvas, places.left, places.corner, &x, &y)?;
        if chart.has_ideal {
            let stroke = FAINT.mix(DASHES[1]).into();
            frame.draw(&PathElement::new([(1.0, 1.0), (last_x, last_x)], stroke))?;
            draw_legend_row(canvas, places.legend_row(0), "ideal", stroke)?;
        }
        let looks = with_looks(&lines);
        for (row, (line, look)) in (first_row..).zip(&looks) {
            draw_line(canvas, &frame, chart, line, look)?;
            let key_center =
                draw_legend_row(canvas, places.legend_row(row), &line.label, look.stroke)?;
            draw_marker(canvas, key_center, look, &line.label)?;
        }
        draw_wrong_answers(canvas, &frame, chart, &looks)?;
        if let Some(note) = &note {
            draw_legend_row(canvas, places.legend_row(note_row), note, TRANSPARENT.into())?;
        }
        Ok(())
    }))
}

/// Each solver gets a color and each of its lines other dashes. The marker changes with every line.
fn with_looks<'a>(lines: &[&'a Line]) -> Vec<(&'a Line, Look)> {
    let solvers = grouped(lines.iter().map(|&line| (line.solver, line)));
    let mut looks = Vec::new();
    for (&solver, lines) in &solvers {
        for (index, &line) in lines.iter().enumerate() {
            let color = PALETTE[if solvers.len() > 1 { solver } else { index } % PALETTE.len()];
            let stroke = color.mix(DASHES[index % DASHES.len()]).stroke_width(2);
            looks
                .push((line, Look { color, stroke, marker: MARKERS[looks.len() % MARKERS.len()] }));
        }
    }
    looks
}

/// Draws the line with its intervals and markers.
fn draw_line(canvas: &Canvas, frame: &Frame, chart: &LineChart, line: &Line, look: &Look) -> Drawn {
    for unbroken in line.steps.split(|step| step.point().is_none()).filter(|it| it.len() > 1) {
        let points = unbroken.iter().filter_map(Step::point);
        let path: Vec<_> = points.map(|point| (point.x, point.y)).collect();
        frame.draw(&PathElement::new(path, look.stroke))?;
    }
    // Counting from the end gives the last point a marker.
    for point in line.points().rev().step_by(line.steps.len().div_ceil(MAX_MARKERS)) {
        if let Some((low, high)) = point.interval {
            frame.draw(&PathElement::new([(point.x, low), (point.x, high)], look.color))?;
        }
        let x = format_value(chart.x.scale, point.x);
        let y = format_value(chart.y.scale, point.y);
        let center = frame.map_coordinate(&(point.x, point.y));
        draw_marker(canvas, center, look, &format!("{} at {x}: {y}", line.label))?;
    }
    Ok(())
}

/// Draws a cross above the frame for each wrong answer, in its line's color. Crosses at the same x
/// stand side by side.
fn draw_wrong_answers(
    canvas: &Canvas,
    frame: &Frame,
    chart: &LineChart,
    looks: &[(&Line, Look)],
) -> Drawn {
    let wrong = looks.iter().flat_map(|(line, look)| {
        line.wrong_xs().map(move |x| (frame.map_coordinate(&(x, 1.0)).0, (line, look, x)))
    });
    for (center, answers) in grouped(wrong) {
        let first = center - CROSS_SPACING * (answers.len() as i32 - 1) / 2;
        for (index, (line, look, x)) in (0..).zip(answers) {
            let tooltip =
                format!("{} at {}: wrong answer", line.label, format_value(chart.x.scale, x));
            let cross = Look { marker: CROSS, ..*look };
            draw_marker(canvas, (first + CROSS_SPACING * index, TOP - 6), &cross, &tooltip)?;
        }
    }
    Ok(())
}

fn draw_marker(canvas: &Canvas, (x, y): Pixel, look: &Look, tooltip: &str) -> Drawn {
    let corners: Vec<_> = look.marker.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    canvas::shape(canvas, &corners, look.color, tooltip)
}

/// Draws a row of the legend, and returns the center of its piece of line. The legend of
/// `plotters` can only stand inside the frame, on top of the data.
fn draw_legend_row(
    canvas: &Canvas,
    (x, y): Pixel,
    label: &str,
    stroke: ShapeStyle,
) -> Drawn<Pixel> {
    canvas.draw(&PathElement::new([(x, y), (x + KEY_LENGTH, y)], stroke))?;
    canvas::label(canvas, label, (x + KEY_LENGTH + 8, y), INK, HPos::Left)?;
    Ok((x + KEY_LENGTH / 2, y))
}
