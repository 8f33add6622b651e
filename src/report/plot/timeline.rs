//! Draws a [`Timeline`]: a lane for each worker, and in it a bar for each task.

use std::time::Duration;

use super::canvas::{BOTTOM, Canvas, FAINT, Frame, LINE_HEIGHT, PALETTE, TOP};
use super::chart::{Axis, Scale};
use crate::report::units;
use crate::runtime::{Span, Timeline};

/// The pixels to the left of the lanes, for their names, and the lanes' length.
const LEFT: f64 = 96.0;
const WIDTH: f64 = 720.0;
/// Lanes share this height, but keep within a least and a most for one.
const HEIGHT: f64 = 384.0;
/// Narrower tasks are drawn as one bar with their neighbors. That also bounds the file's size.
const NARROWEST_BAR: f64 = 4.0;

pub(crate) fn draw(title: &str, timeline: &Timeline) -> String {
    let lanes = &timeline.lanes;
    let last_end = timeline.spans().map(|span| span.end).max().unwrap_or_default();
    let end = timeline.cut_at.unwrap_or(last_end);
    // The lanes are laid out in pixels, so the y axis has neither a caption nor ticks.
    let [mut x, mut y] = [(); 2].map(|()| Axis::new(("", Scale::Time), &[end.as_secs_f64()]));
    (x.caption, y.ticks) = (caption(timeline, end), Vec::new());
    let lane_height = (HEIGHT / lanes.len() as f64).floor().clamp(3.0, 40.0);
    let gap = (lane_height / 5.0).ceil();
    let bottom = TOP + lane_height * lanes.len() as f64 + gap;
    let lanes_per_name = ((LINE_HEIGHT / lane_height).ceil() as usize).next_power_of_two();

    let frame = Frame { left: LEFT, corner: (LEFT + WIDTH, bottom), x, y };
    let mut canvas = Canvas::new(title, (LEFT + WIDTH + 36.0, bottom + BOTTOM));
    canvas.frame(&frame);
    let pixel = |time: Duration| frame.pixel(time.as_secs_f64(), 0.0).0.round();
    for (worker, lane) in lanes.iter().enumerate() {
        let upper = TOP + lane_height * worker as f64 + gap;
        let lower = upper + lane_height - gap;
        if worker % lanes_per_name == 0 {
            let at = (LEFT - 8.0, (upper + lower) / 2.0);
            canvas.label(&format!("worker {}", worker + 1), at, "end", FAINT);
        }
        let corners = |left, right| [(left, upper), (right, upper), (right, lower), (left, lower)];

        let is_narrow = |span: &Span| pixel(span.end) - pixel(span.start) < NARROWEST_BAR;
        let are_one_bar = |a: &Span, b: &Span| {
            is_narrow(a) && is_narrow(b) && pixel(b.start) <= pixel(a.end) + 1.0
        };
        for bar in lane.chunk_by(are_one_bar) {
            let (start, end) = (bar[0].start, bar[bar.len() - 1].end);
            let time = units::time(end.saturating_sub(start).as_secs_f64());
            let tooltip = format!("{}, {time}", counted(bar.len(), "task"));
            // A pixel stays blank at the end, to show where the next task begins.
            let right = (pixel(end) - 1.0).max(pixel(start) + 1.0);
            canvas.shape(&corners(pixel(start), right), PALETTE[0], &tooltip);
        }

        let steals = lane.iter().filter_map(|it| Some((pixel(it.start), it.victim?, it.depth)));
        for same in Vec::from_iter(steals).chunk_by(|a, b| a.0 == b.0) {
            let (left, victim, depth) = same[0];
            let first = if same.len() > 1 { ", the first" } else { "" };
            let count = counted(same.len(), "steal");
            let tooltip = format!("{count}{first} from worker {} at depth {depth}", victim + 1);
            canvas.shape(&corners(left, left + 2.0), PALETTE[1], &tooltip);
        }
    }
    canvas.finish()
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
