//! Draws a [`BarChart`].

use plotters::style::text_anchor::HPos;

use super::axis::{Axis, format_value};
use super::canvas::{self, BOTTOM, FAINT, INK, LINE_HEIGHT, Layout, NARROW_WIDTH, PALETTE, TOP};
use super::chart::{BarChart, BarGroup};

/// The length in pixels of a bar at 100%.
const FULL_BAR: i32 = 520;
/// The pixels beside the labels and the frame that stay blank.
const SIDE: i32 = 28;
/// With many workers the bars get thinner, to keep a group near this height.
const GROUP_HEIGHT: f64 = 192.0;
/// The share of its row that a bar fills.
const BAR_THICKNESS: f64 = 0.8;
const GROUP_GAP: i32 = 16;

/// The chart as SVG, or `None` if it has no groups.
pub(super) fn draw(chart: &BarChart, layout: Layout) -> Option<String> {
    let groups = &chart.groups;
    if groups.is_empty() {
        return None;
    }
    let mut x = Axis::new(chart.x, &[]);
    // The groups are laid out in pixels, so the y axis has neither a caption nor ticks.
    let y = Axis { caption: String::new(), ticks: Vec::new(), ..x.clone() };
    if chart.left_out > 0 {
        x.caption += &format!(" ({} runs not drawn)", chart.left_out);
    }
    let label_width = canvas::label_width(groups.iter().flat_map(|it| [&it.label, &it.detail]));
    // The frame's edges, and the room above each group's bars for its two lines of text.
    let (left, right, headroom) = match layout {
        Layout::Wide => (SIDE + label_width, SIDE + label_width + FULL_BAR, 0),
        Layout::Narrow => (SIDE, (NARROW_WIDTH - SIDE).max(SIDE + label_width), 2 * LINE_HEIGHT),
    };
    let bottom = TOP + groups.iter().map(|it| headroom + height(it) + GROUP_GAP).sum::<i32>();

    Some(canvas::svg(&chart.title, layout, (right + SIDE, bottom + BOTTOM), |canvas| {
        let frame = canvas::frame(canvas, left, (right, bottom), &x, &y)?;
        let mut top = TOP + GROUP_GAP / 2;
        for group in groups {
            let (edge, middle, align) = match layout {
                Layout::Wide => (left - 10, top + height(group) / 2, HPos::Right),
                Layout::Narrow => (left + 6, top + headroom / 2 - 2, HPos::Left),
            };
            canvas::label(canvas, &group.label, (edge, middle - 8), INK, align)?;
            canvas::label(canvas, &group.detail, (edge, middle + 8), FAINT, align)?;
            top += headroom;
            let row_height = row_height(group);
            for (worker, &share) in (0..).zip(&group.shares) {
                // An idle worker keeps a sliver, which shows that it is there.
                let end = frame.map_coordinate(&(share, 0.0)).0.max(left + 2);
                let upper = top + row_height * worker;
                let lower = upper + (BAR_THICKNESS * f64::from(row_height)).round() as i32;
                let corners = [(left, upper), (end, upper), (end, lower), (left, lower)];
                let tooltip = format!("worker {worker}: {}", format_value(chart.x.scale, share));
                canvas::shape(canvas, &corners, PALETTE[0], &tooltip)?;
            }
            top += height(group) + GROUP_GAP;
        }
        Ok(())
    }))
}

/// The pixels from the top of one bar to the top of the next.
fn row_height(group: &BarGroup) -> i32 {
    (GROUP_HEIGHT / group.shares.len() as f64).ceil().min(LINE_HEIGHT.into()) as i32
}

/// The pixels that a group's bars take, or else its two lines of text.
fn height(group: &BarGroup) -> i32 {
    (row_height(group) * group.shares.len() as i32).max(2 * LINE_HEIGHT)
}
