//! Draws a [`Chart`] as SVG. Lines differ in marker and dashes as well as in color.

use super::canvas::text_width;
use super::canvas::{BOTTOM, Canvas, FAINT, Frame, INK, MARGIN, PALETTE, Pixel, SOLID, TOP};
use super::chart::{Chart, Step};

/// The width in pixels of a picture for a phone, unless a label needs more.
const NARROW_WIDTH: f64 = 380.0;
/// The length of the piece of line that stands before a label in the legend.
const KEY_LENGTH: f64 = 40.0;
const LEGEND_ROW_HEIGHT: f64 = 21.0;
/// The most characters of a label that are shown.
const MAX_LABEL_LENGTH: usize = 56;
/// A line with more points has markers at only some of them, so that they do not merge.
const MAX_MARKERS: usize = 40;
const DASHES: [&str; 4] = [SOLID, "6 6", "0.5 4", "10 5 0.5 5"];
/// The corners of each marker around its center: a disc, a square, a triangle pointing up, a
/// diamond, a triangle pointing down, a star and a triangle pointing right.
#[rustfmt::skip]
const MARKERS: [&[(i8, i8)]; 7] = [
    &[(1, -4), (3, -3), (4, -1), (4, 1), (3, 3), (1, 4), (-1, 4), (-3, 3), (-4, 1), (-4, -1), (-3, -3), (-1, -4)],
    &[(4, -4), (4, 4), (-4, 4), (-4, -4)],
    &[(0, -6), (5, 3), (-5, 3)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(0, 6), (5, -3), (-5, -3)],
    &[(0, -6), (2, -2), (6, -2), (3, 1), (4, 5), (0, 3), (-4, 5), (-3, 1), (-6, -2), (-2, -2)],
    &[(6, 0), (-3, 5), (-3, -5)],
];
/// The marker of a wrong answer.
const CROSS: &[(i8, i8)] = &[(6, -6), (2, 0), (6, 6), (0, 2), (-6, 6), (-2, 0), (-6, -6), (0, -2)];

/// The legend is outside the frame, where it covers no data: on the right or, if the picture
/// `is_narrow`, below. Shrinking a wide picture for a phone would leave its text too small.
pub(super) fn draw(chart: &Chart, is_narrow: bool) -> String {
    let (left, corner, legend) = match is_narrow {
        false => (100.0, (604.0, 420.0), (628.0, TOP + 6.0)),
        true => (88.0, (NARROW_WIDTH - 20.0, 340.0), (MARGIN, 346.0 + BOTTOM)),
    };
    let [x, y] = chart.axes();
    let frame = Frame { left, corner, x, y };
    let labels = chart.lines.iter().map(|line| text_width(&shortened(&line.label)));
    let width = legend.0 + KEY_LENGTH + labels.fold(KEY_LENGTH, f64::max) + 20.0;
    let row_at = |row: usize| legend.1 + LEGEND_ROW_HEIGHT * row as f64;
    let height = row_at(chart.lines.len() + 1).max(corner.1 + BOTTOM);
    let mut canvas = Canvas::new(&chart.title, (width.max(NARROW_WIDTH), height));
    canvas.frame(&frame);

    let legend_row = |canvas: &mut Canvas, row, label: &str, pen| {
        let (x, y) = (legend.0, row_at(row));
        canvas.strokes([[(x, y), (x + KEY_LENGTH, y)]], pen);
        canvas.label(&shortened(label), (x + KEY_LENGTH + 8.0, y), "start", INK);
        (x + KEY_LENGTH / 2.0, y)
    };
    if let Some(end) = chart.ideal() {
        let pen = (FAINT, 1.0, DASHES[1]);
        canvas.strokes([[frame.pixel(1.0, 1.0), frame.pixel(end, end)]], pen);
        legend_row(&mut canvas, chart.lines.len(), "ideal", pen);
    }
    let mut crosses = Vec::new();
    for (row, (line, color, dashes)) in chart.styled_lines().into_iter().enumerate() {
        let (color, marker) = (PALETTE[color % PALETTE.len()], MARKERS[row % MARKERS.len()]);
        let pen = (color, 2.0, DASHES[dashes % DASHES.len()]);
        let pixels = |steps: &[Step]| {
            Vec::from_iter(steps.iter().filter_map(Step::point).map(|it| frame.pixel(it.x, it.y)))
        };
        canvas.strokes(line.steps.split(|step| step.point().is_none()).map(pixels), pen);
        let key = legend_row(&mut canvas, row, &line.label, pen);
        let tooltip =
            |x, text: &str| format!("{} at {}: {text}", line.label, frame.x.value_label(x));
        canvas.shape(&around(key, marker), color, &line.label);
        // Counting from the end gives the last point a marker.
        for point in line.points().rev().step_by(line.steps.len().div_ceil(MAX_MARKERS)) {
            let interval = point.interval.map(<[f64; 2]>::from);
            let ends = interval.map(|ends| ends.map(|y| frame.pixel(point.x, y)));
            canvas.strokes(ends, (color, 1.0, SOLID));
            let corners = around(frame.pixel(point.x, point.y), marker);
            canvas.shape(&corners, color, &tooltip(point.x, &frame.y.value_label(point.y)));
        }
        for x in line.wrong_xs() {
            // Crosses at the same x stand side by side.
            let shift = 12.0 * crosses.iter().filter(|&&earlier| earlier == x).count() as f64;
            let corners = around((frame.pixel(x, 1.0).0 - shift, TOP - 6.0), CROSS);
            canvas.shape(&corners, color, &tooltip(x, "wrong answer"));
            crosses.push(x);
        }
    }
    canvas.finish()
}

fn around((x, y): Pixel, marker: &[(i8, i8)]) -> Vec<Pixel> {
    marker.iter().map(|&(dx, dy)| (x + f64::from(dx), y + f64::from(dy))).collect()
}

/// A very long label is cut in the middle, since labels differ at their ends.
fn shortened(label: &str) -> String {
    let mut characters: Vec<char> = label.chars().collect();
    if characters.len() > MAX_LABEL_LENGTH {
        characters.splice(MAX_LABEL_LENGTH / 2..characters.len() - MAX_LABEL_LENGTH / 2, ['…']);
    }
    characters.into_iter().collect()
}
