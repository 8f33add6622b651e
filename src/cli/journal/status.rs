//! `queenside journal status`.

use serde_json::{Value, json};

use super::describe;
use super::files::Files;
use crate::Error;
use crate::cli::progress::rough_time;
use crate::cli::{Outcome, output};
use crate::queens::long_count::gaps::Gaps;
use crate::queens::long_count::journal_set::{JournalFile, JournalSet, WorkerTotals};

pub(super) fn run(files: &Files) -> Result<Outcome, Error> {
    let journals = files.read()?;
    let gaps = Gaps::of(&journals);
    if files.json {
        let mut json = describe::summary_json(&journals, &gaps);
        json["workers"] = journals.workers_by_time().into_iter().map(worker_json).collect();
        json["files"] = journals.files.iter().map(file_json).collect();
        output::verdict(json)?;
    } else {
        output::verdict(text(&journals, &gaps))?;
    }
    if journals.conflicts.is_empty() {
        return Ok(Outcome::Yes);
    }
    describe::note_conflicts(&journals);
    Ok(Outcome::No)
}

fn worker_json(worker: &WorkerTotals) -> Value {
    json!({
        "host": worker.host,
        "simd": worker.simd,
        "release": worker.release,
        "pieces": worker.pieces,
        "cpu_seconds": worker.cpu_seconds,
    })
}

fn file_json(file: &JournalFile) -> Value {
    json!({
        "path": file.path.to_string_lossy(),
        "shards": file.shards.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "damaged_lines": file.damaged_lines,
        "torn": file.is_torn,
    })
}

/// Three paragraphs: what is done, a table of who did it, and what is left.
fn text(journals: &JournalSet, gaps: &Gaps) -> String {
    let done = journals.pieces_done();
    let percent = 100.0 * (1.0 - gaps.share);
    let time = rough_time(journals.cpu_seconds());
    let mut lines = vec![
        journals.header.to_string(),
        format!("{done} pieces are done: {percent:.1}% of the work, in {time} of CPU time"),
        String::new(),
    ];
    let workers = journals.workers_by_time();
    if let Some(width) = workers.iter().map(|worker| worker.host.len().max("host".len())).max() {
        let row = |[host, simd, release, pieces, time]: [&str; 5]| {
            format!("{host:width$}  {simd:8}  {release:7}  {pieces:>7}  {time:>10}")
        };
        lines.push(row(["host", "back end", "release", "pieces", "CPU time"]));
        for WorkerTotals { host, simd, release, pieces, cpu_seconds } in workers {
            lines.push(row([host, simd, release, &pieces.to_string(), &rough_time(*cpu_seconds)]));
        }
        lines.push(String::new());
    }
    if journals.is_complete() {
        lines.push("nothing is left; `queenside journal merge` prints the total".into());
    } else {
        lines.push(describe::gaps(journals, gaps));
    }
    lines.join("\n")
}
