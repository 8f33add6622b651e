//! `queenside journal status`.

use serde_json::{Value, json};

use super::{Files, words};
use crate::Error;
use crate::cli::progress::rough_time;
use crate::cli::{Outcome, output};
use crate::queens::long_count::gaps::Gaps;
use crate::queens::long_count::tally::{Source, Tally, Worker};

pub(super) fn run(files: &Files) -> Result<Outcome, Error> {
    let tally = files.read()?;
    let gaps = Gaps::of(&tally);
    let mut workers: Vec<_> = tally.workers.iter().collect();
    workers.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    if files.json {
        let mut json = words::summary(&tally, &gaps);
        json["workers"] = workers.into_iter().map(worker_json).collect();
        json["files"] = tally.sources.iter().map(source_json).collect();
        output::verdict(json)?;
    } else {
        output::verdict(text(&tally, &gaps, &workers).join("\n"))?;
    }
    Ok(if words::report_disputes(&tally) { Outcome::No } else { Outcome::Yes })
}

fn worker_json(worker: &Worker) -> Value {
    let [host, simd, release] = worker.names();
    json!({
        "host": host,
        "simd": simd,
        "release": release,
        "pieces": worker.pieces,
        "cpu_seconds": worker.seconds,
    })
}

fn source_json(source: &Source) -> Value {
    json!({
        "path": source.path.to_string_lossy(),
        "shards": source.shards.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "damaged_lines": source.damaged_lines,
        "torn": source.is_torn,
    })
}

fn text(tally: &Tally, gaps: &Gaps, workers: &[&Worker]) -> Vec<String> {
    let (done, percent) = (tally.entries.len(), 100.0 * (1.0 - gaps.share));
    let time = rough_time(tally.cpu_seconds());
    let mut lines = vec![
        tally.header.to_string(),
        format!("{done} pieces are done: {percent:.1}% of the work, in {time} of CPU time"),
        String::new(),
    ];
    if let Some(width) = workers.iter().map(|worker| worker.names()[0].len().max(4)).max() {
        let row = |[host, simd, release]: [&str; 3], pieces: &str, time: &str| {
            format!("{host:width$}  {simd:8}  {release:7}  {pieces:>7}  {time:>10}")
        };
        lines.push(row(["host", "back end", "release"], "pieces", "CPU time"));
        for worker in workers {
            lines.push(row(
                worker.names(),
                &worker.pieces.to_string(),
                &rough_time(worker.seconds),
            ));
        }
        lines.push(String::new());
    }
    if tally.is_complete() {
        lines.push("nothing is left; `queenside journal merge` prints the total".into());
    } else {
        lines.extend(words::gap_lines(tally, gaps));
    }
    lines
}
