//! The arguments of `moves`, `status` and `best`, which answer one position or a stream of them.

use std::io::{self, BufWriter, Write};

use crate::Error;
use crate::cli::output;
use crate::network::lines::{self, LineReader};
use crate::network::{Position, PositionError};

/// Room for the answers to all the lines that one read brings.
const OUTPUT_BUFFER: usize = 1 << 16;

#[derive(clap::Args)]
pub(super) struct PositionArgs {
    /// 'start', or 8 rows joined by '/', a space, and w or b; '-' reads one per line
    #[arg(value_name = "POSITION", value_parser = source)]
    source: Source,
    /// Print a line of JSON for each position
    #[arg(long)]
    pub(super) json: bool,
}

/// Where the positions come from.
#[derive(Clone)]
enum Source {
    Argument(Position),
    Stdin,
}

fn source(text: &str) -> Result<Source, PositionError> {
    if text == "-" { Ok(Source::Stdin) } else { text.parse().map(Source::Argument) }
}

/// When the answers to a stream are written out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Flush {
    /// Before waiting for more input. Quick answers then go out in batches.
    BeforeWaiting,
    /// After each answer, for answers that take long.
    EachAnswer,
}

impl PositionArgs {
    /// Whether the positions come from standard input.
    pub(super) fn is_stream(&self) -> bool {
        matches!(self.source, Source::Stdin)
    }

    /// Prints, as a line, what `answer` writes into an empty string for each position.
    ///
    /// A blank line of a stream is skipped. A bad line is reported by its number and answered with
    /// a placeholder, so that later answers stay in step. The stream goes on, and ends in an error.
    /// A closed pipe ends it early, but is no error itself.
    pub(super) fn answer_each(
        &self,
        flush: Flush,
        mut answer: impl FnMut(&Position, &mut String) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut text = String::new();
        if let Source::Argument(position) = &self.source {
            answer(position, &mut text)?;
            return output::verdict(text).map(drop);
        }
        let mut input = LineReader::new(io::stdin().lock());
        let mut out = BufWriter::with_capacity(OUTPUT_BUFFER, io::stdout().lock());
        let (mut answered, mut bad) = (0u64, 0u64);
        let mut written = Ok(());
        for number in 1u64.. {
            // Whoever feeds us may wait for the answers so far before sending more.
            if flush == Flush::EachAnswer || !input.has_line_ready() {
                written = written.and_then(|()| out.flush());
            }
            if written.is_err() {
                break;
            }
            let Some(line) = input.read_line().map_err(Error::io("standard input"))? else { break };
            if line.trim().is_empty() {
                continue;
            }
            answered += 1;
            text.clear();
            match lines::parse_position(&line) {
                Ok(position) => answer(&position, &mut text)?,
                Err(cause) => {
                    bad += 1;
                    text.push_str(if self.json { "null" } else { "error" });
                    // Formatted first, or each piece would be a write of its own.
                    output::note(format!("error: line {number}: {cause}"));
                }
            }
            text.push('\n');
            written = out.write_all(text.as_bytes());
        }
        output::allow_closed(written.map_err(Error::io("standard output")))?;
        if bad > 0 {
            let cause = format!("no position on {bad} of {answered} lines");
            return Err(Error::malformed("standard input", cause));
        }
        Ok(())
    }
}
