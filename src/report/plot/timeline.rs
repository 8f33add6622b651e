//! Draws a [`Timeline`]: a lane for each worker, and in it a bar for each task.

use std::time::Duration;

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{self, BOTTOM, FAINT, Layout, PALETTE, TOP};
use super::chart::{Quantity, Scale};
use crate::report::units;
use crate::runtime::{Span, Timeline};

/// The pixels to the left of the lanes, for their names, and the lanes' length.
const LEFT: i32 = 96;
const WIDTH: i32 = 720;
/// Lanes share this height, but keep within the least and the most for one.
const HEIGHT: i32 = 384;
const LANE_HEIGHTS: (i32, i32) = (3, 40);
/// The height of a line of text.
const TEXT_HEIGHT: i32 = 17;
/// Narrower tasks are drawn as one bar with their neighbors. That also bounds the file's size.
const NARROWEST_BAR: i32 = 4;

pub(crate) fn draw(title: &str, timeline: &Timeline) -> String {
    let lanes = &timeline.lanes;
    let last_end = timeline.spans().map(|span| span.end).max().unwrap_or_default();
    let end = timeline.cut_at.unwrap_or(last_end);
    let mut x = Axis::new(Quantity { caption: "", scale: Scale::Time }, &[end.as_secs_f64()]);
    x.caption = caption(timeline, end);
    // The lanes are laid out in pixels, so the y axis has neither a caption nor ticks.
    let y = Axis { caption: String::new(), ticks: Vec::new(), ..x.clone() };
    let lane_height = (HEIGHT / lanes.len() as i32).clamp(LANE_HEIGHTS.0, LANE_HEIGHTS.1);
    let gap = lane_height / 5;
    let bottom = TOP + lane_height * lanes.len() as i32 + gap;
    let lanes_per_name = (TEXT_HEIGHT as usize).div_ceil(lane_height as usize).next_power_of_two();

    canvas::svg(title, Layout::Wide, (LEFT + WIDTH + 36, bottom + BOTTOM), |canvas| {
        let frame = canvas::frame(canvas, LEFT, (LEFT + WIDTH, bottom), &x, &y)?;
        let pixel = |time: Duration| frame.map_coordinate(&(time.as_secs_f64(), 0.0)).0;
        for (worker, lane) in lanes.iter().enumerate() {
            let upper = TOP + lane_height * worker as i32 + gap;
            let lower = upper + lane_height - gap.max(1);
            if worker % lanes_per_name == 0 {
                let at = (LEFT - 8, (upper + lower) / 2);
                canvas::label(canvas, &format!("worker {}", worker + 1), at, FAINT, HPos::Right)?;
            }
            let draw_bar = |left, right, color, tooltip: &str| {
                let corners = [(left, upper), (right, upper), (right, lower), (left, lower)];
                canvas::shape(canvas, &corners, color, tooltip)
            };

            let is_narrow = |span: &Span| pixel(span.end) - pixel(span.start) < NARROWEST_BAR;
            let are_one_bar = |a: &Span, b: &Span| {
                is_narrow(a) && is_narrow(b) && pixel(b.start) <= pixel(a.end) + 1
            };
            for bar in lane.chunk_by(are_one_bar) {
                let (start, end) = (bar[0].start, bar[bar.len() - 1].end);
                let time = units::time(end.saturating_sub(start).as_secs_f64());
                let tooltip = format!("{}, {time}", counted(bar.len(), "task"));
                // A pixel stays blank at the end, to show where the next task begins.
                draw_bar(
                    pixel(start),
                    (pixel(end) - 1).max(pixel(start) + 1),
                    PALETTE[0],
                    &tooltip,
                )?;
            }

            let steals = Vec::from_iter(
                lane.iter().filter_map(|it| Some((pixel(it.start), it.victim?, it.depth))),
            );
            for same in steals.chunk_by(|a, b| a.0 == b.0) {
                let (left, victim, depth) = same[0];
                let first = if same.len() > 1 { ", the first" } else { "" };
                let count = counted(same.len(), "steal");
                let tooltip = format!("{count}{first} from worker {} at depth {depth}", victim + 1);
                draw_bar(left, left + 2, PALETTE[1], &tooltip)?;
            }
        }
        Ok(())
    })
}

/// Such as `1,176 tasks (blue) and 9 steals (orange) in 3.20 ms; the workers are busy for 71% of it`.
fn caption(timeline: &Timeline, end: Duration) -> String {
    let tasks = counted(timeline.spans().count(), "task");
    let steals = counted(timeline.spans().filter_map(|span| span.victim).count(), "steal");
    let shown =
        format!("{tasks} (blue) and {steals} (orange) in {}", units::time(end.as_secs_f64()));
    if timeline.tasks_cut > 0 {
        return format!(
            "{shown}; cut here, before {} more",
            units::count(timeline.tasks_cut as u64)
        );
    }
    let busy: f64 = timeline.spans().map(|span| (span.end - span.start).as_secs_f64()).sum();
    let available = end.as_secs_f64() * timeline.lanes.len() as f64;
    let share = if available > 0.0 { busy / available } else { 0.0 };
    format!("{shown}; the workers are busy for {} of it", units::percent(share))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", units::count(count as u64), if count == 1 { "" } else { "s" })
}
