//! The text and the JSON that several journal commands share.

use std::ops::Range;

use serde_json::{Value, json};

use crate::cli::output;
use crate::cli::progress::rough_time;
use crate::queens::count::color_split::Decomposition;
use crate::queens::long_count::gaps::{Gaps, NeededRun};
use crate::queens::long_count::{JournalSet, Shard};
use crate::sys::quote_command;

/// Longer lists are cut short in text; JSON has them whole.
const MOST_SHOWN: usize = 16;

/// The command that does a run. A journal does not say which launcher or other flags were used.
fn count_command(journals: &JournalSet, NeededRun { shard, journal }: &NeededRun) -> String {
    let (n, name) = (journals.header.n, &journals.header.decomposition);
    // A name that begins with a hyphen would be taken for a flag.
    let dot = if journal.to_string_lossy().starts_with('-') { "./" } else { "" };
    let journal = quote_command([format!("{dot}{}", journal.display())]);
    let shard = if *shard == Shard::WHOLE { String::new() } else { format!(" --shard {shard}") };
    // A new journal would get the default decomposition.
    let is_default = name == Decomposition::usual(n).name();
    let decomposition = if is_default { String::new() } else { format!(" --decomposition {name}") };
    format!("queenside count {n} --journal {journal}{shard}{decomposition}")
}

/// Writes ranges like `0-4,7`, which is also how Slurm names the tasks of an array.
fn ranges(ranges: &[Range<usize>]) -> String {
    let text = |range: &Range<usize>| match range.len() {
        1 => range.start.to_string(),
        _ => format!("{}-{}", range.start, range.end - 1),
    };
    ranges.iter().map(text).collect::<Vec<_>>().join(",")
}

/// Some lines that say what is missing, and how to supply it.
pub(super) fn gaps(journals: &JournalSet, gaps: &Gaps) -> String {
    let header = &journals.header;
    let pieces = header.pieces;
    let missing = pieces - journals.pieces_done();
    let percent = 100.0 * gaps.share;
    let time = gaps.cpu_seconds.map(|time| format!(", about {} of CPU time", rough_time(time)));
    let time = time.unwrap_or_default();
    let shown = &gaps.pieces[..gaps.pieces.len().min(MOST_SHOWN)];
    let more = if gaps.pieces.len() > MOST_SHOWN { ",..." } else { "" };
    let mut lines = vec![
        format!("{missing} of {pieces} pieces are missing: {percent:.1}% of the work{time}"),
        format!("missing pieces: {}{more}", ranges(shown)),
    ];

    let Some(shards) = gaps.runs.first().map(|run| run.shard.count) else {
        lines.push(format!("only a release that has {} can count them", header.decomposition));
        return lines.join("\n");
    };
    if shards > 1 {
        lines.push(format!("unfinished shards of {shards}: {}", ranges(&gaps.shard_indices())));
    }
    lines.push("to supply them:".into());
    for run in gaps.runs.iter().take(MOST_SHOWN) {
        lines.push(format!("  {}", count_command(journals, run)));
    }
    if gaps.runs.len() > MOST_SHOWN {
        lines.push(format!("and {} more, which --json lists", gaps.runs.len() - MOST_SHOWN));
    }
    lines.join("\n")
}

/// The fields that `status` and `merge` share.
pub(super) fn summary_json(journals: &JournalSet, gaps: &Gaps) -> Value {
    let header = &journals.header;
    json!({
        "n": header.n,
        "solver": header.solver,
        "decomposition": header.decomposition,
        "pieces": header.pieces,
        "pieces_done": journals.pieces_done(),
        "complete": journals.is_complete(),
        "work_done": 1.0 - gaps.share,
        "cpu_seconds": journals.cpu_seconds(),
        "cpu_seconds_left": gaps.cpu_seconds,
        "missing": ranges(&gaps.pieces),
        "commands": gaps.runs.iter().map(|run| count_command(journals, run)).collect::<Vec<_>>(),
        "disputes": journals.describe_conflicts().collect::<Vec<_>>(),
    })
}

/// Tells the user of records that disagree.
pub(super) fn note_conflicts(journals: &JournalSet) {
    for text in journals.describe_conflicts().take(MOST_SHOWN) {
        output::note(format_args!("error: {text}"));
    }
    output::note("`queenside journal audit` on the same files tells which records are wrong");
}

/// Tells the user that a total has failed a check.
pub(super) fn note_wrong_total(fault: &str) {
    output::note(format_args!(
        "error: wrong answer: {fault}; `queenside journal audit` looks for the wrong piece"
    ));
}
