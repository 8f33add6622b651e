//! The chart of loads: a group of bars for each run, and a bar for each worker.

use super::svg::{Svg, shortened, text_width};
use crate::report::units;

const TOP: f64 = 50.0;
const FULL_BAR: f64 = 520.0;
const THICKEST_BAR: f64 = 17.0;
const TALLEST_GROUP: f64 = 190.0;
const GROUP_GAP: f64 = 16.0;
const MOST_GROUPS: usize = 16;

pub(super) struct Group {
    pub(super) label: String,
    pub(super) detail: String,
    /// Each worker's, from 0 to 1.
    pub(super) shares: Vec<f64>,
}

impl Group {
    fn height(&self) -> f64 {
        (THICKEST_BAR * self.shares.len() as f64).clamp(2.0 * THICKEST_BAR, TALLEST_GROUP)
    }
}

pub(super) fn draw(title: &str, groups: &[Group]) -> String {
    let (groups, left_out) = groups.split_at(MOST_GROUPS.min(groups.len()));
    let labels = groups.iter().flat_map(|group| [&group.label, &group.detail]);
    let left = 28.0 + labels.map(|label| text_width(&shortened(label))).fold(0.0, f64::max);
    let bottom = TOP + groups.iter().map(|group| group.height() + GROUP_GAP).sum::<f64>();

    let mut svg = Svg::default();
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let x = left + share * FULL_BAR;
        svg.polyline(if share == 0.0 { "frame" } else { "grid" }, &[(x, TOP), (x, bottom)]);
        svg.text("middle faint", (x, bottom + 15.0), &format!("{}%", 100.0 * share));
    }
    let mut caption = String::from("each worker's time inside tasks, as a share of the busiest's");
    if !left_out.is_empty() {
        caption += &format!(" ({} runs not drawn)", left_out.len());
    }
    svg.text("middle", (left + FULL_BAR / 2.0, bottom + 38.0), &caption);

    let mut top = TOP + GROUP_GAP / 2.0;
    for group in groups {
        let middle = top + group.height() / 2.0;
        svg.text("end", (left - 10.0, middle - 8.0), &shortened(&group.label));
        svg.text("end faint", (left - 10.0, middle + 8.0), &shortened(&group.detail));
        let pitch = group.height() / group.shares.len() as f64;
        for (worker, share) in group.shares.iter().enumerate() {
            // An idle worker keeps a sliver, which shows that it is there.
            let (y, right) = (top + pitch * worker as f64, left + (share * FULL_BAR).max(2.0));
            let corners =
                [(left, y), (right, y), (right, y + 0.85 * pitch), (left, y + 0.85 * pitch)];
            svg.polygon(
                "color0",
                &corners,
                &format!("worker {worker}: {}", units::percent(*share)),
            );
        }
        top += group.height() + GROUP_GAP;
    }
    svg.finish(title, (left + FULL_BAR + 36.0, bottom + 56.0))
}
