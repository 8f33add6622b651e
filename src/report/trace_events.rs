//! A [`Timeline`] in Chrome's trace-event format, which Perfetto and `chrome://tracing` open.

use std::time::Duration;

use serde_json::json;

use crate::runtime::{Span, Timeline};

/// The run is one process, each worker is a thread of it, and each task is a complete event (`X`).
/// A stolen task has another name, so that viewers give it another color. Workers are numbered from
/// 1, since Perfetto reads thread 0 as the process's own id.
pub(crate) fn trace_events(title: &str, timeline: &Timeline) -> String {
    let name = |kind, thread, name: &str| json!({"ph": "M", "name": kind, "pid": 1, "tid": thread, "args": {"name": name}});
    let microseconds = |time: Duration| time.as_nanos() as f64 / 1e3;
    let task = |worker: usize, span: &Span| {
        json!({
            "ph": "X",
            "name": if span.victim.is_some() { "stolen task" } else { "task" },
            "pid": 1,
            "tid": worker + 1,
            "ts": microseconds(span.start),
            "dur": microseconds(span.end - span.start),
            "args": {"stolen": span.victim.is_some(), "victim": span.victim.map(|it| it + 1), "depth": span.depth},
        })
    };
    let process = match timeline.tasks_cut {
        0 => title.to_owned(),
        cut => format!("{title}, cut before the last {cut} tasks"),
    };
    let workers =
        (1..=timeline.lanes.len()).map(|it| name("thread_name", it, &format!("worker {it}")));
    let events = [name("process_name", 1, &process)].into_iter().chain(workers);
    let lanes = timeline.lanes.iter().enumerate();
    let tasks = lanes.flat_map(|(worker, lane)| lane.iter().map(move |span| task(worker, span)));
    // Each event becomes text at once, since a tree of them all would take many times the memory.
    let events: Vec<_> = events.chain(tasks).map(|it| it.to_string()).collect();
    let other_data = json!({"tasks": timeline.spans().count(), "tasks_cut": timeline.tasks_cut});
    format!("{{\"otherData\":{other_data},\"traceEvents\":[\n{}\n]}}\n", events.join(",\n"))
}
