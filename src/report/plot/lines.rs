//! Line charts. Lines differ in marker and dashes as well as in color, and the colors follow
//! Okabe and Ito's palette for color-blind readers.

use std::f64::consts::TAU;

use super::axis::{Axis, Scale};
use super::svg::{Spot, Svg, shortened, text_width};
use crate::report::grouping::grouped;

const LEFT: f64 = 88.0;
const TOP: f64 = 50.0;
const RIGHT: f64 = 600.0;
const BOTTOM: f64 = 420.0;
const LEGEND_LEFT: f64 = RIGHT + 24.0;
const LEGEND_STEP: f64 = 21.0;
const MOST_LINES: usize = 36;
/// A longer line has markers at only some of its points.
const MOST_MARKERS: usize = 40;
/// As in the style sheet.
const COLORS: usize = 7;
const DASHES: usize = 4;
/// Each marker's corners, the turn of the first one, and how far every other one is drawn in.
const MARKERS: [(u32, f64, f64); 8] = [
    (12, 0.0, 1.0),
    (4, 0.125, 1.0),
    (3, 0.0, 1.0),
    (4, 0.0, 1.0),
    (3, 0.5, 1.0),
    (10, 0.0, 0.45),
    (3, 0.25, 1.0),
    (8, 0.125, 0.4),
];

pub(super) struct Chart {
    pub(super) title: String,
    pub(super) x: (&'static str, Scale),
    pub(super) y: (&'static str, Scale),
    pub(super) lines: Vec<Line>,
    /// Whether to draw y = x.
    pub(super) has_ideal: bool,
}

pub(super) struct Line {
    pub(super) label: String,
    /// Lines of one family share a color, unless there is only one family.
    pub(super) family: String,
    pub(super) points: Vec<Point>,
}

pub(super) struct Point {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) interval: Option<(f64, f64)>,
}

struct Frame {
    x: Axis,
    y: Axis,
}

impl Frame {
    fn spot(&self, x: f64, y: f64) -> Spot {
        (across(self.x.place(x)), up(self.y.place(y)))
    }
}

fn across(place: f64) -> f64 {
    LEFT + place * (RIGHT - LEFT)
}

fn up(place: f64) -> f64 {
    BOTTOM - place * (BOTTOM - TOP)
}

impl Chart {
    /// `None` if there is nothing to draw.
    pub(super) fn draw(&self) -> Option<String> {
        let mut lines: Vec<_> = self.lines.iter().filter(|line| !line.points.is_empty()).collect();
        let left_out = lines.split_off(MOST_LINES.min(lines.len())).len();
        let points = || lines.iter().flat_map(|line| &line.points);
        let most_x = points().map(|point| point.x).reduce(f64::max)?;
        let frame = Frame {
            x: Axis::new(self.x.1, points().map(|point| point.x)),
            y: Axis::new(
                self.y.1,
                points().map(|point| point.y).chain(self.has_ideal.then_some(most_x)),
            ),
        };
        let mut legend = Legend::default();
        let mut svg = self.background(&frame);
        if self.has_ideal {
            let end = most_x.min(frame.y.high());
            svg.polyline("frame dash1", &[frame.spot(1.0, 1.0), frame.spot(end, end)]);
            legend.add(&mut svg, "frame dash1", "ideal");
        }

        let families = grouped(lines.iter().map(|line| (&line.family, line)));
        let members = families.iter().enumerate().flat_map(|(family, (_, members))| {
            members.iter().enumerate().map(move |(member, line)| (family, member, line))
        });
        for (index, (family, member, line)) in members.enumerate() {
            let color =
                format!("color{}", if families.len() > 1 { family } else { member } % COLORS);
            let stroke = format!("line {color} dash{}", member % DASHES);
            let spots: Vec<_> =
                line.points.iter().map(|point| frame.spot(point.x, point.y)).collect();
            svg.polyline(&stroke, &spots);
            let stride = spots.len().div_ceil(MOST_MARKERS);
            for (point, &spot) in line.points.iter().zip(&spots).rev().step_by(stride) {
                if let Some((low, high)) = point.interval {
                    svg.polyline(&color, &[frame.spot(point.x, low), frame.spot(point.x, high)]);
                }
                let (x, y) = (self.x.1.show(point.x), self.y.1.show(point.y));
                svg.polygon(&color, &marker(index, spot), &format!("{} at {x}: {y}", line.label));
            }
            let spot = legend.add(&mut svg, &stroke, &shortened(&line.label));
            svg.polygon(&color, &marker(index, spot), &line.label);
        }
        if left_out > 0 {
            legend.add(&mut svg, "grid", &format!("{left_out} more are not drawn"));
        }
        let height = (BOTTOM + 56.0).max(TOP + LEGEND_STEP * (legend.entries + 1.0));
        Some(svg.finish(&self.title, (LEGEND_LEFT + 60.0 + legend.widest, height)))
    }

    fn background(&self, frame: &Frame) -> Svg {
        let mut svg = Svg::default();
        for (place, label) in frame.x.ticks() {
            svg.polyline("grid", &[(across(place), TOP), (across(place), BOTTOM)]);
            svg.text("middle faint", (across(place), BOTTOM + 15.0), &label);
        }
        for (place, label) in frame.y.ticks() {
            svg.polyline("grid", &[(LEFT, up(place)), (RIGHT, up(place))]);
            svg.text("end faint", (LEFT - 9.0, up(place)), &label);
        }
        svg.polyline("frame", &[(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)]);
        svg.text("middle", (across(0.5), BOTTOM + 38.0), self.x.0);
        svg.upright_text((18.0, up(0.5)), self.y.0);
        svg
    }
}

#[derive(Default)]
struct Legend {
    entries: f64,
    widest: f64,
}

impl Legend {
    /// Returns the middle of the entry's piece of line.
    fn add(&mut self, svg: &mut Svg, stroke: &str, label: &str) -> Spot {
        let y = TOP + 6.0 + LEGEND_STEP * self.entries;
        svg.polyline(stroke, &[(LEGEND_LEFT, y), (LEGEND_LEFT + 40.0, y)]);
        svg.text("label", (LEGEND_LEFT + 48.0, y), label);
        self.entries += 1.0;
        self.widest = self.widest.max(text_width(label));
        (LEGEND_LEFT + 20.0, y)
    }
}

fn marker(index: usize, (x, y): Spot) -> Vec<Spot> {
    let (corners, first_turn, inner) = MARKERS[index % MARKERS.len()];
    // Pointed shapes need a longer radius to look as large.
    let radius = if corners > 4 && inner == 1.0 { 4.0 } else { 5.0 + 2.0 * (1.0 - inner) };
    let corner = |corner: u32| {
        let angle = TAU * (first_turn + f64::from(corner) / f64::from(corners));
        let reach = if corner % 2 == 1 { radius * inner } else { radius };
        (x + reach * angle.sin(), y - reach * angle.cos())
    };
    (0..corners).map(corner).collect()
}
