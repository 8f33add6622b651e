//! What several journal commands say alike.

use std::ops::Range;
use std::path::Path;

use serde_json::{Value, json};

use crate::cli::output;
use crate::cli::progress::rough_time;
use crate::queens::long_count::Shard;
use crate::queens::long_count::gaps::Gaps;
use crate::queens::long_count::tally::Tally;

/// Longer lists are cut short in text; JSON has them whole.
const MOST_SHOWN: usize = 16;

/// A line that a shell reads back as these words.
pub(super) fn shell_line(words: impl IntoIterator<Item = String>) -> String {
    let words: Vec<_> = words.into_iter().collect();
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_else(|_| words.join(" "))
}

fn count_command(n: u32, shard: Shard, journal: &Path) -> String {
    let dot = if journal.to_string_lossy().starts_with('-') { "./" } else { "" };
    let journal = shell_line([format!("{dot}{}", journal.display())]);
    let shard = if shard == Shard::WHOLE { String::new() } else { format!(" --shard {shard}") };
    format!("queenside count {n} --journal {journal}{shard}")
}

/// Like `0-4,7`, which is also how Slurm names the tasks of an array.
fn ranges(ranges: &[Range<usize>]) -> String {
    let text = |range: &Range<usize>| match range.len() {
        1 => range.start.to_string(),
        _ => format!("{}-{}", range.start, range.end - 1),
    };
    ranges.iter().map(text).collect::<Vec<_>>().join(",")
}

/// Says what is missing, and how to supply it.
pub(super) fn gap_lines(tally: &Tally, gaps: &Gaps) -> Vec<String> {
    let (header, mut lines) = (&tally.header, Vec::new());
    let (count, percent) = (header.pieces - tally.entries.len(), 100.0 * gaps.share);
    let time = gaps.cpu_seconds.map(|time| format!(", about {} of CPU time", rough_time(time)));
    let time = time.unwrap_or_default();
    lines.push(format!(
        "{count} of {} pieces are missing: {percent:.1}% of the work{time}",
        header.pieces
    ));
    let more = if gaps.pieces.len() > MOST_SHOWN { ",..." } else { "" };
    let shown = &gaps.pieces[..gaps.pieces.len().min(MOST_SHOWN)];
    lines.push(format!("missing pieces: {}{more}", ranges(shown)));

    let Some((first, _)) = gaps.runs.first() else {
        lines.push(format!("only a release that has {} can count them", header.decomposition));
        return lines;
    };
    if first.of > 1 {
        let indices: Vec<_> = gaps.runs.iter().map(|(shard, _)| shard.index as usize).collect();
        let stretches = indices.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]..run[0] + run.len());
        let stretches: Vec<_> = stretches.collect();
        lines.push(format!("unfinished shards of {}: {}", first.of, ranges(&stretches)));
    }
    lines.push("to supply them:".into());
    let commands = gaps.runs.iter().map(|(shard, path)| count_command(header.n, *shard, path));
    lines.extend(commands.take(MOST_SHOWN).map(|command| format!("  {command}")));
    if let Some(more @ 1..) = gaps.runs.len().checked_sub(MOST_SHOWN) {
        lines.push(format!("and {more} more, which --json lists"));
    }
    lines
}

/// The fields that `status` and `merge` share.
pub(super) fn summary(tally: &Tally, gaps: &Gaps) -> Value {
    let header = &tally.header;
    let command = |(shard, path): &(Shard, _)| count_command(header.n, *shard, Path::new(path));
    json!({
        "n": header.n,
        "solver": header.solver,
        "decomposition": header.decomposition,
        "pieces": header.pieces,
        "pieces_done": tally.entries.len(),
        "complete": tally.is_complete(),
        "work_done": 1.0 - gaps.share,
        "cpu_seconds": tally.cpu_seconds(),
        "cpu_seconds_left": gaps.cpu_seconds,
        "missing": ranges(&gaps.pieces),
        "commands": gaps.runs.iter().map(command).collect::<Vec<_>>(),
        "disputes": tally.disputes().collect::<Vec<_>>(),
    })
}

/// Reports records that disagree; false if there are none.
pub(super) fn report_disputes(tally: &Tally) -> bool {
    tally.disputes().take(MOST_SHOWN).for_each(|text| output::note(format_args!("error: {text}")));
    if !tally.rivals.is_empty() {
        output::note("`queenside journal audit` on the same files tells which records are wrong");
    }
    !tally.rivals.is_empty()
}
