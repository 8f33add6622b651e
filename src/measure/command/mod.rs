//! Outside programs as solvers: `process.rs` runs one, and `answer.rs` finds what it answered.

mod answer;
mod capture;
mod process;

use std::str::FromStr;
use std::time::Duration;

use regex::bytes::Regex;

pub(crate) use answer::pattern;

use crate::samples::{one_line, rounded};
use crate::stats::median;
use crate::{Context, Error, sys};

/// Enough for a steady median, in a few hundredths of a second.
const START_UP_RUNS: usize = 15;

/// A named command line, with `{n}` and `{threads}` to fill in.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub(crate) name: String,
    words: Vec<String>,
    /// Where the answer stands in the output; by default it is the last integer.
    pub(crate) pattern: Option<Regex>,
}

/// What one run of a program took, and what it answered.
pub(super) struct ProgramRun {
    pub(super) wall: Duration,
    pub(super) cpu: Option<Duration>,
    pub(super) peak_bytes: Option<u64>,
    pub(super) answer: String,
}

impl FromStr for Program {
    type Err = String;

    /// Reads `NAME=COMMAND`. Only the first character of the name may be `=`.
    fn from_str(text: &str) -> Result<Program, String> {
        let split = text.match_indices('=').map(|(at, _)| at).find(|&at| at > 0);
        let split = split.ok_or("write NAME=COMMAND, like 'mine=./a.out {n}'")?;
        let name = one_line(&text[..split]);
        let words =
            sys::split_command(&text[split + 1..]).ok_or("a quotation mark is never closed")?;
        match (name.is_empty(), words.is_empty()) {
            (true, _) => Err("the name before '=' is empty".into()),
            (_, true) => Err("the command after '=' is empty".into()),
            _ => Ok(Program { name, words, pattern: None }),
        }
    }
}

impl Program {
    /// The program and its arguments, with the placeholders still in them.
    pub(crate) fn words(&self) -> &[String] {
        &self.words
    }

    pub(super) fn takes_threads(&self) -> bool {
        self.words.iter().any(|word| word.contains("{threads}"))
    }

    /// Runs the program once, and finds the answer in its output.
    pub(super) fn run(
        &self,
        size: Option<u32>,
        threads: usize,
        context: &Context,
    ) -> Result<ProgramRun, Error> {
        let size = size.map(|size| size.to_string()).unwrap_or_default();
        let fill =
            |word: &String| word.replace("{n}", &size).replace("{threads}", &threads.to_string());
        let words: Vec<_> = self.words.iter().map(fill).collect();
        let finished = process::run(&words, context)?;
        let answer =
            answer::find(&finished.output, self.pattern.as_ref()).map_err(Error::Failed)?;
        let (cpu, peak_bytes) = (finished.exit.cpu, finished.exit.peak_bytes);
        Ok(ProgramRun { wall: finished.wall, cpu, peak_bytes, answer })
    }
}

/// The median time of a program that does nothing: the least that any outside program can take.
pub(crate) fn start_up_seconds(context: &Context) -> Option<f64> {
    let words: Vec<_> = sys::IDLE_PROGRAM.iter().map(|word| word.to_string()).collect();
    let time = |_| Some(process::run(&words, context).ok()?.wall.as_secs_f64());
    median(&(0..START_UP_RUNS).map(time).collect::<Option<Vec<_>>>()?).map(rounded)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_split_into_words_without_a_shell() {
        let program: Program = "=1+1=./a.out --size={n} 'a b' $HOME;".parse().unwrap();
        assert_eq!(program.name, "=1+1");
        assert_eq!(program.words, ["./a.out", "--size={n}", "a b", "$HOME;"]);
        for malformed in ["", "./a.out", "=./a.out", " =x", "mine=", "mine=a 'b"] {
            assert!(malformed.parse::<Program>().is_err(), "{malformed}");
        }
    }
}
